package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/convene/convene/adapters/internal/markdown"
)

func within(units int) func(string) bool {
	return func(piece string) bool { return markdown.Units(piece) <= units }
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		name, src string
		units     int
		want      []string
	}{
		{"nothing", "", 5, []string{""}},
		{"only space", "  \n\n    ", 5, []string{""}},
		{"blocks", "one two\n\nthree\nfour five", 18, []string{"one two", "three\nfour five"}},
		{"a block that can stay whole", "a\n\nbb cc dd ee ff gg", 18, []string{"a", "bb cc dd ee ff gg"}},
		{"lines", "one two\nthree. four", 16, []string{"one two", "three. four"}},
		{"sentences", "One two. Three four", 16, []string{"One two.", "Three four"}},
		{"Chinese sentences", "今天下雨。明天也下雨", 8, []string{"今天下雨。", "明天也下雨"}},
		{"words", "one two three", 10, []string{"one two", "three"}},
		{"characters", "😀😀😀", 5, []string{"😀😀", "😀"}},
		{"a character too large", "😀😀", 1, []string{"😀", "😀"}},
		{"escapes", `a\*b&amp;c`, 5, []string{`a\*b`, "&amp;", "c"}},
		{"emphasis", "one two **a b c**", 14, []string{"one two", "**a b c**"}},
		{"a heading stays with its text", "one two\n\n# H\n\nthree four", 20, []string{"one two", "# H\n\nthree four"}},
		{"a fence", "````go\naaa\n  bbb\nccc\n````", 21, []string{"````go\naaa\n  bbb\n````", "````go\nccc\n````"}},
		{"a long line of code", "```\nabcdefgh\n```", 13, []string{"```\nabcde\n```", "```\nfgh\n```"}},
		{"a quoted fence", "> ```\n> aaa\n> bbb\n> ```", 18, []string{"> ```\n> aaa\n> ```", "> ```\n> bbb\n> ```"}},
		{"a fence deep in a list", "- - ```\n    aaaa\n     bbb\n    ```", 26, []string{"- - ```\n    aaaa\n    ```", "```\n bbb\n```"}},
		{"indented code", "    aaa\n    bbb", 9, []string{"    aaa", "    bbb"}},
		{"a nested list", "- a\n    - bbb\n    - ccc\n- d", 14, []string{"- a\n    - bbb", "- ccc\n- d"}},
		{"a table", "a|b\n-|-\n111|222\n333|444\n555|666", 24, []string{"a|b\n-|-\n111|222\n333|444", "a|b\n-|-\n555|666"}},
		{"a long row", "|a|b|\n|-|-|\n|1|one two three four|", 28, []string{"|a|b|\n|-|-|\n|1|one two three", "|a|b|\n|-|-|\n| | four|"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := markdown.Split(c.src, within(c.units)); !slices.Equal(got, c.want) {
				t.Errorf("\n got %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestSplitMeasuresEachByteAFewTimes(t *testing.T) {
	for name, src := range map[string]string{
		"one word":   strings.Repeat("x", 200_000),
		"paragraphs": strings.Repeat("Some words here.\n\n", 10_000),
		"code":       "```\n" + strings.Repeat("a := b\n", 30_000),
		"table":      "a|b\n-|-\n" + strings.Repeat("1|2\n", 20_000),
	} {
		measured := 0
		markdown.Split(src, func(piece string) bool {
			measured += len(piece)
			return len(piece) <= 2000
		})
		if times := measured / len(src); times > 20 {
			t.Errorf("%s: each byte was measured %d times", name, times)
		}
	}
}
