package persistence_test

import (
	"errors"
	"testing"

	"github.com/convene/convene/persistence"
)

func (r *rig) park(reason string) persistence.Item {
	r.t.Helper()
	item := r.next()
	r.commit(func(tx *persistence.Tx) error { return tx.Park(item, reason) })
	return item
}

func TestParkedMessagesAreListedAndSentAgainAsLastRevised(t *testing.T) {
	r := fresh(t)
	run := newRun("a")
	run.Thread, run.StartedAt = lane, noon.AddDate(-50, 0, 0)
	r.addRun(run)
	r.enqueue(lane, "panel", "0%")
	r.enqueue(lane, "", "answer")
	waiting := r.enqueue(lane, "", "waiting")
	panel, answer := r.park("invalid_blocks"), r.park("token_revoked")
	r.revisePanel("50%")
	equal(t, must(r.read().Parked(10)), []persistence.Parked{
		{ID: panel.ID, Thread: lane, Run: "a", CreatedAt: panel.CreatedAt, Reason: "invalid_blocks"},
		{ID: answer.ID, Thread: lane, Run: "a", CreatedAt: answer.CreatedAt, Reason: "token_revoked"},
	})
	equal(t, must(r.read().Backlog()), persistence.Backlog{Posts: 1, Parked: 2, Oldest: r.next().CreatedAt})

	err := r.Update(t.Context(), func(tx *persistence.Tx) error { return tx.Requeue(waiting) })
	equal(t, errors.Is(err, persistence.ErrNotFound), true)
	r.commit(func(tx *persistence.Tx) error { return failure(tx.RequeueAll()) })
	for _, text := range []string{"waiting", "50%", "answer"} {
		equal(t, r.due(lane), []string{text})
		r.sent(r.next())
	}
	equal(t, must(r.read().Backlog()), persistence.Backlog{})
}

func TestParkedEditIsTriedAgainAtTheNextRevision(t *testing.T) {
	r := fresh(t)
	r.enqueue(lane, "panel", "0%")
	r.sent(r.next())
	r.revisePanel("10%")
	r.park("token_revoked")
	equal(t, must(r.read().Parked(1))[0].Edit, true)
	r.revisePanel("20%")
	equal(t, must(r.read().Backlog()), persistence.Backlog{Edits: 1})
}
