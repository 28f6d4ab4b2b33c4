package persistence_test

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

const lane collab.ThreadID = "slack/T1/general/1"

func (r *rig) enqueue(thread collab.ThreadID, subject, text string) (id persistence.ItemID) {
	r.t.Helper()
	r.commit(func(tx *persistence.Tx) (err error) {
		id, err = tx.Enqueue(thread, subject, quote(text))
		return err
	})
	return id
}

func (r *rig) revisePanel(text string) {
	r.t.Helper()
	r.commit(func(tx *persistence.Tx) error { return tx.Revise(lane, "panel", quote(text)) })
}

// due gives the text of each item that is due, as last revised.
func (r *rig) due(thread collab.ThreadID) []string {
	return each(must(r.read().Due(thread)), func(item persistence.Item) string {
		if len(item.Patch) > 0 {
			return unquote(item.Patch)
		}
		return unquote(item.Payload)
	})
}

func (r *rig) next() persistence.Item { return must(r.read().Due(lane))[0] }

func (r *rig) sent(item persistence.Item) {
	r.t.Helper()
	item.PostedAt = noon
	r.commit(func(tx *persistence.Tx) error { return tx.Sent(item) })
}

func TestOutboxOffersOneNewMessageAtATime(t *testing.T) {
	r := fresh(t)
	r.enqueue("slack/T1/general/2", "", "elsewhere")
	texts := []string{"first", "second", "third"}
	for _, text := range texts {
		r.enqueue(lane, "", text)
	}
	for _, text := range texts {
		equal(t, r.due(lane), []string{text})
		r.sent(r.next())
	}
	equal(t, r.due(lane), nil)
	equal(t, r.due("slack/T1/general/2"), []string{"elsewhere"})
}

func TestRevisionsCollapseIntoTheLast(t *testing.T) {
	r := fresh(t)
	r.enqueue(lane, "panel", "0%")
	equal(t, must(r.read().PostedAt("panel")), time.Time{})
	r.sent(r.next())
	equal(t, must(r.read().PostedAt("panel")), noon)
	equal(t, r.due(lane), nil)

	r.enqueue(lane, "gate", "Approve?")
	r.revisePanel("10%")
	r.revisePanel("20%")
	equal(t, r.due(lane), []string{"20%", "Approve?"})
	r.sent(r.next())
	equal(t, r.due(lane), []string{"Approve?"})
}

func TestRevisionDuringASendIsNotLost(t *testing.T) {
	r := fresh(t)
	r.enqueue(lane, "panel", "0%")
	sending := r.next()
	r.revisePanel("10%")
	r.sent(sending)
	equal(t, r.due(lane), []string{"10%"})
	equal(t, r.next().PostedAt, noon)
}

func TestHalfPostedMessageKeepsItsPlace(t *testing.T) {
	r := fresh(t)
	r.enqueue(lane, "", "long")
	r.enqueue(lane, "", "short")
	item := r.next()
	item.Progress = quote("one part of two")
	r.commit(func(tx *persistence.Tx) error { return tx.SaveProgress(item) })
	equal(t, must(r.reopen().read().Due(lane)), []persistence.Item{item})
}

func TestParkedMessageBlocksNothingAndStaysParked(t *testing.T) {
	r := fresh(t)
	r.enqueue(lane, "panel", "refused")
	r.enqueue(lane, "", "next")
	item := r.next()
	r.commit(func(tx *persistence.Tx) error { return tx.Park(item, "invalid_blocks") })
	r.revisePanel("still refused")
	equal(t, r.due(lane), []string{"next"})
}

func TestLastPostNeverGoesBack(t *testing.T) {
	r := fresh(t)
	equal(t, must(r.read().LastPost(lane)), time.Time{})
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.NotePost(lane, noon.Add(-1)), tx.NotePost(lane, noon), tx.NotePost(lane, noon.Add(-2)))
	})
	equal(t, must(r.read().LastPost(lane)), noon)
}

func TestSendingResumesForOnePlatform(t *testing.T) {
	r := fresh(t)
	sends := newShifts(r)
	for _, thread := range []collab.ThreadID{lane, "discord/G1/lounge/1"} {
		r.enqueue(thread, "", "unsent")
		sends.next().finish()
	}
	r.settle()

	r.commit(func(tx *persistence.Tx) error { return tx.ResumeSending("discord") })
	equal(t, r.pending(), 1)
	equal(t, sends.next().Thread, "discord/G1/lounge/1")
}

// courier posts what is due, and releases the lane when nothing is.
func (r *rig) courier(posted chan<- string) persistence.Workers {
	return persistence.Workers{Send: func(ctx context.Context, claim persistence.Claim) error {
		for save := func(*persistence.Tx) error { return nil }; ; {
			var due []persistence.Item
			err := r.Update(ctx, func(tx *persistence.Tx) (err error) {
				due, err = tx.NextDue(claim, save)
				return err
			})
			if err != nil || len(due) == 0 {
				return err
			}
			posted <- unquote(due[0].Payload)
			save = func(tx *persistence.Tx) error { return tx.Sent(due[0]) }
		}
	}}
}

// crowd has many writers number their messages under a run's lock, through any
// of the stores, while those stores send them.
func crowd(t *testing.T, stores ...*rig) {
	t.Helper()
	const messages = 60
	posted := make(chan string, 2*messages)
	stores[0].addRun(newRun("a"))
	for _, r := range stores {
		r.start(r.courier(posted))
	}
	together(t, messages, func(i int) error {
		return stores[i%len(stores)].Update(t.Context(), func(tx *persistence.Tx) error {
			if err := spend(tx, "a"); err != nil {
				return err
			}
			return failure(tx.Enqueue(lane, "", quote(strconv.Itoa(must(tx.Run("a")).Tokens))))
		})
	})
	for _, r := range stores {
		r.settle()
	}
	var got, want []string
	for i := range messages {
		want = append(want, strconv.Itoa(i+1))
	}
	for len(posted) > 0 {
		got = append(got, <-posted)
	}
	equal(t, got, want)
}

func TestMessagesAreSentOnceInTheOrderCommitted(t *testing.T) { crowd(t, fresh(t)) }

func TestSenderIsWokenByAnotherReplicasMessage(t *testing.T) {
	a, b := replicas(t)
	sends := newShifts(a)
	a.enqueue(lane, "", "first")
	sender := sends.next()
	b.enqueue(lane, "", "second")
	select {
	case <-sender.Wake:
	case <-time.After(patience):
		t.Error("the sender was not woken")
	}
}
