package nearest_test

import (
	"testing"

	"github.com/convene/convene/internal/nearest"
)

func TestMatch(t *testing.T) {
	known := []string{"PM", "Writer", "Researcher", "Researcher2", "bot_token", "name", "研究员"}
	for word, want := range map[string]string{
		"writer":     "Writer",
		"WIRTER":     "Writer",
		"writers":    "Writer",
		"research":   "Researcher",
		"reseacher2": "Researcher2",
		"token":      "bot_token",
		"nmae":       "name",
		"pn":         "PM",
		"研究":         "研究员",
		"banana":     "",
		"x":          "",
		"":           "",
	} {
		if got, ok := nearest.Match(word, known); got != want || ok != (want != "") {
			t.Errorf("Match(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
