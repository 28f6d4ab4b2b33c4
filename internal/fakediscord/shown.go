package fakediscord

import (
	"regexp"
	"slices"
	"strings"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/internal/chattest"
)

// Shown implements [chattest.Stage]. Discord has no notion of a stream, so a
// message counts as Streaming while it looks that way: it ends with a cursor.
func (s *Server) Shown() []chattest.Shown {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []chattest.Shown
	for _, m := range s.messages {
		if m.convenes() && !m.deleted && m.Type != threadStarter {
			all = append(all, m.shown(s.channels[m.ChannelID].place()))
		}
	}
	return all
}

// Await implements [chattest.Stage].
func (s *Server) Await(what string, match func(chattest.Shown) bool) (found chattest.Shown) {
	s.t.Helper()
	matched := s.within(patience, func() bool {
		for _, found = range slices.Backward(s.Shown()) {
			if match(found) {
				return true
			}
		}
		return false
	})
	if !matched {
		s.giveUp(what)
	}
	return found
}

func (m *message) shown(place chat.Place) chattest.Shown {
	shown := chattest.Shown{
		ID:        chat.MessageID(m.ID),
		Place:     place,
		At:        m.Timestamp,
		PrivateTo: m.privateTo,
		Pinged:    slices.Clone(m.pinged),
		Streaming: strings.HasSuffix(m.Content, "▍"),
		Files:     map[string]string{},
		Raw:       encode(m),
	}
	if m.Author.ID != botID {
		shown.Author = m.Author.Username
	}
	texts := []string{unescape(m.Content)}
	for _, e := range m.Embeds {
		for _, text := range e.markup() {
			texts = append(texts, unescape(text))
		}
		texts = append(texts, e.Footer.Text)
	}
	shown.Text = strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" || text == "\u200b" }), "\n")
	for _, c := range leaves(m.Components) {
		if c.Type == button {
			shown.Buttons = append(shown.Buttons, c.Label)
		}
		for _, o := range c.Options {
			shown.Buttons = append(shown.Buttons, o.Label)
		}
	}
	for _, a := range m.Attachments {
		shown.Files[a.Filename] = a.data
	}
	return shown
}

var codeOrEscape = regexp.MustCompile("(?s)\\\\[[:punct:]]|```.+?```|``.+?``|`.+?`")

func unescape(markup string) string {
	return codeOrEscape.ReplaceAllStringFunc(markup, func(match string) string { return strings.TrimPrefix(match, `\`) })
}
