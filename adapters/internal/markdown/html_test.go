package markdown

import (
	"strings"
	"testing"
)

func TestHTML(t *testing.T) {
	const outward = `" target="_blank" rel="noopener noreferrer">`
	for text, want := range map[string]string{
		"**结论：**可行\nnext":                  "<strong>结论：</strong>可行<br>\nnext",
		"<script>alert(1)</script>":        "&lt;script&gt;alert(1)&lt;/script&gt;",
		"[a](javascript:alert(1))":         "a",
		"[a](JaVa&#83;cript:alert(1))":     "a",
		"<javascript:alert(1)>":            "javascript:alert(1)",
		"[a](/sign-out) [b](//b.example)":  "a b",
		"![a](data:image/png;base64,AAAA)": "a",
		"![a](https://a.example/p.png)":    `<a href="https://a.example/p.png` + outward + "a</a>",
		`[a](https://a.example/"x)`:        `<a href="https://a.example/%22x` + outward + "a</a>",
		"kim@a.example":                    `<a href="mailto:kim@a.example` + outward + "kim@a.example</a>",
	} {
		if got := HTML(text); got != "<p>"+want+"</p>\n" {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	if got := HTML("a|b\n-|-:\n1|2"); strings.Contains(got, "style=") || !strings.Contains(got, `<td align="right">`) {
		t.Errorf("a table gave %q, which a strict policy would not align", got)
	}
}
