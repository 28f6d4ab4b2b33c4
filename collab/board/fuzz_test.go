package board_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/convene/convene/collab/board"
)

// Every line is kept, with all its words, and line ends make no difference.
func FuzzChecklist(f *testing.F) {
	f.Add("# Plan [x]\n- [>] 甲 one\n  2) [] two\n[X]three\n```\n- [ ] code\n```\n[x](link)")
	f.Fuzz(func(t *testing.T, content string) {
		list := board.ParseChecklist(content)
		lines := slices.Collect(strings.Lines(content))
		if len(list) != len(lines) {
			t.Fatalf("%d lines became %d", len(lines), len(list))
		}
		words := strings.NewReplacer("x", "", "X", "")
		for i, line := range list {
			before, after, found := strings.Cut(words.Replace(lines[i]), words.Replace(line.Text))
			if !found || strings.TrimFunc(before+after, isSyntax) != "" {
				t.Fatalf("%q became %q", lines[i], line.Text)
			}
		}
		ticked, steps := len(list.Marked(board.Ticked)), len(list.Steps())
		if percent := list.Percent(); percent < 0 || percent > 100 || (percent == 100) != (steps > 0 && ticked == steps) {
			t.Fatalf("%d of %d is %d%%", ticked, steps, percent)
		}
		if saved := board.ParseChecklist(strings.ReplaceAll(content, "\n", "\r\n")); !slices.Equal(saved, list) {
			t.Fatalf("with CRLF: %+v", saved)
		}
	})
}

func isSyntax(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("#-*+.)[]>0123456789", r)
}
