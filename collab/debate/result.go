package debate

import (
	"encoding/json"
	"fmt"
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

// result is what a debate hands back: its summary and, if it is structured, its
// outcome as a last line of JSON.
func (d *Debate) result(s *collab.Step) string {
	r := d.Record(s.Run, s)
	if !d.Structured {
		return r.Summary()
	}
	leader, _ := r.Final.Leader()
	outcome := Outcome{Decision: r.Decision, Leader: leader.Option, Level: r.Level, Ballots: r.Final.Speakers - len(r.Final.Abstained)}
	line, _ := json.Marshal(outcome) // it holds only strings and a count
	return r.Summary() + "\n" + string(line)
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

// Summary is the result that a parent run's agents are given to work from.
func (r Record) Summary() string {
	status := map[Status]string{Consensus: "Consensus reached", RoundLimit: "Round limit reached", Completed: "Debate completed"}[r.Status]
	status += map[Reason]string{BudgetSpent: " early, as its budget was spent", NoVotes: " early, as every speaker abstained"}[r.Reason]
	var text strings.Builder
	fmt.Fprintf(&text, "Debate: %s\n\n%s. Level of consensus: %s.\n", r.Topic, status, r.Level)
	if r.Decision == "" {
		text.WriteString("No option was decided on.\n")
	} else {
		fmt.Fprintf(&text, "Decision: %s\n", r.Decision)
	}
	for _, count := range r.Final.Counts {
		fmt.Fprintf(&text, "\n%s: %d of %d votes.\n", count.Option, len(count.Speakers), r.Final.Speakers)
		if best, ok := r.Best(count.Option); ok {
			fmt.Fprintf(&text, "The best argument for it, from %s:\n%s\n", best.Speaker, best.Prose())
		}
	}
	return strings.TrimSpace(text.String())
}
