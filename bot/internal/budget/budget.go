// Package budget checks each model call against the caps on spending.
package budget

import (
	"context"
	"sync"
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

// Ledger adds this process's calls in flight to what the store has recorded.
type Ledger struct {
	Caps
	Store *persistence.Store

	mu       sync.Mutex
	inFlight map[persistence.Account]int
	landed   chan struct{} // closed when a call has been recorded
}

// Reserve clears a call of about so many tokens, or returns the snag that stops
// it. Call release once the call's usage is in the store.
//
// If only calls in flight could reach a cap, it waits to see what they cost, so
// that nobody is asked to raise a cap on a guess.
func (l *Ledger) Reserve(ctx context.Context, run collab.RunID, tokens int) (release func(), snag *collab.Snag, err error) {
	for {
		caps := l.For(run, time.Now())
		wait, snag, err := l.try(ctx, caps, tokens)
		switch {
		case snag != nil || err != nil:
			return nil, snag, err
		case wait == nil:
			return sync.OnceFunc(func() { l.release(caps, tokens) }), nil, nil
		}
		select {
		case <-wait:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// try holds the lock while it reads, so that a call which lands meanwhile is
// counted in one place or the other.
func (l *Ledger) try(ctx context.Context, caps []Cap, tokens int) (wait <-chan struct{}, _ *collab.Snag, _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.inFlight == nil {
		l.inFlight, l.landed = map[persistence.Account]int{}, make(chan struct{})
	}
	for _, c := range caps {
		balance, err := l.Store.Read(ctx).Balance(c.Account)
		switch limit := max(c.Tokens, balance.RaisedTo); {
		case err != nil:
			return nil, nil, err
		case balance.Tokens >= limit:
			return nil, &collab.Snag{Purpose: c.Purpose, Limit: limit}, nil
		case balance.Tokens+l.inFlight[c.Account] >= limit:
			wait = l.landed
		}
	}
	if wait == nil {
		for _, c := range caps {
			l.inFlight[c.Account] += tokens
		}
	}
	return wait, nil, nil
}

func (l *Ledger) release(caps []Cap, tokens int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range caps {
		if l.inFlight[c.Account] -= tokens; l.inFlight[c.Account] == 0 {
			delete(l.inFlight, c.Account)
		}
	}
	close(l.landed)
	l.landed = make(chan struct{})
}
