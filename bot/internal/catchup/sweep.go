package catchup

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/pace"
	"github.com/convene/convene/persistence"
)

const (
	recentThreads = 20                 // that are read before all else
	idleAfter     = 7 * 24 * time.Hour // a thread with no run going is not looked at
	attempts      = 5                  // at one call, before it is left to the next sweep
	callTime      = 2 * time.Minute
)

// sweep is one reading of a gap, the likeliest places first.
type sweep struct {
	*Sweeper
	gap      persistence.Gap
	recent   []persistence.MissedThread // have been read
	unlikely []persistence.MissedThread // are read last
	unread   error                      // a failure that may pass
}

func (w *sweep) run(ctx context.Context) error {
	rooms, err := w.store.Read(ctx).MissedRooms(w.gap)
	if err != nil {
		return err
	}
	recent, err := w.store.Read(ctx).RecentThreads(w.gap, recentThreads)
	if err != nil {
		return err
	}
	if err := w.readAll(ctx, recent); err != nil {
		return err
	}
	w.recent = recent
	for _, room := range rooms {
		if err := w.read(ctx, persistence.MissedThread{Missed: room}); err != nil {
			return err
		}
		if err := w.store.RecordLater(ctx, func(tx *persistence.Tx) error { return tx.ReadRoom(w.gap, room.Room) }); err != nil {
			return err
		}
	}
	survey := w.surveyOpen
	if _, indexed := w.archive.(chat.ThreadIndex); indexed {
		survey = w.surveyReplied
	}
	for _, room := range rooms {
		if err := survey(ctx, room); err != nil {
			return err
		}
	}
	if err := w.readAll(ctx, w.unlikely); err != nil {
		return err
	}
	if w.unread != nil {
		return w.unread
	}
	return w.store.Update(ctx, func(tx *persistence.Tx) error { return tx.CloseGap(w.gap) })
}

// surveyOpen goes through every open thread of a room.
func (w *sweep) surveyOpen(ctx context.Context, room persistence.Missed) error {
	for before := ""; ; {
		threads, err := w.store.Read(ctx).OpenThreads(room, room.Since.Add(-idleAfter), before)
		if err != nil || len(threads) == 0 {
			return err
		}
		for _, thread := range threads {
			if err := w.consider(ctx, thread, thread.Active); err != nil {
				return err
			}
		}
		before = threads[len(threads)-1].Head
	}
}

// surveyReplied goes through the threads that the platform says have news.
func (w *sweep) surveyReplied(ctx context.Context, room persistence.Missed) error {
	index, _ := w.archive.(chat.ThreadIndex)
	oldest, err := w.store.Read(ctx).OldestOpenThread(room.Room, room.Since.Add(-idleAfter))
	if err != nil {
		return err
	}
	for window := (chat.Window{After: room.Since}); ; {
		var threads []chat.Replies
		var rest chat.MessageID
		ok, err := w.ask(ctx, "rooms", func(ctx context.Context) (err error) {
			threads, rest, err = index.Replied(ctx, chat.Room(room.Room), window, chat.MessageID(oldest))
			return err
		})
		if !ok {
			return err
		}
		for _, thread := range threads {
			missed := persistence.MissedThread{Missed: room, Head: string(thread.Head)}
			if err := w.consider(ctx, missed, w.awaitsAnswer(ctx, missed, thread.Latest)); err != nil {
				return err
			}
		}
		if window.Rest = rest; rest == "" {
			return nil
		}
	}
}

// awaitsAnswer reports whether someone has had the last word in a thread of Convene's.
func (w *sweep) awaitsAnswer(ctx context.Context, missed persistence.MissedThread, latest time.Time) bool {
	read := w.store.Read(ctx)
	thread, err := read.ThreadAt(missed.Room, missed.Head)
	if err != nil {
		return false
	}
	posted, err := read.LastPost(thread.ID)
	return err == nil && latest.After(posted)
}

func (w *sweep) consider(ctx context.Context, thread persistence.MissedThread, likely bool) error {
	switch {
	case slices.ContainsFunc(w.recent, func(t persistence.MissedThread) bool { return t.Head == thread.Head && t.Room == thread.Room }):
	case likely:
		return w.read(ctx, thread)
	default:
		w.unlikely = append(w.unlikely, thread)
	}
	return nil
}

func (w *sweep) readAll(ctx context.Context, threads []persistence.MissedThread) error {
	for _, thread := range threads {
		if err := w.read(ctx, thread); err != nil {
			return err
		}
	}
	return nil
}

// read takes up what was missed in one place, oldest first.
func (w *sweep) read(ctx context.Context, thread persistence.MissedThread) error {
	place, kind := chat.Place{Room: chat.Room(thread.Room), Thread: chat.MessageID(thread.Head)}, "threads"
	if thread.Head == "" {
		kind = "rooms"
	}
	window := chat.Window{After: thread.Since, Skip: func(id chat.MessageID) bool { return w.listener.Known(ctx, place.Room, id) }}
	var pages [][]chat.Said
	for more := true; more; more = window.Rest != "" {
		var page []chat.Said
		var rest chat.MessageID
		ok, err := w.ask(ctx, kind, func(ctx context.Context) (err error) {
			page, rest, err = w.archive.Recall(ctx, place, window)
			return err
		})
		if !ok {
			return err
		}
		pages, window.Rest = append(pages, page), rest
	}
	slices.Reverse(pages)
	for _, said := range slices.Concat(pages...) {
		if err := w.listener.Missed(ctx, said); ctx.Err() != nil || persistence.IsOutage(err) {
			return errors.Join(err, ctx.Err())
		} else if err != nil {
			w.log.Error("a message that was missed could not be handled", "channel", place.Channel, "message", said.ID, "error", err)
		}
	}
	return nil
}

// ask makes a call within the platform's limit on its kind, and reports whether
// it was answered. An error ends the sweep; what fails in one place does not.
func (w *sweep) ask(ctx context.Context, kind string, call func(context.Context) error) (ok bool, _ error) {
	limit := pace.Of("reading "+kind, w.traits.Reads, chat.Room{Platform: w.gap.Platform, Workspace: w.gap.Workspace})
	for attempt := 1; ; attempt++ {
		if err := w.store.Read(ctx).CheckGap(w.gap); err != nil {
			return false, err
		}
		if err := w.pacer.Wait(ctx, limit); err != nil {
			return false, err
		}
		limited, cancel := context.WithTimeout(ctx, callTime)
		err := chat.Excuse(w.platform, call(limited))
		cancel()
		w.pacer.Heed(ctx, limit, err)
		switch failure := chat.FailureOf(err); {
		case err == nil || ctx.Err() != nil:
			return ctx.Err() == nil, ctx.Err()
		case failure == chat.Forbidden || failure == chat.Gone || failure == chat.Rejected:
			w.log.Warn("a place's history is out of reach, so nothing that was missed there is taken up", "error", err)
			return false, nil
		case attempt == attempts:
			w.unread = err
			return false, nil
		}
		sleep(ctx, w.beat<<(attempt-1)/2)
	}
}
