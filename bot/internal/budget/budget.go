// Package budget checks each model call against the caps on spending.
package budget

import (
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Caps are in tokens. Zero means no cap.
type Caps struct{ RunTokens, DayTokens int }

// Cap is one limit as it applies to one run.
type Cap struct {
	Purpose collab.Purpose
	Account persistence.Account
	Tokens  int
}

// For lists the caps that a run is under at a time.
func (c Caps) For(run collab.RunID, now time.Time) []Cap {
	var caps []Cap
	if c.RunTokens > 0 {
		caps = append(caps, Cap{collab.RunCap, persistence.RunAccount(run), c.RunTokens})
	}
	if c.DayTokens > 0 {
		caps = append(caps, Cap{collab.DayCap, persistence.DayAccount(now), c.DayTokens})
	}
	return caps
}
