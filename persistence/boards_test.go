package persistence_test

import (
	"errors"
	"testing"
	"time"

	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/persistence"
)

func TestABoardThatWasReadBeforeIsNeverStale(t *testing.T) {
	r := fresh(t)
	version := func(id board.EntryID, rev int, content string) board.Entry {
		return board.Entry{ID: id, Rev: rev, At: noon, Content: content}
	}
	write := func(tx *persistence.Tx, entries ...board.Entry) (err error) {
		for _, entry := range entries {
			err = errors.Join(err, tx.AddVersion("a", entry))
		}
		return err
	}
	first, second, third := version(1, 1, "first"), version(1, 2, "second"), version(3, 3, "third")
	r.commit(func(tx *persistence.Tx) error { return write(tx, first) })
	before := r.read().Records("a").Board()
	r.commit(func(tx *persistence.Tx) error { return write(tx, second, third) })
	equal(t, r.read().Records("a").Board(), board.Board{second, third})
	equal(t, before, board.Board{first})

	// The same revisions are written twice, and only the second time committed.
	lost, last := version(1, 4, "lost"), version(3, 5, "last")
	is(t, r.Update(t.Context(), func(tx *persistence.Tx) error {
		check(t, write(tx, lost, last))
		equal(t, tx.Records("a").Board(), board.Board{lost, last})
		return errAbandoned
	}), errAbandoned)
	kept := version(1, 4, "kept")
	last.At = noon.Add(time.Millisecond)
	r.commit(func(tx *persistence.Tx) error { return write(tx, kept, last) })
	equal(t, r.read().Records("a").Board(), board.Board{kept, last})
}
