package debate

import (
	"encoding/json"
	"strings"

	"github.com/convene/convene/collab"
)

// Outcome is how a debate ended, in values that a parent run can branch on.
type Outcome struct {
	Decision string `json:"decision"` // empty without consensus
	Leader   string `json:"leader"`   // empty in a tie
	Level    Level  `json:"level"`
	Ballots  int    `json:"ballots"` // the speakers who voted in the end
}

// result is the outcome as a line of JSON. Its summary needs a language, and is
// added with [Debate.WithSummary].
func (d *Debate) result(s *collab.Step) string {
	r := d.Record(s.Run, s)
	leader, _ := r.Final.Leader()
	outcome := Outcome{Decision: r.Decision, Leader: leader.Option, Level: r.Level, Ballots: r.Final.Speakers - len(r.Final.Abstained)}
	line, _ := json.Marshal(outcome) // it holds only strings and a count
	return "\n" + string(line)
}

// WithSummary is what the debate hands back: the summary and, if it is structured, its result.
func (d *Debate) WithSummary(summary, result string) string {
	if !d.Structured {
		return summary
	}
	return summary + result
}

// ReadResult takes apart what a structured debate hands back. No speaker's words can
// pass for the outcome, which is always the last line.
func ReadResult(result string) (summary string, outcome Outcome) {
	end := strings.LastIndexByte(result, '\n')
	if end < 0 || json.Unmarshal([]byte(result[end:]), &outcome) != nil {
		return result, Outcome{}
	}
	return result[:end], outcome
}
