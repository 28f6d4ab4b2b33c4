package debate

import (
	"cmp"
	"slices"
)

// Tally is one vote for each speaker.
type Tally struct {
	Counts    []Count  `json:"counts"` // the most votes first
	Abstained []string `json:"abstained,omitempty"`
	Speakers  int      `json:"speakers"` // the denominator, abstainers included
}

// Count is the votes for one option.
type Count struct {
	Option   string   `json:"option"`
	Speakers []string `json:"speakers"`
}

// Tally counts each speaker's latest ballot up to a round. In a round that is
// under way or was cut short, those yet to speak keep their last.
func (d *Debate) Tally(round int) Tally {
	tally := Tally{Counts: []Count{}, Speakers: len(d.Speakers)}
	count := func(option string) *Count {
		i := slices.IndexFunc(tally.Counts, func(c Count) bool { return optionKey(c.Option) == optionKey(option) })
		if i < 0 {
			i, tally.Counts = len(tally.Counts), append(tally.Counts, Count{Option: option, Speakers: []string{}})
		}
		return &tally.Counts[i]
	}
	for _, option := range d.Options {
		count(option)
	}
	for _, speaker := range d.Speakers {
		switch a, spoke := d.latest(speaker.Name, round); {
		case a.Position != "":
			c := count(a.Position)
			c.Speakers = append(c.Speakers, speaker.Name)
		case spoke:
			tally.Abstained = append(tally.Abstained, speaker.Name)
		}
	}
	slices.SortStableFunc(tally.Counts, func(a, b Count) int { return cmp.Compare(len(b.Speakers), len(a.Speakers)) })
	return tally
}

func (d *Debate) latest(speaker string, round int) (Argument, bool) {
	for _, a := range slices.Backward(d.Arguments) {
		if a.Speaker == speaker && a.Round <= round && a.Stage != Writing {
			return a, true
		}
	}
	return Argument{}, false
}

// Leader is the option that has more votes than any other, if one has.
func (t Tally) Leader() (Count, bool) {
	if len(t.Counts) == 0 || len(t.Counts[0].Speakers) == 0 || len(t.Counts) > 1 && len(t.Counts[1].Speakers) == len(t.Counts[0].Speakers) {
		return Count{}, false
	}
	return t.Counts[0], true
}

// Level is how far the speakers agree.
type Level string

// The levels.
const (
	Full    Level = "full"    // unanimous
	Strong  Level = "strong"  // meets the threshold
	Partial Level = "partial" // over half
	None    Level = "none"
)

// Level rates a tally against the debate's threshold.
func (d *Debate) Level(t Tally) Level {
	leader, _ := t.Leader()
	switch votes := len(leader.Speakers); {
	case 2*votes <= t.Speakers:
		return None
	case votes == t.Speakers:
		return Full
	case float64(votes)/float64(t.Speakers) >= d.Settings.Threshold:
		return Strong
	}
	return Partial
}

// MeetsThreshold reports whether a level is enough for consensus.
func (l Level) MeetsThreshold() bool { return l == Full || l == Strong }

// Status is how a debate ended.
type Status string

// The statuses. The last two are only a [Record]'s, for a debate with no verdict.
const (
	Consensus  Status = "consensus"
	RoundLimit Status = "round_limit"
	Completed  Status = "completed" // early, for a [Reason]
	Running    Status = "running"
	Stopped    Status = "stopped"
)

// Reason is why a debate ended early.
type Reason string

// The reasons.
const (
	BudgetSpent Reason = "budget"
	NoVotes     Reason = "no_votes" // every speaker abstained
)

// Ending is a debate's verdict. It is zero while the debate goes on.
type Ending struct {
	Status Status `json:"status"`
	Reason Reason `json:"reason,omitempty"`
}

// ending is the stopping rule, for a round that everyone has spoken in.
func (d *Debate) ending(spent bool) Ending {
	switch tally := d.Tally(d.Round); {
	case d.Round >= d.Settings.MinRounds && d.Level(tally).MeetsThreshold():
		return Ending{Status: Consensus}
	case d.Round >= d.LastRound:
		return Ending{Status: RoundLimit}
	case len(tally.Abstained) == tally.Speakers:
		return Ending{Status: Completed, Reason: NoVotes}
	case spent:
		return Ending{Status: Completed, Reason: BudgetSpent}
	}
	return Ending{}
}
