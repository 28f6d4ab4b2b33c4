package persistence_test

import (
	"testing"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/reply"
	"github.com/convene/convene/persistence"
)

func TestKeysThatPostgreSQLWouldRefuseAreStoredAndFound(t *testing.T) {
	const bad = "a\x00b\xff"
	r := fresh(t)
	room := collab.Room{Platform: "web", Workspace: bad, Channel: bad}
	owner := collab.Actor{Person: collab.Person{ID: bad}}
	r.commit(func(tx *persistence.Tx) error {
		thread, err := tx.OpenThread(persistence.Thread{Room: room, Head: bad, Direct: true})
		check(t, err)
		check(t, tx.AddLine(thread, persistence.Line{Message: bad, Text: bad}))
		check(t, tx.AddWorkspace("web", bad))
		check(t, tx.SetWaits("r1", []collab.UserID{bad}))
		return tx.AddRun(&collab.Run{ID: "r1", Room: room, Thread: thread.ID, Owner: owner, Title: bad, Status: collab.Active, Flow: &reply.Reply{}})
	})

	_, err := r.read().ThreadAt(room, bad)
	check(t, err)
	_, err = r.read().Line(room, bad)
	check(t, err)
	runs, err := r.read().Runs(persistence.RunQuery{Room: room, WaitsFor: bad, Channels: []string{"web:" + bad}})
	if check(t, err); len(runs) != 1 {
		t.Errorf("found %d runs", len(runs))
	}
	if working, err := r.read().Working(bad); err != nil || working != 1 {
		t.Errorf("%d working, %v", working, err)
	}
}
