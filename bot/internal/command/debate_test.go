package command_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/collab/debate"
)

func TestDebateFlags(t *testing.T) {
	for text, want := range map[string]command.Debate{
		"debate Is --rounds a good name for it?":      {Topic: "Is --rounds a good name for it?"},
		"debate Office? --options Stay put, Move out": {Topic: "Office?", Options: []string{"Stay put", "Move out"}},
		`debate Office? --options "Stay put,Move" --with "Ada, Ben" --rounds "4"`: {
			Topic: "Office?", Options: []string{"Stay put", "Move"}, With: []string{"Ada", "Ben"}, Settings: debate.Settings{Rounds: 4},
		},
		`debate Price? --options "$1,500", "$2,000"`: {Topic: "Price?", Options: []string{"$1,500", "$2,000"}},
		`debate Price? --options free,“$2,000”`:      {Topic: "Price?", Options: []string{"free", "$2,000"}},
		`debate Go? --options 'it's time','wait'`:    {Topic: "Go?", Options: []string{"it's time", "wait"}},
		"辩论 搬家？ —options 搬，不搬 —rounds ３":             {Topic: "搬家？", Options: []string{"搬", "不搬"}, Settings: debate.Settings{Rounds: 3}},
		`debate X --side Ada=A --side "Ben=Move out" --advocate PM`: {
			Topic: "X", Sides: []command.Side{{Agent: "Ada", Option: "A"}, {Agent: "Ben", Option: "Move out"}}, Advocate: "PM",
		},
		"debate X --with Ada,Ben --side Ben=Move out": {Topic: "X", With: []string{"Ada", "Ben"}, Sides: []command.Side{{Agent: "Ben", Option: "Move out"}}},
		"debate X --description Ask @Ben, who knows. --min-rounds 3 --order Free --seed 9": {
			Topic: "X", Settings: debate.Settings{Description: "Ask @Ben, who knows.", MinRounds: 3, Order: debate.Free, Seed: 9},
		},
		"debate X --threshold .8 --budget 20,000 --timeout 90": {Topic: "X", Settings: debate.Settings{Threshold: 0.8, Budget: 20000, AnswerTimeout: 90 * time.Second}},
		"debate X --threshold 60% --budget 20K --timeout=2m":   {Topic: "X", Settings: debate.Settings{Threshold: 0.6, Budget: 20000, AnswerTimeout: 2 * time.Minute}},
	} {
		got, err := command.Parse(command.Input{Text: text})
		if diff := cmp.Diff(command.Command(want), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}
