package bot

import (
	"context"
	"slices"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Each room and thread costs a call to the platform at every connection, so
// catching up is bounded.
const (
	catchUpRooms   = 20
	catchUpThreads = 20 // in all of them
	catchUpAge     = 7 * 24 * time.Hour
	catchUpTime    = 30 * time.Second

	// actWithin is the age beyond which a missed request may no longer be wanted.
	actWithin = time.Hour
)

// tooLate is the reason for not acting on a missed request.
const tooLate collab.Reason = "too_late"

// meet notes a room the first time that anything is said in it.
func (h handler) meet(ctx context.Context, said chat.Said) error {
	if _, met := h.met.Load(said.Place.Room); met {
		return nil
	}
	err := h.store.Update(ctx, func(tx *persistence.Tx) error {
		return tx.HeardOf(collab.Room(said.Place.Room), said.At.Add(-time.Nanosecond))
	})
	if err == nil {
		h.met.Store(said.Place.Room, true)
	}
	return err
}

// catchUp handles, oldest first, what was said while Convene was not listening.
// A message that it has handled before is passed over, as any repeat is.
func (h handler) catchUp(ctx context.Context, marks []persistence.Watermark) error {
	missed, err := h.missed(ctx, marks)
	slices.SortStableFunc(missed, func(a, b chat.Said) int { return a.At.Compare(b.At) })
	for _, said := range missed {
		if err := h.said(ctx, said, time.Since(said.At) > actWithin); err != nil {
			return err
		}
	}
	return err
}

func (h handler) missed(ctx context.Context, marks []persistence.Watermark) (missed []chat.Said, err error) {
	limited, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	oldest, threads := time.Now().Add(-catchUpAge), catchUpThreads
	for _, mark := range marks {
		heads, err := h.store.Read(ctx).RecentHeads(mark.Room, oldest, threads)
		if err != nil {
			return nil, err
		}
		threads -= len(heads)
		for _, head := range append(heads, "") {
			history, err := h.platform.History(limited, chat.Place{Room: chat.Room(mark.Room), Thread: chat.MessageID(head)})
			if err != nil {
				h.log.Warn("messages that were missed could not be fetched", "channel", mark.Room.Channel, "error", err)
			}
			missed = append(missed, slices.DeleteFunc(history, func(said chat.Said) bool {
				return said.From.Standing == chat.Self || string(said.ID) == head || !said.At.After(mark.At)
			})...)
		}
	}
	return missed, nil
}
