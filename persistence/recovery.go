package persistence

import (
	"context"
	"encoding/json"
	"time"
)

const (
	heartbeat = time.Second
	expiry    = 6 * time.Second // of silence, after which a process counts as dead
)

// databaseNow is PostgreSQL's clock, which every replica shares.
const databaseNow = "(extract(epoch FROM clock_timestamp()) * 1e9)::bigint"

// beat says that this process is alive. On SQLite the file lock proves that no other is.
func (s *Store) beat(ctx context.Context) error {
	return s.Update(ctx, func(tx *Tx) error {
		if s.shared {
			return tx.db.Exec("INSERT INTO processes (id, seen_at) VALUES (?, "+databaseNow+") ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at", s.id).Error
		}
		if err := tx.db.Exec("DELETE FROM processes").Error; err != nil {
			return err
		}
		return tx.db.Exec("INSERT INTO processes (id, seen_at) VALUES (?, ?)", s.id, time.Now().UnixNano()).Error
	})
}

// watch keeps this process in step with the others on a shared database.
func (s *Store) watch(ctx context.Context) {
	var reapFrom time.Time
	for sleep(ctx, heartbeat); ctx.Err() == nil; sleep(ctx, heartbeat) {
		err := s.beat(ctx)
		if err != nil {
			// After an outage everyone looks dead, so give them time to show otherwise.
			reapFrom = time.Now().Add(expiry + heartbeat)
		} else if err = s.heedCancellations(ctx); err == nil && time.Now().After(reapFrom) {
			err = s.reap(ctx)
		}
		if err != nil && ctx.Err() == nil {
			s.log.Error("checking on other processes", "error", err)
		}
	}
}

func (s *Store) heedCancellations(ctx context.Context) error {
	var keys []string
	err := s.readers.WithContext(ctx).Table("claims").Where("owner = ? AND cancelled = ?", s.id, true).Pluck("key", &keys).Error
	for _, key := range keys {
		s.crew.interrupt(key)
	}
	return err
}

// reap queues a job for each claim of a dead process, and River shares those
// among the living. The claims are this process's until then, so that they are
// queued again if it dies too.
func (s *Store) reap(ctx context.Context) error {
	return s.Update(ctx, func(tx *Tx) error {
		if s.shared {
			if err := tx.db.Exec("DELETE FROM processes WHERE seen_at < "+databaseNow+" - ?", expiry.Nanoseconds()).Error; err != nil {
				return err
			}
		}
		if only := s.crew.workers.Only; only != nil {
			return tx.adopt(only)
		}
		var keys []string
		const adopt = "UPDATE claims SET owner = ?, queued = ? WHERE owner NOT IN (SELECT id FROM processes) RETURNING key"
		if err := tx.db.Raw(adopt, s.id, true).Scan(&keys).Error; err != nil {
			return err
		}
		for _, key := range keys {
			if err := tx.insertJob(resumeJob{Format: workFormat, Key: key}, time.Time{}); err != nil {
				return err
			}
		}
		return nil
	})
}

// adopt takes some of the dead processes' claims for this one, with no queue between.
func (tx *Tx) adopt(wanted func(Work) bool) error {
	var rows []claimRow
	if err := tx.locking().Where("owner NOT IN (SELECT id FROM processes)").Find(&rows).Error; err != nil {
		return err
	}
	for _, row := range rows {
		claim := Claim{Resumed: true}
		if err := json.Unmarshal([]byte(row.Work), &claim.Work); err != nil {
			return err
		}
		if !wanted(claim.Work) {
			continue
		}
		if err := tx.db.Exec("UPDATE claims SET owner = ?, queued = ? WHERE key = ?", tx.store.id, false, row.Key).Error; err != nil {
			return err
		}
		tx.AfterCommit(func() { tx.store.start(claim) })
	}
	return nil
}
