package persistence_test

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/persistence"
)

// spend is a read, a change and a write, which is lost unless the lock holds.
func spend(tx *persistence.Tx, id collab.RunID) error {
	run, err := tx.LockRun(id)
	if err != nil {
		return err
	}
	run.Tokens++
	return tx.SaveRun(run)
}

func TestRollbackLeavesNothing(t *testing.T) {
	r := fresh(t)
	run := newRun("a")
	r.rollBack(func(tx *persistence.Tx) error {
		return errors.Join(
			failure(tx.First("event")), tx.AddRun(run), tx.AddAudit("a", collab.Audited{What: "start"}),
			failure(tx.Enqueue(run.Thread, "", json.RawMessage(`1`))), tx.StartTurn(run, firstTurn),
		)
	})
	is(t, failure(r.read().Run("a")), persistence.ErrNotFound)
	equal(t, must(r.read().Audit("a")), nil)
	equal(t, must(r.read().Due(run.Thread)), nil)
	equal(t, r.pending(), 0)
	equal(t, r.first("event"), true)
}

func TestOnlyTheTransactionSeesItsChangesBeforeTheCommit(t *testing.T) {
	r := fresh(t)
	r.addRun(newRun("a"))
	r.commit(func(tx *persistence.Tx) error {
		err := spend(tx, "a")
		equal(t, must(tx.Run("a")).Tokens, 1)
		equal(t, must(r.read().Run("a")).Tokens, 0)
		return err
	})
	equal(t, must(r.read().Run("a")).Tokens, 1)
}

func TestCancellationStopsAnUpdateOnlyBeforeItBegins(t *testing.T) {
	r := fresh(t)
	r.addRun(newRun("a"))
	ctx, cancel := context.WithCancel(t.Context())
	change := func(tx *persistence.Tx) error {
		cancel()
		return spend(tx, "a")
	}
	check(t, r.Update(ctx, change))
	is(t, r.Update(ctx, change), context.Canceled)
	equal(t, must(r.read().Run("a")).Tokens, 1)
}

func TestConcurrentUpdatesOfOneRunAllCount(t *testing.T) {
	r := fresh(t)
	r.addRun(newRun("a"))
	together(t, 40, func(int) error {
		return r.Update(t.Context(), func(tx *persistence.Tx) error { return spend(tx, "a") })
	})
	equal(t, must(r.read().Run("a")).Tokens, 40)
}

func TestKeyIsFirstOnlyOnce(t *testing.T) {
	r := fresh(t)
	for name, first := range map[string]func(*persistence.Tx, string) (bool, error){
		"for a week": (*persistence.Tx).First, "for ever": (*persistence.Tx).FirstEver,
	} {
		var firsts atomic.Int32
		together(t, 10, func(int) error {
			return r.Update(t.Context(), func(tx *persistence.Tx) error {
				isNew, err := first(tx, name)
				if isNew {
					firsts.Add(1)
				}
				return err
			})
		})
		equal(t, firsts.Load(), 1)
	}
}

// PostgreSQL refuses both a NUL and broken UTF-8, and a model can write either.
func TestAnyTextCanBeKept(t *testing.T) {
	r := fresh(t)
	const written, kept = "a\x00b\xffc '?' $1 热泵🔥", "a\x00b\uFFFDc '?' $1 热泵🔥"
	run := newRun("a")
	run.Title = written
	thread := r.openThread(persistence.Thread{Room: general, Head: "1", Name: written})
	item := r.enqueue(thread.ID, "", written)
	r.commit(func(tx *persistence.Tx) error {
		return errors.Join(
			tx.AddRun(run),
			tx.AddOutput("a", collab.Output{ID: 1, Text: written}),
			tx.AddVersion("a", board.Entry{ID: 1, Rev: 1, Key: written}),
			tx.AddAudit("a", collab.Audited{Detail: written}),
			tx.AddLine(thread, persistence.Line{Message: "1", At: noon, Text: written}),
			tx.AddJournalStep("a", 1, 0, json.RawMessage("\"a\\u0000b\xffc '?' $1 热泵🔥\"")),
		)
	})

	read := r.read()
	for place, got := range map[string]string{
		"run":     must(read.Run("a")).Title,
		"output":  read.Records("a").Output(1).Text,
		"board":   read.Records("a").Board()[0].Key,
		"audit":   must(read.Audit("a"))[0].Detail,
		"thread":  must(read.Thread(thread.ID)).Name,
		"line":    must(read.Lines(thread.ID))[0].Text,
		"journal": unquote(must(read.Journal("a", 1))[0]),
		"outbox":  r.due(thread.ID)[0],
	} {
		if got != kept {
			t.Errorf("%s: got %q, want %q", place, got, kept)
		}
	}

	r.commit(func(tx *persistence.Tx) error { return tx.Park(persistence.Item{ID: item}, written) })
	equal(t, []bool{r.first(written), r.first(written)}, []bool{true, false})
	is(t, failure(read.Run(written)), persistence.ErrNotFound)
}
