package fakediscord

import (
	"cmp"
	"maps"
	"slices"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/internal/chattest"
)

// Channel implements [chattest.Stage].
func (s *Server) Channel() chat.Place { return (&channel{ID: generalID, GuildID: guildID}).place() }

// Closed implements [chattest.Stage]. Convene can read there, and a webhook could write.
func (s *Server) Closed() chat.Place { return (&channel{ID: closedID, GuildID: guildID}).place() }

// DM implements [chattest.Stage].
func (s *Server) DM(with chattest.Actor) chat.Place { return (&channel{ID: dmWith(with)}).place() }

// UserID implements [chattest.Stage].
func (s *Server) UserID(who chattest.Actor) chat.UserID {
	return chat.UserID("discord:" + cast[who].ID)
}

// Mention implements [chattest.Stage].
func (s *Server) Mention(who chattest.Actor) string { return "<@" + cast[who].ID + ">" }

// Group implements [chattest.Stage] with a role.
func (s *Server) Group(name string) (id chat.GroupID, mention string) {
	s.lock()
	defer s.unlock()
	r := s.addRole(role{Name: name, Mentionable: true})
	return chat.GroupID("discord:" + r.ID), "<@&" + r.ID + ">"
}

// AwaitConnection implements [chattest.Stage].
func (s *Server) AwaitConnection() {
	s.t.Helper()
	s.await("a client on the gateway", func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(s.sessions)), func(c *session) bool { return c.conn != nil })
	})
}

// Disconnect implements [chattest.Stage]. The sessions cannot be resumed.
func (s *Server) Disconnect() {
	s.lock()
	defer s.unlock()
	for _, session := range s.sessions {
		if session.conn != nil {
			session.conn.Close()
		}
	}
	clear(s.sessions)
}

// enter finds the channel of a place. A person who writes under a message starts its thread.
func (s *Server) enter(who chattest.Actor, where chat.Place) *channel {
	s.t.Helper()
	if c := s.channels[cmp.Or(string(where.Thread), where.Channel)]; c != nil {
		return c
	}
	head := s.find(where.Channel, string(where.Thread))
	if head == nil || where.Workspace == "" {
		s.t.Fatalf("there is no such place as %+v", where)
	}
	return s.openThread(head, "A thread", who)
}

// Say implements [chattest.Stage].
func (s *Server) Say(who chattest.Actor, where chat.Place, text string) chat.MessageID {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	m := s.newMessage(s.enter(who, where), cast[who])
	m.write(text)
	s.publish(m)
	return chat.MessageID(m.ID)
}

func (m *message) write(text string) {
	m.Content, m.Mentions = text, nil
	for _, match := range mentionToken.FindAllStringSubmatch(text, -1) {
		if who, ok := actorOf(match[2]); ok {
			m.Mentions = append(m.Mentions, cast[who])
		}
	}
}

// Alert implements [chattest.Stage].
func (s *Server) Alert(where chat.Place, text string) chat.MessageID {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	m := s.newMessage(s.enter(chattest.Monitor, where), cast[chattest.Monitor])
	m.Embeds = []embed{{Type: "rich", Title: "Alert", Description: text}}
	s.publish(m)
	return chat.MessageID(m.ID)
}

func (s *Server) mustFind(where chat.Place, id chat.MessageID) *message {
	s.t.Helper()
	m := cmp.Or(s.find(string(where.Thread), string(id)), s.find(where.Channel, string(id)))
	if m == nil {
		s.t.Fatalf("there is no message %s in %+v", id, where)
	}
	return m
}

// Rewrite implements [chattest.Stage].
func (s *Server) Rewrite(where chat.Place, id chat.MessageID, text string) {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	m := s.mustFind(where, id)
	m.write(text)
	s.markEdited(m)
}

// Delete implements [chattest.Stage].
func (s *Server) Delete(where chat.Place, id chat.MessageID) {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	s.remove(s.mustFind(where, id))
}

// Redeliver implements [chattest.Stage]. It repeats the last message, edit or
// interaction that did not come from Convene.
func (s *Server) Redeliver() {
	s.lock()
	defer s.unlock()
	s.dispatch(s.lastEvent.Type, s.lastEvent.Data)
}

// Command implements [chattest.Stage]. The text goes in the first option.
func (s *Server) Command(who chattest.Actor, where chat.Place, name, text string) {
	s.t.Helper()
	var options []Option
	if text != "" {
		registered := s.awaitCommand(name)
		if len(registered.Options) == 0 {
			s.t.Fatalf("/%s takes no text", name)
		}
		options = []Option{{registered.Options[0].Name, text}}
	}
	s.CommandWith(who, where, name, options...)
}

