package delivery

import (
	"context"
	"errors"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/persistence"
)

// A platform that answers with errors may be choking on the message, so it is
// simplified and at last parked. One that cannot be reached is waited for,
// since nothing behind the message could get through either.
const (
	simplifyAfter = 6  // unclear failures, which take about a minute
	parkAfter     = 20 // about a quarter of an hour
	longestPause  = 60 // beats
)

// setback is the recent failures of one item.
type setback struct {
	failures  int
	unclear   int
	refused   bool // an edit was, so the next is plain
	notBefore time.Time
}

// passing reports whether the same call may succeed later.
func passing(err error) bool {
	failure := chat.FailureOf(err)
	return failure == chat.Unclear || failure == chat.Unavailable || failure == chat.Throttled
}

func (l *lane) setBack(p *parcel, err error) *setback {
	s := l.setbacks[p.ID]
	if s == nil {
		s = &setback{}
		l.setbacks[p.ID] = s
	}
	if !passing(err) {
		return s
	}
	pause := l.Beat * time.Duration(min(1<<min(s.failures, 10), longestPause))
	if failure, ok := errors.AsType[*chat.Error](err); ok && failure.RetryAfter > 0 {
		pause = failure.RetryAfter
	}
	if chat.FailureOf(err) == chat.Unclear {
		s.unclear++
	}
	s.failures++
	s.notBefore = time.Now().Add(pause)
	l.Log.Warn("a message will be sent again", "thread", l.thread.ID, "after", pause, "error", err)
	return s
}

func (l *lane) postFailed(ctx context.Context, p *parcel, failed part, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s := l.setBack(p, err)
	switch {
	case passing(err) && s.unclear < simplifyAfter, passing(err) && failed.plain && s.unclear < parkAfter:
		return nil
	case failed.plain:
		return l.park(ctx, p, err)
	}
	p.sent.Plain = append(p.sent.Plain, p.sent.Parts)
	return l.commit(ctx, func(tx *persistence.Tx) error { return tx.SaveProgress(p.sealed()) })
}

func (l *lane) editFailed(ctx context.Context, p *parcel, failed part, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	s := l.setBack(p, err)
	switch failure := chat.FailureOf(err); {
	case passing(err) && s.unclear < parkAfter:
		return nil
	case failure == chat.Rejected && !s.refused:
		s.refused = true
		return nil
	case failure == chat.Gone && len(failed.Buttons) > 0:
		// People still need its buttons, so it is posted anew.
		p.sent = progress{Plain: p.sent.Plain, Round: p.sent.Round + 1}
		return l.commit(ctx, func(tx *persistence.Tx) error { return tx.SaveProgress(p.sealed()) })
	}
	// The next revision tries again, and a button left behind is refused as stale.
	l.Log.Warn("a card could not be updated", "thread", l.thread.ID, "error", err)
	delete(l.setbacks, p.ID)
	return l.commit(ctx, func(tx *persistence.Tx) error { return tx.Sent(p.sealed()) })
}

func (l *lane) park(ctx context.Context, p *parcel, reason error) error {
	l.Log.Error("a message could not be posted, and is parked", "thread", l.thread.ID, "item", p.ID, "error", reason)
	l.unsure = false
	return l.commit(ctx, func(tx *persistence.Tx) error {
		if err := tx.Park(p.Item, reason.Error()); err != nil || p.letter.Notice || p.letter.Private {
			return err
		}
		_, err := Post(tx, l.thread.ID, Letter{Message: new(view.Text(l.View.Say("notice.parked"))), Notice: true})
		return err
	})
}
