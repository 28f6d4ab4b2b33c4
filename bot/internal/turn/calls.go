package turn

import (
	"strings"

	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Exchange is a tool call from a journal, as people may see it.
type Exchange struct {
	Turn     int
	Agent    string
	Call     agent.ToolCall
	Result   agent.ToolResult
	Answered bool
	Withheld bool // its arguments and result are left out
}

// Exchanges lists a run's tool calls, turn by turn.
func Exchanges(read persistence.Reader, run collab.RunID) ([]Exchange, error) {
	turns, err := read.JournalledTurns(run)
	if err != nil {
		return nil, err
	}
	var all []Exchange
	for _, turn := range turns {
		j, err := loadJournal(read, run, turn)
		if err != nil {
			return nil, err
		}
		all = append(all, j.exchanges(turn)...)
	}
	for i := range all {
		if x := &all[i]; mayBePrivate(x.Call) {
			x.Call.Arguments, x.Result.Text, x.Withheld = "", "", true
		}
	}
	return all, nil
}

func (j journal) exchanges(turn int) (all []Exchange) {
	speaker, answered := "", 0
	for _, e := range j {
		if e.Prompt != nil {
			speaker = e.Prompt.Cue.Agent
		}
		if e.Answer != nil {
			for _, call := range e.Answer.Calls {
				all = append(all, Exchange{Turn: turn, Agent: speaker, Call: call})
			}
		}
		if e.Result != nil && answered < len(all) {
			all[answered].Result, all[answered].Answered = *e.Result, true
			answered++
		}
	}
	return all
}

// mayBePrivate goes by the tool, since a call need not say that the entry which
// it changes is private. The prefix also covers a name that a model got wrong.
func mayBePrivate(call agent.ToolCall) bool {
	return call.Name != "board_post_public_discussion" && strings.HasPrefix(strings.ToLower(call.Name), "board")
}
