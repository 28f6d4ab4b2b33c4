package persistence

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/convene/convene/collab"
)

// Every job is brief. Long work runs under a claim, which recovers faster than
// River's rescuer can.
const jobTimeout = 20 * time.Second

// resumeJob gives a dead process's claim a new owner.
type resumeJob struct {
	Format int    `json:"format"`
	Key    string `json:"key"`
}

func (resumeJob) Kind() string { return "resume" }

type remindJob struct {
	Format int           `json:"format"`
	Run    collab.RunID  `json:"run"`
	Gate   collab.GateID `json:"gate"`
}

func (remindJob) Kind() string { return "remind" }

type tidyJob struct{}

func (tidyJob) Kind() string { return "tidy" }

func (s *Store) newJobClient() (*river.Client[*sql.Tx], error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[resumeJob]) error {
		return s.resume(ctx, job.Args.Key)
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[remindJob]) error {
		return s.crew.workers.Remind(ctx, job.Args.Run, job.Args.Gate)
	}))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[tidyJob]) error {
		return s.tidy(ctx, time.Now())
	}))
	tidy := func() (river.JobArgs, *river.InsertOpts) { return tidyJob{}, nil }
	return river.NewClient(s.driver, &river.Config{
		ID:                   s.id,
		Logger:               quiet(s.log),
		Workers:              workers,
		Queues:               map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 16}},
		PollOnly:             !s.shared, // River would ask SQLite for news every 50 ms, and its jobs here are all timed
		FetchCooldown:        time.Millisecond,
		FetchPollInterval:    time.Second,
		JobTimeout:           jobTimeout,
		RescueStuckJobsAfter: 2 * jobTimeout,
		PeriodicJobs:         []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(6*time.Hour), tidy, nil)},
	})
}

// tidy forgets old dedupe keys, and processes that died long ago.
func (s *Store) tidy(ctx context.Context, now time.Time) error {
	return s.RecordLater(ctx, func(tx *Tx) error {
		if err := tx.run("DELETE FROM seen_keys WHERE expires_at < ?", now.UnixNano()); err != nil {
			return err
		}
		return tx.run("DELETE FROM processes WHERE seen_at < ?", now.Add(-24*time.Hour).UnixNano())
	})
}

// resume takes a queued claim, unless another process has.
func (s *Store) resume(ctx context.Context, key string) error {
	return s.Update(ctx, func(tx *Tx) error {
		var bodies []string
		const take = "UPDATE claims SET owner = ?, queued = ? WHERE key = ? AND queued = ? RETURNING work"
		if err := tx.db.Raw(take, s.id, false, key, true).Scan(&bodies).Error; err != nil || len(bodies) == 0 {
			return err
		}
		claim := Claim{Resumed: true}
		tx.AfterCommit(func() { s.start(claim) })
		return json.Unmarshal([]byte(bodies[0]), &claim.Work)
	})
}

// RemindAt has [Workers.Remind] called for a gate, at a time or soon after.
func (tx *Tx) RemindAt(at time.Time, run collab.RunID, gate collab.GateID) error {
	return tx.insertJob(remindJob{Format: workFormat, Run: run, Gate: gate}, at)
}

func (tx *Tx) insertJob(args river.JobArgs, at time.Time) error {
	sqlTx, ok := tx.db.Statement.ConnPool.(*sql.Tx)
	if !ok {
		return errors.New("inserting a job outside a transaction")
	}
	_, err := tx.store.jobs.InsertTx(tx.db.Statement.Context, sqlTx, args, &river.InsertOpts{ScheduledAt: at})
	return err
}

// quiet drops River's routine lines.
func quiet(log *slog.Logger) *slog.Logger { return slog.New(warnings{log.Handler()}) }

type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
