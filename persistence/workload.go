package persistence

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// Workload is what is owed, in every process.
type Workload struct {
	Backlog
	Turns     int64     // under way, or waiting to be taken over
	OldestJob time.Time // of those that are due; zero if none is
}

// Workload can be polled. It reads only small tables and partial indexes, so runs that wait cost nothing.
func (s *Store) Workload(ctx context.Context) (load Workload, err error) {
	read := s.Read(ctx)
	if load.Backlog, err = read.Backlog(); err != nil {
		return load, err
	}
	if err := read.db.Raw("SELECT count(*) FROM claims WHERE key LIKE 'turn %'").Scan(&load.Turns).Error; err != nil {
		return load, err
	}
	due := river.NewJobListParams().States(rivertype.JobStateAvailable).OrderBy(river.JobListOrderByScheduledAt, river.SortOrderAsc)
	jobs, err := s.jobs.JobList(ctx, due.First(1))
	if err == nil && len(jobs.Jobs) > 0 {
		load.OldestJob = jobs.Jobs[0].ScheduledAt
	}
	return load, err
}

// Writable commits a few bytes, which a full disk or a read-only standby refuses though it answers [Store.Ping].
func (s *Store) Writable(ctx context.Context) error {
	const touch = "INSERT INTO seen_keys (key, expires_at) VALUES ('probe', ?) ON CONFLICT (key) DO UPDATE SET expires_at = excluded.expires_at"
	done := make(chan error, 1) // a commit cannot be interrupted
	go func() {
		done <- s.Update(ctx, func(tx *Tx) error { return tx.db.Exec(touch, time.Now().UnixNano()).Error })
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
