package persistence

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/convene/convene/collab"
)

// ItemID numbers the items of the outbox. Within a thread it is their order.
type ItemID int64

// Item is a message in a thread's outbox. Its JSON belongs to the sender.
type Item struct {
	ID        ItemID
	Thread    collab.ThreadID
	Subject   string // names a message that will be revised; empty for others
	Version   int    // rises with each revision
	CreatedAt time.Time
	PostedAt  time.Time // by the platform's clock; zero until all of it is posted

	Payload  json.RawMessage
	Patch    json.RawMessage // the latest revision, if any
	Progress json.RawMessage // what has been posted so far
}

func timeOrZero(nanoseconds int64) time.Time {
	if nanoseconds == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanoseconds)
}

// Enqueue adds a message to a thread's outbox.
func (tx *Tx) Enqueue(thread collab.ThreadID, subject string, payload json.RawMessage) (ItemID, error) {
	if err := tx.claimLane(thread); err != nil {
		return 0, err
	}
	const insert = `INSERT INTO outbox (thread_id, subject, due, posted_at, parked, version, created_at, payload, patch, progress)
		VALUES (?, ?, TRUE, 0, '', 0, ?, ?, '', '')`
	id, err := tx.insert(insert, string(thread), subject, time.Now().UnixNano(), string(payload))
	return ItemID(id), err
}

// Revise marks the messages with a subject as out of date. Revisions that come
// faster than they can be sent collapse into the last. An edit that was parked
// is tried again, while a post stays parked.
func (tx *Tx) Revise(thread collab.ThreadID, subject string, patch json.RawMessage) error {
	if err := tx.claimLane(thread); err != nil {
		return err
	}
	const revise = `UPDATE outbox SET version = version + 1, patch = ?, due = (parked = '' OR posted_at > 0),
		parked = CASE WHEN posted_at > 0 THEN '' ELSE parked END WHERE subject = ? AND subject <> ''`
	return tx.run(revise, string(patch), subject)
}

// Due returns what a thread has to send: every posted message that has been
// revised, and the next new one, oldest first.
func (r Reader) Due(thread collab.ThreadID) ([]Item, error) {
	const (
		selectDue = "SELECT id, subject, version, created_at, posted_at, payload, patch, progress FROM outbox WHERE due AND thread_id = ?"
		due       = selectDue + " AND posted_at > 0 UNION ALL SELECT * FROM (" + selectDue + " AND posted_at = 0 ORDER BY id LIMIT 1) AS next"
	)
	items, err := rows(r, func(row scanner) (Item, error) {
		item := Item{Thread: thread}
		var created, posted int64
		err := row.Scan(&item.ID, &item.Subject, &item.Version, &created, &posted, (*[]byte)(&item.Payload), (*[]byte)(&item.Patch), (*[]byte)(&item.Progress))
		item.CreatedAt, item.PostedAt = time.Unix(0, created), timeOrZero(posted)
		return item, err
	}, due, string(thread), string(thread))
	slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.ID, b.ID) })
	return items, err
}

// NextDue saves a sender's progress under its claim, and returns what is due
// after that. If nothing is, it releases the claim.
func (tx *Tx) NextDue(claim Claim, save func(*Tx) error) ([]Item, error) {
	s := tx.store
	// On SQLite no other process can have taken over, nor any writer be halfway.
	if s.shared {
		if err := tx.Hold(claim); err != nil {
			return nil, err
		}
	}
	if err := save(tx); err != nil {
		return nil, err
	}
	items, err := tx.Due(claim.Thread)
	if err != nil {
		return nil, err
	}
	if len(items) > 0 {
		if !s.shared {
			// Until it is released, those who add to the outbox need not claim it.
			tx.AfterCommit(func() { s.sending.Store(claim.Thread, true) })
		}
		return items, nil
	}
	if err := tx.ReleaseLane(claim); s.shared || !errors.Is(err, ErrClaimLost) {
		return nil, err
	}
	return nil, nil // the claim was erased with its thread, and what was saved must stand
}

