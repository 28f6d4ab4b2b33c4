package delivery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/persistence"
)

// lane sends one thread's outbox.
type lane struct {
	*Courier
	claim    persistence.Claim
	thread   persistence.Thread
	platform chat.Platform

	setbacks map[persistence.ItemID]*setback
	edited   map[persistence.ItemID]time.Time // so that panels in one thread take turns
	unsure   bool                             // the next post may have been made already
	slot     *rate.Reservation                // this thread's place in the queue to edit a panel
}

// parcel is an item of the outbox, opened.
type parcel struct {
	persistence.Item
	letter   Letter
	controls *view.Controls
	sent     progress
	doubted  bool // what is showing may be an earlier attempt's
}

// progress is what has been posted of a letter.
type progress struct {
	Parts int            `json:"parts,omitempty"`
	Plain []int          `json:"plain,omitempty"` // the parts that were refused, and simplified
	Last  chat.MessageID `json:"last,omitempty"`
	Shown string         `json:"shown,omitempty"` // a digest of the last part
	Round int            `json:"round,omitempty"` // how often it was posted anew
}

func open(item persistence.Item) (*parcel, error) {
	p := &parcel{Item: item}
	err := json.Unmarshal(item.Payload, &p.letter)
	if len(item.Patch) > 0 {
		err = errors.Join(err, json.Unmarshal(item.Patch, &p.controls))
	}
	if len(item.Progress) > 0 {
		err = errors.Join(err, json.Unmarshal(item.Progress, &p.sent))
	}
	if err != nil || p.letter.Format > letterFormat {
		return nil, errors.Join(fmt.Errorf("outbox item %d cannot be read by this Convene", item.ID), err)
	}
	return p, nil
}

func (p *parcel) sealed() persistence.Item {
	p.Progress, _ = json.Marshal(p.sent) // it holds only strings and numbers
	return p.Item
}

func (p *parcel) posted() bool { return !p.PostedAt.IsZero() }

// Send empties a thread's outbox, and then releases the claim.
func (c *Courier) Send(ctx context.Context, claim persistence.Claim) error {
	thread, err := c.Store.Read(ctx).Thread(claim.Thread)
	if err != nil {
		return err
	}
	platform, on := c.Platforms[thread.Room.Platform]
	if !on {
		// The messages keep until the platform is switched on again.
		return c.Store.Update(ctx, func(tx *persistence.Tx) error { return tx.Release(claim) })
	}
	l := &lane{
		Courier: c, claim: claim, thread: thread, platform: platform, unsure: claim.Resumed,
		setbacks: map[persistence.ItemID]*setback{}, edited: map[persistence.ItemID]time.Time{},
	}
	for {
		if done, err := l.step(ctx); done || err != nil {
			return err
		}
	}
}

func (l *lane) step(ctx context.Context) (done bool, err error) {
	items, err := l.Store.Read(ctx).Due(l.thread.ID)
	if err != nil {
		return false, err
	}
	if len(items) == 0 {
		return l.release(ctx)
	}
	next, wait, err := l.choose(items)
	switch {
	case err != nil:
		return false, err
	case next == nil:
		select {
		case <-time.After(wait):
		case <-l.claim.Wake:
		case <-ctx.Done():
			return false, ctx.Err()
		}
		// Another process may have taken over during so long a wait.
		return false, l.Store.Owns(ctx, l.claim)
	case next.posted():
		return false, l.edit(ctx, next)
	}
	return false, l.post(ctx, next)
}

// choose takes cards and posts in order, and a panel's edit only when its
// workspace's allowance has room. With nothing ready, it says how long to wait.
func (l *lane) choose(items []persistence.Item) (*parcel, time.Duration, error) {
	var panel *parcel
	wait := time.Second // so as to see what other processes queue
	for _, item := range items {
		if setback := l.setbacks[item.ID]; setback != nil && time.Until(setback.notBefore) > 0 {
			wait = min(wait, time.Until(setback.notBefore))
			continue
		}
		p, err := open(item)
		if err != nil || !p.posted() || p.letter.Panel == "" {
			return p, 0, err
		}
		if panel == nil || l.edited[p.ID].Before(l.edited[panel.ID]) {
			panel = p
		}
	}
	if panel == nil {
		return nil, wait, nil
	}
	if l.slot == nil {
		l.slot = l.allowance(l.thread.Room).Reserve()
	}
	if delay := l.slot.Delay(); delay > 0 {
		return nil, min(wait, delay), nil
	}
	l.slot, l.edited[panel.ID] = nil, time.Now()
	return panel, 0, nil
}

func (l *lane) release(ctx context.Context) (done bool, err error) {
	err = l.commit(ctx, func(tx *persistence.Tx) error {
		items, err := tx.Due(l.thread.ID)
		if done = err == nil && len(items) == 0; !done {
			return err
		}
		return tx.Release(l.claim)
	})
	return done, err
}

// commit records what was sent, even while the process is stopping.
func (l *lane) commit(ctx context.Context, change func(*persistence.Tx) error) error {
	return l.Store.Update(context.WithoutCancel(ctx), func(tx *persistence.Tx) error {
		if err := tx.Hold(l.claim); err != nil {
			return err
		}
		return change(tx)
	})
}
