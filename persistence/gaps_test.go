package persistence_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

func (r *rig) heard(room collab.Room, at time.Time) {
	r.t.Helper()
	r.commit(func(tx *persistence.Tx) error { return tx.Heard(room, at) })
}

func (r *rig) openGap() {
	r.t.Helper()
	r.commit(func(tx *persistence.Tx) error { return tx.OpenGap("slack", "T1") })
}

func (r *rig) takeGap() (gap persistence.Gap, err error) {
	err = r.Update(r.t.Context(), func(tx *persistence.Tx) (err error) {
		gap, err = tx.TakeGap("slack", "T1")
		return err
	})
	return gap, err
}

func (r *rig) closeGap(gap persistence.Gap) error {
	return r.Update(r.t.Context(), func(tx *persistence.Tx) error { return tx.CloseGap(gap) })
}

func (r *rig) missedRooms() []persistence.Missed {
	return must(r.read().MissedRooms(must(r.takeGap())))
}

func TestGapOutlastsLiveMessagesAndCrashes(t *testing.T) {
	r := fresh(t)
	before := time.Now().Add(-48 * time.Hour)
	r.heard(general, before)
	r.heard(general, time.Now().Add(-time.Hour)) // it overtakes the news of the gap
	r.heard(general, time.Now().Add(-time.Hour+time.Minute))
	r.openGap()
	r.heard(general, time.Now())
	r = r.reopen()
	r.openGap()
	equal(t, r.missedRooms(), []persistence.Missed{{Room: general, Since: before.Add(-1)}})

	stale := must(r.takeGap())
	r.openGap()
	is(t, r.read().CheckGap(stale), persistence.ErrGapMoved)
	is(t, r.closeGap(stale), persistence.ErrGapMoved)
	check(t, r.closeGap(must(r.takeGap())))
	equal(t, must(r.read().Gaps("slack")), nil)
	r.openGap()
	equal(t, r.missedRooms()[0].Since.After(before), true)
}

func TestWhatWasHeardLongAgoIsNotReadAgain(t *testing.T) {
	r := fresh(t)
	last := time.Now().AddDate(0, -1, 0)
	r.heard(general, last.Add(-time.Hour))
	r.heard(general, last)
	r.openGap()
	equal(t, r.missedRooms()[0].Since, last.Add(2*persistence.MarkEvery-1))
}

func TestRoomsThatWereNotReachedComeFirst(t *testing.T) {
	r := fresh(t)
	quiet := collab.Room{Platform: "slack", Workspace: "T1", Channel: "quiet"}
	r.heard(quiet, time.Now().Add(-time.Hour))
	r.heard(general, time.Now())
	r.heard(lounge, time.Now())
	r.openGap()
	roomOf := func(m persistence.Missed) collab.Room { return m.Room }
	equal(t, each(r.missedRooms(), roomOf), []collab.Room{general, quiet})
	gap := must(r.takeGap())
	r.commit(func(tx *persistence.Tx) error { return tx.ReadRoom(gap, general) })
	r.openGap()
	equal(t, each(r.missedRooms(), roomOf), []collab.Room{quiet, general})
}

func TestThreadStaysOpenForAsLongAsItsRunWaits(t *testing.T) {
	r := fresh(t)
	r.heard(general, time.Now())
	r.addRun(newRun("a")) // in thread 1
	tomorrow := time.Now().Add(24 * time.Hour)
	r.commit(func(tx *persistence.Tx) error {
		for i, posted := range []time.Time{noon, noon.Add(time.Hour), tomorrow.Add(time.Hour)} {
			thread, err := tx.OpenThread(persistence.Thread{Room: general, Head: strconv.Itoa(i + 1)})
			if err == nil {
				err = tx.NotePost(thread.ID, posted)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	r.openGap()
	room := r.missedRooms()[0]
	first, third := persistence.MissedThread{Missed: room, Head: "1", Active: true}, persistence.MissedThread{Missed: room, Head: "3"}
	equal(t, must(r.read().OpenThreads(room, tomorrow, "")), []persistence.MissedThread{third, first})
	equal(t, must(r.read().OpenThreads(room, tomorrow, "3")), []persistence.MissedThread{first})
	equal(t, must(r.read().OldestOpenThread(general, tomorrow)), "1")
	equal(t, must(r.read().RecentThreads(must(r.takeGap()), 1)), []persistence.MissedThread{third})
}

func TestOneReplicaReadsAGapAndAnotherNoticesItsDeath(t *testing.T) {
	a, b := replicas(t)
	a.heard(general, time.Now())
	for _, r := range []*rig{a, b} {
		check(t, r.BeatIn(t.Context(), time.Hour))
		r.openGap()
	}
	gap := must(a.takeGap())
	is(t, failure(b.takeGap()), persistence.ErrGapMoved)
	equal(t, must(b.read().Gaps("slack")), nil)
	equal(t, must(b.read().ListenerLost("slack")), false)

	check(t, a.BeatIn(t.Context(), -time.Hour))
	equal(t, must(b.read().ListenerLost("slack")), true)
	b.commit(func(tx *persistence.Tx) error { return tx.ForgetLostListeners("slack") })
	equal(t, must(b.read().ListenerLost("slack")), false)
	check(t, failure(b.takeGap()))
	// It was only paused, and learns that it has been away.
	is(t, a.closeGap(gap), persistence.ErrGapMoved)
	equal(t, must(a.read().ListenerLost("slack")), true)
}
