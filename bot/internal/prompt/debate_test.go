package prompt

import (
	"strings"
	"testing"
)

func TestALongDebateLosesLengthButNoVoice(t *testing.T) {
	lines := []debateLine{{Text: strings.Repeat("long ", 3000)}, {Text: "A short turn."}, {Text: strings.Repeat("很长", 3000)}}
	shorten(lines, 1000)
	total := 0
	for _, line := range lines {
		total += Tokens(line.Text)
	}
	if total < 900 || total > 1020 || lines[1].Text != "A short turn." || Tokens(lines[0].Text) < 400 || Tokens(lines[2].Text) < 400 {
		t.Errorf("%d tokens in all: %.60v", total, lines)
	}
}
