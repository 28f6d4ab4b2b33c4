package persistence_test

import (
	"errors"
	"testing"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

func (r *rig) openThread(wanted persistence.Thread) (thread persistence.Thread) {
	r.t.Helper()
	r.commit(func(tx *persistence.Tx) (err error) {
		thread, err = tx.OpenThread(wanted)
		return err
	})
	return thread
}

// say has a person write some minutes after noon. The text is the message's id too.
func (r *rig) say(thread persistence.Thread, who collab.UserID, minutes time.Duration, text string) {
	r.t.Helper()
	line := persistence.Line{Message: text, Speaker: persistence.ByPerson, User: who, At: noon.Add(minutes * time.Minute), Text: text}
	r.commit(func(tx *persistence.Tx) error { return tx.AddLine(thread, line) })
}

func (r *rig) answer(thread persistence.Thread, item persistence.ItemID, agent, text string) {
	r.t.Helper()
	run := &collab.Run{Room: thread.Room, Thread: thread.ID}
	r.commit(func(tx *persistence.Tx) error { return tx.AddAnswer(run, item, agent, text) })
}

func (r *rig) texts(thread persistence.Thread) []string {
	return each(must(r.read().Lines(thread.ID)), func(line persistence.Line) string { return line.Text })
}

func TestThreadIsKnownByItsRoomAndHead(t *testing.T) {
	r := fresh(t)
	thread := r.openThread(persistence.Thread{Room: general, Head: "1", Name: "First"})
	top := r.openThread(persistence.Thread{Room: general, Direct: true})
	equal(t, r.openThread(persistence.Thread{Room: general, Head: "1", Name: "Second"}), thread)
	equal(t, must(r.read().Thread(thread.ID)), thread)
	equal(t, must(r.read().ThreadAt(general, "")), top)
	is(t, failure(r.read().ThreadAt(lounge, "1")), persistence.ErrNotFound)
}

func TestHeadlessThreadTakesItsFirstHead(t *testing.T) {
	r := fresh(t)
	thread := r.openThread(persistence.Thread{Room: general, Headless: true})
	other := r.openThread(persistence.Thread{Room: general, Headless: true})
	is(t, failure(r.read().ThreadAt(general, "")), persistence.ErrNotFound)

	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.SetHead(thread.ID, "1"), tx.SetHead(thread.ID, "2"))
	})
	thread.Head, thread.Headless = "1", false
	equal(t, r.openThread(persistence.Thread{Room: general, Head: "1"}), thread)
	equal(t, must(r.read().Thread(other.ID)), other)
}

func TestThreadOpenedAndChangedByManyAtOnce(t *testing.T) {
	r := fresh(t)
	together(t, 20, func(int) error {
		return r.Update(t.Context(), func(tx *persistence.Tx) error {
			thread, err := tx.OpenThread(persistence.Thread{Room: general, Head: "1"})
			if err != nil {
				return err
			}
			return tx.ChangeThread(thread.ID, func(thread *persistence.Thread) { thread.Summary.Lines++ })
		})
	})
	equal(t, must(r.read().ThreadAt(general, "1")).Summary.Lines, 20)
}

func TestLinesAreInThePlatformsOrderAndKeptOnce(t *testing.T) {
	r := fresh(t)
	thread := r.openThread(persistence.Thread{Room: general, Head: "1"})
	r.say(thread, "alice", 2, "second")
	r.say(thread, "alice", 1, "first")
	r.say(thread, "alice", 2, "second")
	r.answer(thread, 1, "Writer", "answer")
	r.answer(thread, 2, "Editor", "comment")
	r.say(thread, "alice", 3, "third")
	r.say(r.openThread(persistence.Thread{Room: general, Head: "2"}), "bob", 1, "elsewhere")
	equal(t, r.texts(thread), []string{"first", "second", "answer", "comment", "third"})
}

func TestLinesAreEditedAndDeletedWithinTheirRoom(t *testing.T) {
	r := fresh(t)
	here, there := r.openThread(persistence.Thread{Room: general}), r.openThread(persistence.Thread{Room: lounge})
	for _, thread := range []persistence.Thread{here, there} {
		r.say(thread, "alice", 1, "typo")
		r.say(thread, "alice", 2, "regret")
	}
	want := must(r.read().Line(general, "typo"))
	want.Text, want.Files = "mended", []persistence.Attachment{{Name: "notes.txt"}}
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.EditLine(general, want), tx.DeleteLine(general, "regret"))
	})
	equal(t, must(r.read().Lines(here.ID)), []persistence.Line{want})
	equal(t, r.texts(there), []string{"typo", "regret"})
}

func TestAnswerIsFoundOnceItIsPosted(t *testing.T) {
	r := fresh(t)
	thread := r.openThread(persistence.Thread{Room: general, Head: "1"})
	r.answer(thread, 7, "Writer", "A draft.")
	is(t, failure(r.read().Line(general, "posted")), persistence.ErrNotFound)

	r.commit(func(tx *persistence.Tx) error { return tx.LinkAnswer(7, "posted") })
	line := must(r.read().Line(general, "posted"))
	equal(t, []string{string(line.Speaker), string(line.User), line.Text}, []string{"agent", "Writer", "A draft."})
}

func TestOthersAreAnyoneButOnePersonOneAgentAndApps(t *testing.T) {
	r := fresh(t)
	thread := r.openThread(persistence.Thread{Room: general, Head: "1"})
	r.say(thread, "alice", 1, "question")
	r.answer(thread, 1, "Writer", "answer")
	alert := persistence.Line{Message: "alert", Speaker: persistence.ByApp, User: "monitor", At: noon}
	r.commit(func(tx *persistence.Tx) error { return tx.AddLine(thread, alert) })

	equal(t, must(r.read().OthersSpoke(thread.ID, "alice", "Writer")), false)
	equal(t, must(r.read().OthersSpoke(thread.ID, "bob", "Writer")), true)
	equal(t, must(r.read().OthersSpoke(thread.ID, "alice", "Editor")), true)
}
