package terminal_test

import (
	"strings"
	"testing"

	"github.com/convene/convene/adapters/terminal"
	"github.com/convene/convene/bot/chat"
)

func answer(text string) chat.Post {
	return chat.Post{Key: "k", Message: chat.Message{As: writer, Text: text}}
}

func (s *sitting) stream(text string, draft chat.Draft) chat.Draft {
	s.t.Helper()
	draft, err := s.Stream(s.t.Context(), answer(text), draft)
	s.must(err)
	return draft
}

// finish calls Finish twice, since that must be safe.
func (s *sitting) finish(text string, draft chat.Draft) {
	s.t.Helper()
	for range 2 {
		receipt, err := s.Finish(s.t.Context(), answer(text), draft)
		s.must(err)
		equal(s.t, "id", receipt.ID, draft.ID)
	}
}

func TestAStreamEndsUpAsThePostWould(t *testing.T) {
	const text = "# Title\n\nSome **bold\nwords**.\n\n```go\na := 1\n\n\nb := 2\n\n```\n\n1. one\n\n2. two\n\n   more\n\n" +
		"a|b\n-|-\n1|2\na wider cell|3\n\n    indented\n\n    code\n\n> a\n\n> b\n\n结束。"
	whole := sit(t, "", terminal.Options{})
	whole.post(answer(text).Message)

	s := sit(t, "", terminal.Options{})
	var draft chat.Draft
	for end := range text {
		draft = s.stream(text[:end], draft)
	}
	equal(t, "shown before the end", strings.Contains(s.screen.String(), "a wider cell"), true)
	s.finish(text, draft)
	s.printed(whole.screen.String())
}

func TestAnInterruptedStreamNamesItsSpeakerAgain(t *testing.T) {
	s := sit(t, "", terminal.Options{})
	draft := s.stream("One.\n\nTw", chat.Draft{})
	s.post(chat.Message{Text: "Meanwhile."})
	s.finish("One.\n\nTwo.", draft)
	s.printed("📝 Writer:\nOne.\n\nConvene:\nMeanwhile.\n\n📝 Writer: (continued)\nTwo.")
}

func TestARewrittenStreamStartsOver(t *testing.T) {
	s := sit(t, "", terminal.Options{})
	s.finish("Other.", s.stream("One.\n\nTw", chat.Draft{}))
	s.printed("📝 Writer:\nOne.\n\n📝 Writer: (revised)\nOther.")
}

func TestAnEarlierProcessesDraftIsPrintedWhole(t *testing.T) {
	draft := sit(t, "", terminal.Options{}).stream("One.\n\nTw", chat.Draft{})
	s := sit(t, "", terminal.Options{})
	s.finish("One.\n\nTwo.", draft)
	s.printed("📝 Writer:\nOne.\n\nTwo.")
}

func TestADiscardedStreamSaysSoOnce(t *testing.T) {
	s := sit(t, "", terminal.Options{})
	draft := s.stream("One.\n\nTw", chat.Draft{})
	for range 2 {
		s.must(s.Discard(t.Context(), chat.Place{}, draft))
	}
	s.printed("📝 Writer:\nOne.\n(left unfinished)")
}
