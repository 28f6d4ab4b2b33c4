package chain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxRepeats bounds a loop's rounds, and a step's retries.
const maxRepeats = 20

// Move is something to do about a failed step.
type Move string

// The moves.
const (
	Ask      Move = "ask" // offer a person Retry, Skip and Stop
	Retry    Move = "retry"
	Skip     Move = "skip"
	Stop     Move = "stop"
	Rollback Move = "rollback"
)

// Remedies is a step's policy for errors, as in "retry 2, rollback draft, skip".
// Each failure takes the next move, and when none is left a person is asked.
type Remedies string

type remedy struct {
	move Move
	to   string // the step to roll back to
}

func (r Remedies) after(failures int) remedy {
	if remedies, _ := r.parse(); failures < len(remedies) { // a plan has been checked
		return remedies[failures]
	}
	return remedy{move: Ask}
}

func (r Remedies) parse() ([]remedy, error) {
	var remedies []remedy
	for clause := range strings.FieldsFuncSeq(string(r), func(r rune) bool { return r == ',' || r == '，' }) {
		if n := len(remedies); n > 0 && remedies[n-1].move != Retry && remedies[n-1].move != Rollback {
			return nil, fmt.Errorf("nothing can follow %s; make it the last", remedies[n-1].move)
		}
		more, ok := readClause(clause)
		if !ok {
			return nil, fmt.Errorf("%q is not one of ask, skip, stop, rollback STEP, retry, and retry N with N up to %d", strings.TrimSpace(clause), maxRepeats)
		}
		remedies = append(remedies, more...)
	}
	return remedies, nil
}

func readClause(clause string) (remedies []remedy, ok bool) {
	words := strings.Fields(clause)
	if len(words) == 0 || len(words) > 2 {
		return nil, false
	}
	move := Move(strings.ToLower(words[0]))
	switch {
	case len(words) == 1:
		return []remedy{{move: move}}, slices.Contains([]Move{Ask, Retry, Skip, Stop}, move)
	case move == Rollback:
		return []remedy{{move: move, to: words[1]}}, true
	}
	times, err := strconv.Atoi(words[1])
	if move != Retry || err != nil || times < 1 || times > maxRepeats {
		return nil, false
	}
	return slices.Repeat([]remedy{{move: Retry}}, times), true
}
