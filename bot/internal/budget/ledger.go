package budget

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// lookAgain is about how often a call that waits for another process's looks at the balance.
const lookAgain = 200 * time.Millisecond

// Ledger adds the calls in flight to what the store has recorded.
type Ledger struct {
	Caps
	Store *persistence.Store

	mu       sync.Mutex
	inFlight map[persistence.Account]int // in this process
	landed   int                         // all that has ever left inFlight
	landing  chan struct{}               // closed when more does
}

// Reserve clears a turn's call of about so many tokens, or returns the snag that
// stops it. Call release once the call's usage is in the store.
//
// If only calls in flight could reach a cap, it waits to see what they cost, so
// that nobody is asked to raise a cap on a guess.
func (l *Ledger) Reserve(ctx context.Context, claim persistence.Claim, tokens int) (release func(), snag *collab.Snag, err error) {
	for {
		caps := l.For(claim.Run, time.Now())
		if len(caps) == 0 {
			return func() {}, nil, nil
		}
		elsewhere, err := l.Store.Declare(ctx, claim, tokens)
		if err != nil {
			return nil, nil, err
		}
		landed, landing := l.progress()
		left, snag, err := l.left(ctx, caps, elsewhere)
		if snag != nil || err != nil {
			return nil, snag, err
		}
		if l.take(left, landed, tokens) {
			return sync.OnceFunc(func() { l.release(caps, tokens) }), nil, nil
		}
		if _, err := l.Store.Declare(ctx, claim, 0); err != nil {
			return nil, nil, err
		}
		var poll <-chan time.Time
		if elsewhere.All > 0 {
			poll = time.After(lookAgain/2 + rand.N(lookAgain))
		}
		select {
		case <-landing:
		case <-poll:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}

// left is what each account has for this process's calls.
func (l *Ledger) left(ctx context.Context, caps []Cap, elsewhere persistence.InFlight) (map[persistence.Account]int, *collab.Snag, error) {
	accounts := make([]persistence.Account, len(caps))
	for i, c := range caps {
		accounts[i] = c.Account
	}
	balances, err := l.Store.Read(ctx).Balances(accounts...)
	if err != nil {
		return nil, nil, err
	}
	left := map[persistence.Account]int{}
	for _, c := range caps {
		balance := balances[c.Account]
		limit, theirs := max(c.Tokens, balance.RaisedTo), elsewhere.All
		if balance.Tokens >= limit {
			return nil, &collab.Snag{Purpose: c.Purpose, Limit: limit}, nil
		}
		if c.Purpose == collab.RunCap {
			theirs = elsewhere.Run
		}
		left[c.Account] = limit - balance.Tokens - theirs
	}
	return left, nil, nil
}

func (l *Ledger) progress() (landed int, landing <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.inFlight == nil {
		l.inFlight, l.landing = map[persistence.Account]int{}, make(chan struct{})
	}
	return l.landed, l.landing
}

// take counts what has landed since the balances were about to be read as still
// in flight, since they may lack it.
func (l *Ledger) take(left map[persistence.Account]int, landed, tokens int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for account, room := range left {
		if l.inFlight[account]+l.landed-landed >= room {
			return false
		}
	}
	for account := range left {
		l.inFlight[account] += tokens
	}
	return true
}

func (l *Ledger) release(caps []Cap, tokens int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range caps {
		if l.inFlight[c.Account] -= tokens; l.inFlight[c.Account] == 0 {
			delete(l.inFlight, c.Account)
		}
	}
	l.landed += tokens
	close(l.landing)
	l.landing = make(chan struct{})
}
