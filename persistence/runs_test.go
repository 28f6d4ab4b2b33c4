package persistence_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/project"
	"github.com/convene/convene/collab/reply"
	"github.com/convene/convene/persistence"
)

func (r *rig) runIDs(query persistence.RunQuery) string {
	return strings.Join(each(must(r.read().Runs(query)), func(run *collab.Run) string { return string(run.ID) }), " ")
}

func TestRunIsSavedWithItsFlow(t *testing.T) {
	r := fresh(t)
	run := newRun("a")
	run.Gates = []collab.Gate{{ID: 2, Purpose: project.PhaseGate, Choices: []collab.Choice{collab.Approve}}}
	equal(t, must(r.read().Run(r.addRun(run).ID)), run)
	other := r.addRun(newRun("b"))

	run.Gates, run.Status, run.Flow = nil, collab.Done, &project.Project{Phase: project.Delivery}
	r.commit(func(tx *persistence.Tx) error { return tx.SaveRun(run) })
	equal(t, must(r.read().Run("a")), run)
	equal(t, must(r.read().Run("b")), other)
	equal(t, r.runIDs(persistence.RunQuery{Active: true}), "b")
	equal(t, r.runIDs(persistence.RunQuery{Waiting: true}), "")
}

func TestMissingRunIsNotFound(t *testing.T) {
	r := fresh(t)
	is(t, failure(r.read().Run("a")), persistence.ErrNotFound)
	is(t, r.Update(t.Context(), func(tx *persistence.Tx) error { return failure(tx.LockRun("a")) }), persistence.ErrNotFound)
}

func TestRunIsNotReplacedByANamesake(t *testing.T) {
	r := fresh(t)
	run, namesake := r.addRun(newRun("a")), newRun("a")
	namesake.Title = "Another"
	if r.Update(t.Context(), func(tx *persistence.Tx) error { return tx.AddRun(namesake) }) == nil {
		t.Error("two runs have one id")
	}
	equal(t, must(r.read().Run("a")), run)
}

func TestRunFromANewerProgramIsNotMisread(t *testing.T) {
	r := fresh(t)
	for id, change := range map[collab.RunID]string{"a": "format = 999", "b": "kind = 'auction'"} {
		r.addRun(newRun(id))
		check(t, r.Exec("UPDATE runs SET "+change+" WHERE id = ?", id))
		if _, err := r.read().Run(id); err == nil || !strings.Contains(err.Error(), "newer Convene") {
			t.Errorf("with %s: got %v", change, err)
		}
	}
}

func TestRunsAreListedNewestFirst(t *testing.T) {
	r := fresh(t)
	ended, waiting, answer, away := newRun("ended"), newRun("waiting"), newRun("answer"), newRun("away")
	ended.Status = collab.Stopped
	waiting.Gates = []collab.Gate{{ID: 1}}
	answer.Flow, answer.Thread = &reply.Reply{}, "slack/T1/general/2"
	away.Room, away.Thread = lounge, "discord/G1/lounge/1"
	for i, run := range []*collab.Run{ended, waiting, answer, away} {
		run.StartedAt = noon.Add(time.Duration(i))
		r.addRun(run)
	}
	for _, c := range []struct {
		query persistence.RunQuery
		want  string
	}{
		{persistence.RunQuery{}, "away answer waiting ended"},
		{persistence.RunQuery{Limit: 2}, "away answer"},
		{persistence.RunQuery{Platform: "discord"}, "away"},
		{persistence.RunQuery{Room: general}, "answer waiting ended"},
		{persistence.RunQuery{Thread: ended.Thread}, "waiting ended"},
		{persistence.RunQuery{Kind: reply.Kind}, "answer"},
		{persistence.RunQuery{Listed: true}, "away waiting ended"},
		{persistence.RunQuery{Active: true}, "away answer waiting"},
		{persistence.RunQuery{Waiting: true}, "waiting"},
		{persistence.RunQuery{Room: general, Listed: true, Active: true}, "waiting"},
	} {
		if got := r.runIDs(c.query); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.query, got, c.want)
		}
	}
}

func TestWaitsAreReplacedRunByRun(t *testing.T) {
	r := fresh(t)
	r.addRun(newRun("a"))
	r.addRun(newRun("b"))
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(tx.SetWaits("a", []collab.UserID{"alice", "bob", "alice"}), tx.SetWaits("b", []collab.UserID{"alice"}))
	})
	equal(t, r.runIDs(persistence.RunQuery{WaitsFor: "alice"}), "b a")
	equal(t, r.runIDs(persistence.RunQuery{WaitsFor: "bob"}), "a")

	r.commit(func(tx *persistence.Tx) error { return tx.SetWaits("a", nil) })
	equal(t, r.runIDs(persistence.RunQuery{WaitsFor: "alice"}), "b")
	equal(t, r.runIDs(persistence.RunQuery{WaitsFor: "bob"}), "")
}

// A list that sorted or scanned a room's runs would slow down as they pile up.
func TestChatsListsReadOnlyWhatTheyShow(t *testing.T) {
	r := open(t, filepath.Join(t.TempDir(), "convene.db"))
	for _, c := range []struct {
		query persistence.RunQuery
		index string
	}{
		{persistence.RunQuery{Room: general, Listed: true}, "runs_in_channel (channel=?)"},
		{persistence.RunQuery{Room: general, Kind: project.Kind}, "runs_of_kind (channel=? AND kind=?)"},
		{persistence.RunQuery{Room: general, Active: true}, "runs_active (channel=?)"},
		{persistence.RunQuery{Room: general, Waiting: true}, "runs_active (channel=?)"},
		{persistence.RunQuery{Thread: "t", Active: true}, "runs_in_thread (thread_id=?)"},
		{persistence.RunQuery{Thread: "t", Kind: project.Kind}, "runs_in_thread (thread_id=?)"},
	} {
		c.query.Limit = 10
		equal(t, must(r.Plan(c.query)), []string{"SEARCH runs USING INDEX " + c.index})
	}
}
