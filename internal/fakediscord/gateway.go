package fakediscord

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/convene/convene/internal/chattest"
)

const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11

	closeBadToken          = 4004
	closeDisallowedIntents = 4014

	// Guilds, guild messages, direct messages and message content.
	neededIntents = 1 | 1<<9 | 1<<12 | 1<<15
	// Members and presences, which nobody has switched on.
	unavailableIntents = 1<<1 | 1<<8
)

type frame struct {
	Op       int             `json:"op"`
	Type     string          `json:"t,omitempty"`
	Sequence int             `json:"s,omitempty"`
	Data     json.RawMessage `json:"d"`
}

// session keeps its events, so that a client can resume it.
type session struct {
	conn   *websocket.Conn // nil while the client is away
	events []frame
}

// greeting replaces the usual answer to a client that identifies or resumes.
type greeting func(*websocket.Conn)

func (s *session) emit(event frame) {
	event.Sequence = len(s.events) + 1
	s.events = append(s.events, event)
	if s.conn != nil {
		send(s.conn, event)
	}
}

// send must be called under the lock. The reading side notices a broken connection.
func send(conn *websocket.Conn, f frame) {
	_ = conn.SetWriteDeadline(time.Now().Add(patience))
	_ = conn.WriteJSON(f)
}

func hangUp(conn *websocket.Conn, code int) {
	_ = conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(patience))
}

func event(name string, data any) frame { return frame{Op: opDispatch, Type: name, Data: encode(data)} }

// dispatch sends an event to every session, as Discord does.
func (s *Server) dispatch(name string, data any) {
	e := event(name, data)
	for _, session := range s.sessions {
		session.emit(e)
	}
}

// dispatchDeed sends an event that Redeliver can repeat.
func (s *Server) dispatchDeed(name string, data any) {
	s.lastEvent = event(name, data)
	s.dispatch(name, data)
}

func (s *Server) gatewayURL() string {
	return "ws" + strings.TrimPrefix(s.web.URL, "http") + "/gateway"
}

func (s *Server) getGateway(*request) (any, error) { return object{"url": s.gatewayURL()}, nil }

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	s.sockets.Add(1)
	defer s.sockets.Done()
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(s.life, func() { conn.Close() })()

	conn.SetReadLimit(4096)
	send(conn, frame{Op: opHello, Data: encode(object{"heartbeat_interval": 41250})})
	for err == nil {
		var f frame
		if err = conn.ReadJSON(&f); err == nil {
			s.receive(conn, f)
		}
	}

	s.lock()
	defer s.unlock()
	for id, session := range s.sessions {
		if session.conn != conn {
			continue
		}
		session.conn = nil
		if websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
			delete(s.sessions, id)
		}
	}
}

func (s *Server) receive(conn *websocket.Conn, f frame) {
	s.lock()
	defer s.unlock()
	if f.Op == opHeartbeat {
		send(conn, frame{Op: opHeartbeatAck})
		return
	}
	var hello struct {
		Token    string `json:"token"`
		Intents  int    `json:"intents"`
		Session  string `json:"session_id"`
		Sequence int    `json:"seq"`
	}
	switch {
	case f.Op != opIdentify && f.Op != opResume || json.Unmarshal(f.Data, &hello) != nil:
		s.fault("an unexpected gateway frame with op %d", f.Op)
	case strings.TrimPrefix(hello.Token, "Bot ") != Token:
		hangUp(conn, closeBadToken)
	case len(s.greetings) > 0:
		s.greetings[0](conn)
		s.greetings = s.greetings[1:]
	case f.Op == opResume:
		s.resume(conn, hello.Session, hello.Sequence)
	case s.closeCode != 0:
		hangUp(conn, s.closeCode)
	case hello.Intents&unavailableIntents != 0:
		hangUp(conn, closeDisallowedIntents)
	default:
		if hello.Intents&neededIntents != neededIntents {
			s.fault("the intents %d leave out messages or their content", hello.Intents)
		}
		s.begin(conn)
	}
}

func (s *Server) begin(conn *websocket.Conn) {
	id, begun := s.newID(), &session{conn: conn}
	s.sessions[id] = begun
	begun.emit(event("READY", object{
		"v":                  9,
		"session_id":         id,
		"resume_gateway_url": s.gatewayURL(),
		"user":               cast[chattest.Convene],
		"application":        object{"id": botID},
		"guilds":             []object{{"id": guildID, "unavailable": true}},
	}))
	begun.emit(event("GUILD_CREATE", s.fullGuild()))
}

func (s *Server) resume(conn *websocket.Conn, id string, after int) {
	resumed := s.sessions[id]
	if resumed == nil || after > len(resumed.events) {
		send(conn, frame{Op: opInvalidSession, Data: encode(false)})
		return
	}
	resumed.conn = conn
	for _, missed := range resumed.events[after:] {
		send(conn, missed)
	}
	resumed.emit(event("RESUMED", object{}))
}
