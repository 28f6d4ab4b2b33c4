package persistence

import (
	"time"

	"github.com/convene/convene/collab"
)

// Parked is an item of the outbox that was given up.
type Parked struct {
	ID        ItemID
	Thread    collab.ThreadID
	Run       collab.RunID // the thread's latest when the item was queued, if it had one
	Edit      bool         // the message is showing, but out of date
	CreatedAt time.Time
	Reason    string
}

// Parked lists up to limit parked items, oldest first.
func (r Reader) Parked(limit int) ([]Parked, error) {
	const query = `SELECT id, thread_id, posted_at, created_at, parked,
		coalesce((SELECT runs.id FROM runs WHERE runs.thread_id = outbox.thread_id AND started_at <= outbox.created_at
			ORDER BY started_at DESC LIMIT 1), '') AS run
		FROM outbox WHERE parked <> '' ORDER BY id LIMIT ?`
	var rows []struct {
		ID                  ItemID
		ThreadID            collab.ThreadID
		PostedAt, CreatedAt int64
		Parked              string
		Run                 collab.RunID
	}
	err := r.db.Raw(query, limit).Scan(&rows).Error
	parked := make([]Parked, len(rows))
	for i, row := range rows {
		parked[i] = Parked{ID: row.ID, Thread: row.ThreadID, Run: row.Run, Edit: row.PostedAt > 0, CreatedAt: time.Unix(0, row.CreatedAt), Reason: row.Parked}
	}
	return parked, err
}

// Requeue has a parked item sent again. It fails with [ErrNotFound] for any other.
func (tx *Tx) Requeue(id ItemID) error {
	var threads []collab.ThreadID
	err := tx.db.Raw("SELECT thread_id FROM outbox WHERE id = ? AND parked <> ''", id).Scan(&threads).Error
	thread, err := one(threads, err)
	if err != nil {
		return err
	}
	if err := tx.claimLane(thread); err != nil {
		return err
	}
	// It goes to the back, since only the item at the front may be in doubt.
	const again = `INSERT INTO outbox (thread_id, subject, due, posted_at, parked, version, created_at, payload, patch, progress)
		SELECT thread_id, subject, TRUE, posted_at, '', version, ?, payload, patch, progress FROM outbox WHERE id = ? AND parked <> '' RETURNING id`
	var ids []ItemID
	err = tx.db.Raw(again, time.Now().UnixNano(), id).Scan(&ids).Error
	moved, err := one(ids, err)
	if err != nil {
		return err
	}
	if err := tx.db.Exec("UPDATE lines SET item_id = ? WHERE item_id = ?", moved, id).Error; err != nil {
		return err
	}
	return tx.db.Exec("DELETE FROM outbox WHERE id = ?", id).Error
}

// RequeueAll has every parked item sent again, in order, and counts them.
func (tx *Tx) RequeueAll() (int, error) {
	var ids []ItemID
	if err := tx.db.Raw("SELECT id FROM outbox WHERE parked <> '' ORDER BY id").Scan(&ids).Error; err != nil {
		return 0, err
	}
	for _, id := range ids {
		if err := tx.Requeue(id); err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}

// Backlog is what the outbox has yet to send.
type Backlog struct {
	Posts  int
	Edits  int
	Parked int
	Oldest time.Time // when the post that has waited longest was queued; zero if none waits
}

// Backlog sums up the outbox.
func (r Reader) Backlog() (Backlog, error) {
	const query = `SELECT count(*) FILTER (WHERE posted_at = 0), count(*) FILTER (WHERE posted_at > 0),
		(SELECT count(*) FROM outbox WHERE parked <> ''), coalesce(min(created_at) FILTER (WHERE posted_at = 0), 0)
		FROM outbox WHERE due`
	var b Backlog
	var oldest int64
	err := r.db.Raw(query).Row().Scan(&b.Posts, &b.Edits, &b.Parked, &oldest)
	b.Oldest = timeOrZero(oldest)
	return b, err
}
