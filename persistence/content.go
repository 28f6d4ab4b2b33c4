package persistence

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"gorm.io/gorm"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
)

// Records is a run's content, as [collab.Records]. Check Err after using it.
type Records struct {
	db   *gorm.DB
	from Reader
	run  collab.RunID
	err  error
}

// Records returns a reader of one run's content.
func (r Reader) Records(run collab.RunID) *Records {
	return &Records{db: r.db, from: r, run: run}
}

// Err reports every read that failed.
func (r *Records) Err() error { return r.err }

func (r *Records) fail(what string, err error) {
	if err != nil {
		r.err = errors.Join(r.err, fmt.Errorf("reading %s of run %s: %w", what, r.run, err))
	}
}

func (r *Records) entries(query *gorm.DB) []board.Entry {
	entries, err := decodeAll[board.Entry](query.Table("board_versions").Where("run_id = ?", r.run))
	r.fail("the board", err)
	return entries
}

// Board implements [collab.Records].
func (r *Records) Board() board.Board { return r.from.store.boards.read(r) }

// BoardAt implements [collab.Records].
func (r *Records) BoardAt(rev int) board.Board {
	const latest = "rev IN (SELECT max(rev) FROM board_versions WHERE run_id = ? AND rev <= ? GROUP BY entry)"
	return r.entries(r.db.Where(latest, r.run, rev).Order("entry"))
}

// Versions returns every version of some entries, oldest first.
func (r *Records) Versions(of board.Board) board.Board {
	ids := make([]board.EntryID, len(of))
	for i, entry := range of {
		ids[i] = entry.ID
	}
	return r.entries(r.db.Where("entry IN ?", ids).Order("rev"))
}

// Plans returns the public versions of a board's plan and report whose words
// differ from their entry's version before, oldest first.
func (r *Records) Plans(b board.Board) (reworded board.Board) {
	last := map[board.EntryID]board.Entry{}
	for _, version := range r.Versions(b.Public(board.Plan)).Public(board.Plan) {
		if before, ok := last[version.ID]; !ok || before.Title != version.Title || before.Content != version.Content {
			reworded = append(reworded, version)
		}
		last[version.ID] = version
	}
	return reworded
}

// Output implements [collab.Records].
func (r *Records) Output(id collab.OutputID) collab.Output {
	if output, ok := r.from.store.outputs.get(r.run, id); ok {
		return output
	}
	output, err := decoded[collab.Output](r.from.row("SELECT body FROM outputs WHERE run_id = ? AND number = ?", r.run, id))
	r.fail("an output", err)
	return output
}

// AddVersion saves a new version of a board entry.
func (tx *Tx) AddVersion(run collab.RunID, entry board.Entry) error {
	body, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	const retire = "UPDATE board_versions SET latest = ? WHERE run_id = ? AND latest = ? AND entry = ?"
	if err := tx.run(retire, false, run, true, entry.ID); err != nil {
		return err
	}
	const insert = "INSERT INTO board_versions (run_id, rev, entry, latest, body) VALUES (?, ?, ?, ?, ?)"
	return tx.run(insert, run, entry.Rev, entry.ID, true, string(body))
}

// AddOutput saves an output.
func (tx *Tx) AddOutput(run collab.RunID, output collab.Output) error {
	body, err := json.Marshal(output)
	if err != nil {
		return err
	}
	if utf8.ValidString(output.Text) && utf8.ValidString(output.Author) { // or else it reads back changed
		tx.AfterCommit(func() { tx.store.outputs.put(run, output) })
	}
	return tx.run("INSERT INTO outputs (run_id, number, body) VALUES (?, ?, ?)", run, output.ID, string(body))
}

// AddAudit appends to a run's audit trail.
func (tx *Tx) AddAudit(run collab.RunID, entry collab.Audited) error {
	body, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	const insert = "INSERT INTO audit_entries (run_id, body, revision) VALUES (?, ?, coalesce((SELECT revision FROM runs WHERE id = ?), 1))"
	return tx.run(insert, run, string(body), run)
}

// Audit returns a run's audit trail, oldest first.
func (r Reader) Audit(run collab.RunID) ([]collab.Audited, error) {
	return decodeAll[collab.Audited](r.db.Table("audit_entries").Where("run_id = ?", run).Order("id"))
}

// AuditBetween returns the part of the trail that a run's changes wrote after
// one revision, up to another.
func (r Reader) AuditBetween(run collab.RunID, after, upTo int) ([]collab.Audited, error) {
	return decodeAll[collab.Audited](r.db.Table("audit_entries").Where("run_id = ? AND revision > ? AND revision <= ?", run, after, upTo).Order("id"))
}

// JournalledTurns lists the turns of a run that have a journal, in order.
func (r Reader) JournalledTurns(run collab.RunID) ([]int, error) {
	var turns []int
	err := r.db.Table("journal_steps").Where("run_id = ? AND step = 0", run).Order("turn").Pluck("turn", &turns).Error
	return turns, err
}

// AddJournalStep appends to a turn's journal. Steps are numbered from zero.
func (tx *Tx) AddJournalStep(run collab.RunID, turn, step int, body json.RawMessage) error {
	return tx.run("INSERT INTO journal_steps (run_id, turn, step, body) VALUES (?, ?, ?, ?)", run, turn, step, string(body))
}

// Journal returns the steps of a turn in order.
func (r Reader) Journal(run collab.RunID, turn int) ([]json.RawMessage, error) {
	return decodeAll[json.RawMessage](r.db.Table("journal_steps").Where("run_id = ? AND turn = ?", run, turn).Order("step"))
}
