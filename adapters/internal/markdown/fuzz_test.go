package markdown_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/convene/convene/adapters/internal/markdown"
)

const sample = "# 甲 *a* **b**\n\n> - [ ] ~~乙~~ [丙](https://x.test/a_b \"t\") ![](u)\n\n|丁|b|\n|-|:-:|\n|`c`|&#64;here <@U1> @everyone|\n\n```go\n甲\n```\n1. a@b.test <https://x.test>"

var (
	slackToken = regexp.MustCompile(`<[@#!]`)
	htmlTag    = regexp.MustCompile(`</?(?:p|br|hr|h[1-6]|em|strong|del|code|pre|blockquote|[uo]l|li|table|thead|tbody|t[rhd]|input|a)(?: (?:href="(?i:https?|mailto):[^"<>]*"|(?:target|rel|class|align|start|type|checked|disabled)="[^"<>]*"))*>`)
)

// No text pings on Slack, runs in a browser or steers a terminal, and outside
// of code none pings on Discord. The result stays in proportion.
func FuzzConvert(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, src string) {
		slack, discord, terminal, html := markdown.Slack(src), markdown.Discord(src), markdown.Terminal(src, false), markdown.HTML(src)
		if slackToken.MatchString(slack) {
			t.Fatalf("Slack: %q", slack)
		}
		if prose := link.ReplaceAllString(discord, ""); !strings.Contains(discord, "`") && ping.MatchString(prose) {
			t.Fatalf("Discord: %q", discord)
		}
		if strings.ContainsFunc(terminal, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("terminal: %q", terminal)
		}
		if strings.ContainsAny(htmlTag.ReplaceAllString(html, ""), "<>") {
			t.Fatalf("HTML: %q", html)
		}
		for _, out := range []string{slack, discord, terminal, html} {
			if len(out) > 200*len(src) || utf8.ValidString(src) && !utf8.ValidString(out) {
				t.Fatalf("%d bytes became %q", len(src), out)
			}
		}
	})
}

var (
	link = regexp.MustCompile(`<(?i:https?|mailto|ftp):[^>]*>`)
	ping = regexp.MustCompile(`@everyone|@here|<@`)
)

func FuzzLiteral(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		plain := markdown.Printable(text)
		if got := markdown.Terminal(markdown.Literal(plain), true); got != plain {
			t.Fatalf("%q came out as %q", plain, got)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(sample, uint8(10))
	f.Fuzz(func(t *testing.T, src string, room uint8) {
		if !utf8.ValidString(src) {
			return
		}
		for _, convert := range []func(string) string{markdown.Slack, markdown.Discord} {
			checkPieces(t, src, func(piece string) bool { return markdown.Units(convert(piece)) <= 24+int(room) })
		}
	})
}

// A table's rows are filled out to its header, and its cells to its widest.
func TestATableStaysInProportion(t *testing.T) {
	for name, src := range map[string]string{
		"short rows": strings.Repeat("a|", 1000) + "\n" + strings.Repeat("-|", 1000) + "\n" + strings.Repeat("b\n", 1000),
		"long heads": strings.Repeat("a", 2000) + "|b\n-|-\n" + strings.Repeat("c|d\n", 1000),
	} {
		for _, out := range []string{markdown.Slack(src), markdown.Discord(src), markdown.Terminal(src, false), markdown.HTML(src)} {
			if len(out) > 200*len(src) {
				t.Errorf("%s: %d bytes became %d", name, len(src), len(out))
			}
		}
	}
}

func TestMarksPastTheLimitStayText(t *testing.T) {
	html := markdown.HTML(strings.Repeat("*a* ", 600) + "\n\n*b*")
	if marked, plain := strings.Count(html, "<em>"), strings.Count(html, "*a*"); marked != 501 || plain != 100 {
		t.Errorf("%d are marked, and %d are not", marked, plain)
	}
}