// ReleaseLane is [Tx.Release] for a sender.
func (tx *Tx) ReleaseLane(claim Claim) error {
	tx.store.sending.Delete(claim.Thread) // at once, since the next change may share this commit
	return tx.Release(claim)
}

// ResumeSending takes up what was left unsent while a platform was switched off.
func (tx *Tx) ResumeSending(platform string) error {
	var threads []collab.ThreadID
	err := tx.db.Raw("SELECT DISTINCT thread_id FROM outbox WHERE due AND thread_id LIKE ?", platform+"/%").Scan(&threads).Error
	for _, thread := range threads {
		if err := tx.claimLane(thread); err != nil {
			return err
		}
	}
	return err
}

// PostedAt says when the message with a subject was posted, by the platform's
// clock. It is zero if it has not been.
func (r Reader) PostedAt(subject string) (time.Time, error) {
	var at int64
	err := r.row("SELECT coalesce(max(posted_at), 0) FROM outbox WHERE subject = ? AND subject <> ''", subject).Scan(&at)
	return timeOrZero(at), err
}

// LastPost says when a thread's latest message was posted, as [Tx.NotePost] recorded it.
func (r Reader) LastPost(thread collab.ThreadID) (time.Time, error) {
	var at int64
	err := r.row("SELECT coalesce(max(at), 0) FROM last_posts WHERE thread_id = ?", thread).Scan(&at)
	return timeOrZero(at), err
}

// NotePost records that a message was posted, by the platform's clock.
func (tx *Tx) NotePost(thread collab.ThreadID, at time.Time) error {
	const upsert = `INSERT INTO last_posts (thread_id, at) VALUES (?, ?)
		ON CONFLICT (thread_id) DO UPDATE SET at = excluded.at WHERE excluded.at > last_posts.at`
	return tx.run(upsert, thread, at.UnixNano())
}

// SaveProgress records how much of an item is showing. It stays due.
func (tx *Tx) SaveProgress(item Item) error {
	var posted int64
	if !item.PostedAt.IsZero() {
		posted = item.PostedAt.UnixNano()
	}
	return tx.run("UPDATE outbox SET progress = ?, posted_at = ? WHERE id = ?", string(item.Progress), posted, item.ID)
}

// Sent records that an item is showing. It stays due if it was revised meanwhile.
func (tx *Tx) Sent(item Item) error {
	if item.Subject == "" {
		return tx.run("DELETE FROM outbox WHERE id = ?", item.ID)
	}
	const sent = "UPDATE outbox SET progress = ?, posted_at = ?, due = (version > ?) WHERE id = ?"
	return tx.run(sent, string(item.Progress), item.PostedAt.UnixNano(), item.Version, item.ID)
}

// Park sets aside an item that cannot be sent, so that it blocks no other.
func (tx *Tx) Park(item Item, reason string) error {
	const park = "UPDATE outbox SET due = FALSE, parked = ?, progress = ? WHERE id = ?"
	return tx.run(park, storable(cmp.Or(reason, "no reason was given")), string(item.Progress), item.ID)
}

// heedNudges wakes this process's senders whose outboxes another has added to.
func (s *Store) heedNudges(ctx context.Context) error {
	// Skipping a locked row avoids a deadlock, and delays it by one heartbeat.
	const take = `UPDATE claims SET nudged = FALSE WHERE key IN
		(SELECT key FROM claims WHERE owner = ? AND nudged AND NOT queued AND key LIKE 'send %' FOR UPDATE SKIP LOCKED) RETURNING key`
	var keys []string
	err := s.writer.WithContext(ctx).Raw(take, s.id).Scan(&keys).Error
	for _, key := range keys {
		s.start(Claim{Work: Work{Thread: collab.ThreadID(strings.TrimPrefix(key, "send "))}, Resumed: true})
	}
	return err
}
