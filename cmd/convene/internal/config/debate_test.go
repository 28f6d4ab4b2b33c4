package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/convene/convene/collab/debate"
)

func TestDebateSettings(t *testing.T) {
	got := mustLoad(t, "debate: {description: We are a bank., sides: {Ada: Buy}, rounds: 5, order: Role, answer_timeout: 90s, rules: [{name: jargon, description: Unexplained terms.}]}", nil)
	want := debate.Settings{
		Rounds: 5, MinRounds: 2, Threshold: 0.75, Budget: 50000, AnswerTimeout: 90 * time.Second, Order: debate.ByRole,
		Rules:       []debate.Rule{{Name: "jargon", Description: "Unexplained terms."}},
		Description: "We are a bank.", Sides: map[string]string{"Ada": "Buy"},
	}
	if diff := cmp.Diff(want, got.Debate.Settings()); diff != "" {
		t.Error(diff)
	}
}

func TestDebateMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"rounds: 11":          "config.yaml:2: debate.rounds: must be from 1 to 10",
		"min_rounds: 4":       "debate.rounds, which is 3",
		"threshold: 0.5":      "over 0.5 and at most 1",
		"threshold: 75":       "such as 0.75",
		"budget_tokens: -1":   "debate.budget_tokens: must not be negative",
		"answer_timeout: -1s": "debate.answer_timeout: must not be negative",
		"order: rotat":        `did you mean "rotate"?`,
		"sides: {Ada: ''}":    "debate.sides.Ada: name the option",
		"sides: {Adda: Buy}\nagents: [{name: Ada}]":  `debate.sides.Adda: not an agent; did you mean "Ada"?`,
		"rules: [{name: a}]":                         "debate.rules[0]: a rule needs a name, and a description",
		"rules: [{name: Straw man, description: d}]": "already has a rule named straw_man",
	} {
		if _, err := load(t, "debate:\n  "+text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