// Option is a value for one of a command's named options.
type Option struct{ Name, Value string }

// CommandWith is Command with native options.
func (s *Server) CommandWith(who chattest.Actor, where chat.Place, name string, options ...Option) {
	s.t.Helper()
	given := []object{}
	registered := s.awaitCommand(name).Options
	for _, o := range options {
		if !slices.ContainsFunc(registered, func(r command) bool { return r.Name == o.Name && r.Type == stringOption }) {
			s.t.Fatalf("/%s has no option %q", name, o.Name)
		}
		given = append(given, object{"type": stringOption, "name": o.Name, "value": o.Value})
	}
	for _, r := range registered {
		if r.Required && !slices.ContainsFunc(options, func(o Option) bool { return o.Name == r.Name }) {
			s.t.Fatalf("/%s cannot be sent without its option %q", name, r.Name)
		}
	}
	s.interact(commandUsed, who, s.channelAt(who, where), object{"type": 1, "name": name, "options": given})
}

// Complete types into a command's option, and returns what is suggested.
func (s *Server) Complete(who chattest.Actor, where chat.Place, name string, typed Option) []string {
	s.t.Helper()
	if !slices.ContainsFunc(s.awaitCommand(name).Options, func(r command) bool { return r.Name == typed.Name && r.Autocomplete }) {
		s.t.Fatalf("/%s does not complete %q", name, typed.Name)
	}
	focused := object{"type": stringOption, "name": typed.Name, "value": typed.Value, "focused": true}
	return s.interact(optionTyped, who, s.channelAt(who, where), object{"type": 1, "name": name, "options": []object{focused}}).choices
}

func (s *Server) awaitCommand(name string) (found command) {
	s.t.Helper()
	s.await("/"+name+" to be registered", func() bool {
		i := slices.IndexFunc(s.commands, func(c command) bool { return c.Name == name })
		if i >= 0 {
			found = s.commands[i]
		}
		return i >= 0
	})
	return found
}

func (s *Server) channelAt(who chattest.Actor, where chat.Place) *channel {
	s.t.Helper()
	s.lock()
	defer s.unlock()
	return s.enter(who, where)
}

// Click implements [chattest.Stage].
func (s *Server) Click(who chattest.Actor, on chattest.Shown, label string) {
	s.t.Helper()
	var m message
	if err := decode(on.Raw, &m); err != nil {
		s.t.Fatalf("the message to click on did not come from this server: %v", err)
	}
	for _, c := range leaves(m.Components) {
		data := object{"component_type": c.Type, "custom_id": c.CustomID}
		if i := slices.IndexFunc(c.Options, func(o choice) bool { return o.Label == label }); i >= 0 {
			data["values"] = []string{c.Options[i].Value}
		} else if c.Label != label {
			continue
		}
		s.interact(componentUsed, who, s.channelAt(who, on.Place), data)
		return
	}
	s.t.Fatalf("there is no %q among %q", label, on.Buttons)
}

// Submit implements [chattest.Stage].
func (s *Server) Submit(who chattest.Actor, byLabel map[string]string) {
	s.t.Helper()
	var open *form
	s.await("a form to open for "+string(who), func() bool {
		open = s.forms[who]
		delete(s.forms, who)
		return open != nil
	})
	unused := maps.Clone(byLabel)
	var rows []object
	for _, input := range leaves(open.Components) {
		if typed, ok := byLabel[input.Label]; ok {
			input.Value = typed
			delete(unused, input.Label)
		}
		if err := input.check(); err != nil {
			s.t.Fatalf("%q cannot hold that: %v", input.Label, err)
		}
		if input.Value == "" && (input.Required == nil || *input.Required) {
			s.t.Fatalf("the form cannot be sent without %q", input.Label)
		}
		filled := object{"type": textInput, "custom_id": input.CustomID, "value": input.Value}
		rows = append(rows, object{"type": actionRow, "components": []object{filled}})
	}
	if len(unused) > 0 {
		s.t.Fatalf("the form %q has no fields for %q", open.Title, unused)
	}
	s.interact(formSent, who, open.channel, object{"custom_id": open.CustomID, "components": rows})
}

// FailNextPost implements [chattest.Stage]. Several calls queue up.
func (s *Server) FailNextPost(mishap chattest.Mishap) {
	s.lock()
	defer s.unlock()
	s.mishaps = append(s.mishaps, mishap)
}

// DenyPersonas implements [chattest.Stage]. The webhooks go too, since one that
// exists needs no permission.
func (s *Server) DenyPersonas() {
	s.Revoke(ManageWebhooks)
	s.DeleteWebhooks()
}
