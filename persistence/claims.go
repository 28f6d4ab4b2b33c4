package persistence

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/convene/convene/collab"
)

// ErrClaimLost means that another process has taken over a piece of work.
var ErrClaimLost = errors.New("another process has taken over")

// workFormat is the version of the JSON in claims and jobs.
const workFormat = 1

// Work is a turn to take or, if Run is empty, a thread's outbox to send.
type Work struct {
	Format int             `json:"format"`
	Thread collab.ThreadID `json:"thread"`
	Run    collab.RunID    `json:"run,omitempty"`
	Turn   collab.TurnRef  `json:"turn,omitzero"`
}

func (w Work) key() string {
	if w.Run == "" {
		return "send " + string(w.Thread)
	}
	return fmt.Sprintf("turn %s %d %d", w.Run, w.Turn.ID, w.Turn.Attempt)
}

// Claim is work that this process owns until it calls [Tx.Release]. The commit
// that calls for work also claims it, so the work starts at once, and is found
// again if the process dies.
type Claim struct {
	Work
	Resumed bool            // some of it may have been done already
	Note    json.RawMessage // from [Tx.Annotate]
	Wake    <-chan struct{} // signals that there is more to do

	since time.Time   // from when it is known to be this process's
	run   *collab.Run // as the commit that called for the turn left it, if that is to hand
}

// RunOf reads the run whose turn is claimed.
func (r Reader) RunOf(claim Claim) (*collab.Run, error) {
	if claim.run != nil {
		return claim.run, nil
	}
	return r.Run(claim.Run)
}

type claimRow struct {
	Key       string `gorm:"primaryKey"`
	Owner     string
	Queued    bool
	Cancelled bool
	Work      string
	Note      string
}

func (claimRow) TableName() string { return "claims" }

// StartTurn has a turn taken once the transaction commits.
func (tx *Tx) StartTurn(run *collab.Run, turn collab.TurnRef) error {
	return tx.claim(Work{Thread: run.Thread, Run: run.ID, Turn: turn})
}

// CancelTurn interrupts a turn, in whichever process is taking it.
func (tx *Tx) CancelTurn(run collab.RunID, turn collab.TurnRef) error {
	key := Work{Run: run, Turn: turn}.key()
	tx.AfterCommit(func() { tx.store.crew.interrupt(key) })
	return tx.run("UPDATE claims SET cancelled = ? WHERE key = ?", true, key)
}

func (tx *Tx) claimLane(thread collab.ThreadID) error {
	if tx.lanes[thread] {
		return nil
	}
	tx.lanes[thread] = true
	if _, held := tx.store.sending.Load(thread); held {
		tx.AfterCommit(func() { tx.store.start(Claim{Work: Work{Thread: thread}, since: time.Now()}) })
		return nil
	}
	return tx.claim(Work{Thread: thread})
}

// claim leaves work that already has an owner with it. Either way it locks the
// row, so the owner cannot release it without seeing what this transaction adds.
func (tx *Tx) claim(work Work) error {
	work.Format = workFormat
	body, err := json.Marshal(work)
	if err != nil {
		return err
	}
	mine, fresh, err := tx.stake(work.key(), string(body))
	if mine {
		// One that was ours already, with nobody working on it, has just been taken over.
		claim := Claim{Work: work, Resumed: !fresh, since: time.Now()}
		tx.AfterCommit(func() {
			// Only on SQLite does a later commit's interruption always come after this.
			if !tx.store.shared {
				claim.run = tx.saved[work.Run]
				delete(tx.saved, work.Run) // so that no two turns share it
			}
			tx.store.start(claim)
		})
	}
	return err
}

func (tx *Tx) stake(key, work string) (mine, fresh bool, err error) {
	const insert = "INSERT INTO claims (key, owner, queued, cancelled, work, note) VALUES (?, ?, FALSE, FALSE, ?, '') ON CONFLICT (key) DO "
	if added, err := tx.exec(insert+"NOTHING", key, tx.store.id, work); added == 1 || err != nil {
		return added == 1, true, err
	}
	// It may have been released since.
	const upsert = insert + "UPDATE SET nudged = (claims.owner <> excluded.owner) RETURNING owner = ? AND NOT queued"
	err = tx.row(upsert, key, tx.store.id, work, tx.store.id).Scan(&mine)
	return mine, false, err
}

// ours picks a claim by its key and owner. A queued one is only in their keeping.
const ours = "key = ? AND owner = ? AND NOT queued"

// noteOf fails with [ErrClaimLost] unless this process owns the work.
func (r Reader) noteOf(work Work, lock string) (note []byte, err error) {
	err = r.row("SELECT note FROM claims WHERE "+ours+lock, work.key(), r.store.id).Scan(&note)
	if errors.Is(err, ErrNotFound) {
		err = ErrClaimLost
	}
	return note, err
}

// Hold fails with [ErrClaimLost] unless this process still owns the work, and
// keeps it from being taken over before the commit.
func (tx *Tx) Hold(claim Claim) error {
	_, err := tx.noteOf(claim.Work, forUpdate)
	return err
}

// Annotate keeps a note with a claim, for whoever resumes it.
func (tx *Tx) Annotate(claim Claim, note json.RawMessage) error {
	return owned(tx.exec("UPDATE claims SET note = ? WHERE "+ours, string(note), claim.key(), tx.store.id))
}

// Release ends a piece of work. It fails as [Tx.Hold] does.
func (tx *Tx) Release(claim Claim) error {
	return owned(tx.exec("DELETE FROM claims WHERE "+ours, claim.key(), tx.store.id))
}

func owned(changed int64, err error) error {
	if err == nil && changed == 0 {
		return ErrClaimLost
	}
	return err
}
