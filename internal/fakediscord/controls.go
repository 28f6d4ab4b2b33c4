package fakediscord

import (
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/internal/chattest"
)

// This file holds what a test can do to Discord beyond the common stage.

// Revoke takes permissions away from the bot.
func (s *Server) Revoke(p Permission) {
	s.lock()
	defer s.unlock()
	s.botRole().Permissions &^= p
	s.dispatch("GUILD_ROLE_UPDATE", object{"guild_id": guildID, "role": s.botRole()})
}

// RoleMention is what a client writes for the role with this name, once there
// is one. The bot's own role is called Convene.
func (s *Server) RoleMention(name string) (mention string) {
	s.t.Helper()
	s.await("the role "+name, func() bool {
		i := slices.IndexFunc(s.roles, func(r *role) bool { return r.Name == name })
		if i >= 0 {
			mention = "<@&" + s.roles[i].ID + ">"
		}
		return i >= 0
	})
	return mention
}

// DeleteWebhooks removes every webhook, as an administrator might.
func (s *Server) DeleteWebhooks() {
	s.lock()
	defer s.unlock()
	clear(s.webhooks)
}

// AddWebhooks gives Channel some webhooks that are not Convene's.
func (s *Server) AddWebhooks(n int) {
	s.lock()
	defer s.unlock()
	for range n {
		s.addWebhook(generalID, "Convene", "")
	}
}

// Archive puts a thread to sleep.
func (s *Server) Archive(thread chat.Place) {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	s.setArchived(s.enter(chattest.Alice, thread), true)
}

// ThreadName is the name of a thread.
func (s *Server) ThreadName(thread chat.Place) string {
	s.t.Helper()
	return s.channelAt(chattest.Alice, thread).Name
}

// Avatar is the address of the picture beside a persona's message.
func (s *Server) Avatar(m chattest.Shown) string {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	return s.mustFind(m.Place, m.ID).avatarURL
}

// DenyMessageContent switches the privileged intent off, which ends every session.
func (s *Server) DenyMessageContent() {
	s.lock()
	s.closeCode = closeDisallowedIntents
	s.unlock()
	s.Disconnect()
}

// AskToReconnect has every client leave and resume. What happens in between is replayed.
func (s *Server) AskToReconnect() {
	s.lock()
	defer s.unlock()
	for _, session := range s.sessions {
		if session.conn != nil {
			send(session.conn, frame{Op: opReconnect})
			session.conn = nil
		}
	}
}

// GreetWithReconnect makes "reconnect" the first word to the next client.
func (s *Server) GreetWithReconnect() {
	s.lock()
	defer s.unlock()
	s.greetings = append(s.greetings, func(conn *websocket.Conn) { send(conn, frame{Op: opReconnect}) })
}

// GreetWithClose turns the next client away with a close code.
func (s *Server) GreetWithClose(code int) {
	s.lock()
	defer s.unlock()
	s.greetings = append(s.greetings, func(conn *websocket.Conn) { hangUp(conn, code) })
}

// Dispatch sends any event, given as JSON. The server's state does not change.
func (s *Server) Dispatch(name, data string) {
	s.lock()
	defer s.unlock()
	for _, session := range s.sessions {
		session.emit(frame{Op: opDispatch, Type: name, Data: []byte(data)})
	}
}

// Reply is an HTTP answer.
type Reply struct {
	Status int
	Header map[string]string
	Body   string
}

type scripted struct {
	prefix string
	reply  Reply
}

// ReplyOnce answers the next call that starts with prefix, such as
// "PATCH /channels/", in place of carrying it out.
func (s *Server) ReplyOnce(prefix string, reply Reply) {
	s.lock()
	defer s.unlock()
	s.replies = append(s.replies, scripted{prefix, reply})
}

// Calls counts the calls so far that start with prefix, as in ReplyOnce.
func (s *Server) Calls(prefix string) (n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.requests {
		if strings.HasPrefix(call, prefix) {
			n++
		}
	}
	return n
}
