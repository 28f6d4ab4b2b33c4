package persistence

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"gorm.io/gorm"

	"github.com/convene/convene/collab"
)

// ErrPanic is returned for a change that panicked, and was undone.
var ErrPanic = errors.New("panic")

// Tx is a transaction.
type Tx struct {
	Reader
	lanes       map[collab.ThreadID]bool  // already claimed in this transaction
	standings   map[collab.RunID]standing // of the runs that it has locked
	saved       map[collab.RunID]*collab.Run
	afterCommit []func()
}

// AfterCommit has f called once the transaction has committed, if it does. It must not block.
func (tx *Tx) AfterCommit(f func()) { tx.afterCommit = append(tx.afterCommit, f) }

func (tx *Tx) committed() {
	for _, f := range tx.afterCommit {
		f()
	}
}

// Update runs change in one transaction. It may run more than once, and on
// another goroutine, so it must have no effects outside of tx.
func (s *Store) Update(ctx context.Context, change func(tx *Tx) error) error {
	return s.try(ctx, routine, change)
}

// UpdateFirst is [Store.Update] for a click or a command, which a platform wants
// answered within seconds. It goes ahead of runs, and of the messages that start more.
func (s *Store) UpdateFirst(ctx context.Context, change func(tx *Tx) error) error {
	return s.try(ctx, awaited, change)
}

// Record is [Store.Update] for what has already happened, such as a model's
// answer. It tries even if ctx has ended, and until then it waits out a
// database that is down or full.
func (s *Store) Record(ctx context.Context, change func(tx *Tx) error) error {
	return s.insist(ctx, routine, change)
}

// RecordLater is [Store.Record] for what no run is waiting for. It may wait some
// milliseconds for the writer to be free.
func (s *Store) RecordLater(ctx context.Context, change func(tx *Tx) error) error {
	return s.insist(ctx, idle, change)
}

func (s *Store) try(ctx context.Context, u urgency, change func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.transact(u, change)
}

func (s *Store) insist(ctx context.Context, u urgency, change func(*Tx) error) error {
	for pause := firstPause; ; pause = min(2*pause, heartbeat) {
		err := s.transact(u, change)
		if err == nil || outageOf(err) == nil || ctx.Err() != nil {
			return err
		}
		s.outages.Do(func() { s.log.Error("the database cannot be written to, and is being waited for", "error", err) })
		sleep(ctx, pause)
	}
}

func (s *Store) transact(u urgency, change func(*Tx) error) error {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		tx := &Tx{Reader: Reader{store: s}, lanes: map[collab.ThreadID]bool{}, standings: map[collab.RunID]standing{}, saved: map[collab.RunID]*collab.Run{}}
		err := s.commit(u, func(db *gorm.DB) (err error) {
			defer contain(&err)
			tx.db = db
			return change(tx)
		}, tx.committed)
		if attempt == attempts || !isDeadlock(err) {
			return err
		}
	}
}

// commit takes no caller's context, since a commit that is interrupted may or may not hold.
func (b *backend) commit(u urgency, change func(*gorm.DB) error, then func()) error {
	if b.group != nil {
		return b.group.transact(u, change, then)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	err := b.writer.WithContext(ctx).Transaction(change)
	if err == nil {
		then()
	}
	return err
}

// contain, when deferred, turns a panic into an error.
func contain(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("%w: %v\n%s", ErrPanic, p, debug.Stack())
	}
}
