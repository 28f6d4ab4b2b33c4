package command_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/collab"
)

// A text is a command, talk or a refusal. Prose is never changed, and what
// passes as a command in a message means the same after a slash.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"collab a `--card x` —with “Ada, Ben” --CARD 'x'", "debate x or y --options a,b --side Ada=a --threshold 3/4 --timeout 2m --budget 5k",
		"chain run Ada -> Ben: x", "chain rerun k7m2qx from 2", "ｂｏａｒｄ　ｔａｓｋｓ", "plan diff v1 3", "members @Ada，Ben", "forget #3", "knowledge remove `a`",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		typed, typedErr := command.Parse(command.Input{Text: text, Agents: agents})
		spoken, spokenErr := command.Parse(command.Input{Text: text, Spoken: true, Agents: agents})
		for _, err := range []error{typedErr, spokenErr} {
			if _, refused := errors.AsType[collab.Refusal](err); err != nil && !refused && !errors.Is(err, command.ErrTalk) {
				t.Fatalf("a fault: %v", err)
			}
		}
		if errors.Is(typedErr, command.ErrTalk) || (typed == nil) == (typedErr == nil) {
			t.Fatalf("after a slash: %#v, %v", typed, typedErr)
		}
		if spokenErr == nil && !reflect.DeepEqual(spoken, typed) {
			t.Fatalf("%#v in a message, but %#v, %v after a slash", spoken, typed, typedErr)
		}
		prose := text
		switch cmd := typed.(type) {
		case command.Collab:
			prose = cmd.Goal
		case command.Debate:
			prose = cmd.Topic
			if s := cmd.Settings; s.Rounds < 0 || s.Budget < 0 || s.AnswerTimeout < 0 || s.Threshold < 0 || math.IsNaN(s.Threshold) {
				t.Fatalf("%+v", s)
			}
		}
		if !strings.Contains(text, prose) || prose == "" && text != "" || utf8.ValidString(text) && !utf8.ValidString(prose) {
			t.Fatalf("the prose became %q", prose)
		}
	})
}

// Addresses are in order and apart, and each spells the name that it stands
// for. In a code block or a quotation there are none.
func FuzzAddresses(f *testing.F) {
	f.Add("@ben, ＠译者 `@Ada` x@ada.org @Convene\n> @PM\nhttps://x.test/@Ada @nobody", 0, 4)
	f.Fuzz(func(t *testing.T, text string, start, end int) {
		directory := command.Directory{Agents: agents}
		var resolved []chat.Mention
		if 0 <= start && start < end && end <= len(text) && text[start] == '@' && (start == 0 || text[start-1] == ' ') {
			resolved = []chat.Mention{{Start: start, End: end, User: "slack:U1"}}
		}
		last := 0
		for _, a := range directory.Addresses(text, resolved) {
			if a.Start < last || a.End <= a.Start || a.End > len(text) {
				t.Fatalf("%+v after %d", a, last)
			}
			last = a.End
			if name := strings.TrimLeft(text[a.Start:a.End], "@＠"); a.Agent != "" && (!strings.EqualFold(name, a.Agent) || !slices.Contains(agents, a.Agent)) {
				t.Fatalf("%q is taken for %s", name, a.Agent)
			}
		}
		for _, inert := range []string{"```\n" + strings.ReplaceAll(text, "`", "") + "\n```", "> " + strings.ReplaceAll(text, "\n", "\n> ")} {
			if found := directory.Addresses(inert, nil); len(found) > 0 {
				t.Fatalf("%q addresses %+v", inert, found)
			}
		}
	})
}

func BenchmarkALongestMessageOfMarks(b *testing.B) {
	text := strings.Repeat("@`", 256<<10)
	for b.Loop() {
		command.Directory{Agents: agents}.Addresses(text, nil)
	}
}
