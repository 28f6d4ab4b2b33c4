package link

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/convene/convene/bot/chat"
)

// steady is how long an attempt must have lasted for the next to be prompt.
const steady = 10 * time.Second

// Backoff spaces out attempts that keep failing.
type Backoff struct {
	Least, Most time.Duration
	next        time.Duration
}

// Next is the wait after a failure. It doubles each time, and up to half of it
// is random, so that processes which failed together do not return together.
func (b *Backoff) Next() time.Duration {
	b.next = min(max(2*b.next, b.Least), b.Most)
	return b.next - rand.N(b.next/2+1)
}

// Redial is the wait after a connection that lasted so long. The first loss in a while costs none.
func (b *Backoff) Redial(lasted time.Duration) time.Duration {
	if b.next == 0 || lasted >= steady {
		b.next = b.Least / 2
		return 0
	}
	return b.Next()
}

// Sleep reports whether the whole time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// Passing reports whether the call that gave an error may succeed later.
func Passing(err error) bool {
	return err != nil && slices.Contains([]chat.Failure{chat.Unclear, chat.Unavailable, chat.Throttled}, chat.FailureOf(err))
}

// RetryAfter is the wait that a platform asked for with an error, if any.
func RetryAfter(err error) time.Duration {
	if failure, ok := errors.AsType[*chat.Error](err); ok {
		return failure.RetryAfter
	}
	return 0
}

// Insist repeats a call while it fails in a way that may pass, for work that
// has no caller to try it again.
func Insist(ctx context.Context, attempts int, call func() error) error {
	backoff := Backoff{Least: 200 * time.Millisecond, Most: time.Minute}
	for {
		err := call()
		if attempts--; attempts == 0 || !Passing(err) || !Sleep(ctx, max(backoff.Next(), RetryAfter(err))) {
			return err
		}
	}
}
