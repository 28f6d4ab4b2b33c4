// Package persistence keeps Convene's state in SQLite or PostgreSQL, and sees
// that the work which a commit calls for is done by exactly one process.
package persistence

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/convene/convene/collab"
)

// ErrNotFound is returned for a run, thread or line that does not exist.
var ErrNotFound = errors.New("not found")

// Store is an open database.
type Store struct {
	*backend
	id   string // this process, as the owner of claims
	log  *slog.Logger
	jobs *river.Client[*sql.Tx]
	crew crew
}

// Open opens a SQLite file or a postgres:// address, and migrates it.
func Open(ctx context.Context, address string, log *slog.Logger) (*Store, error) {
	open := openSQLite
	if strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://") {
		open = openPostgres
	}
	b, err := open(ctx, address)
	if err != nil {
		return nil, err
	}
	s := &Store{backend: b, id: rand.Text(), log: log}
	s.crew.shifts, s.crew.changed = map[string]*shift{}, make(chan struct{})
	if err = s.migrate(ctx); err == nil {
		s.jobs, err = s.newJobClient()
	}
	if err != nil {
		return nil, errors.Join(err, b.close())
	}
	return s, nil
}

// Close closes the database. Call it after [Store.Stop].
func (s *Store) Close() error { return s.close() }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.readers.WithContext(ctx).Exec("SELECT 1").Error
}

// Reader reads the store, inside a transaction or outside of one.
type Reader struct{ db *gorm.DB }

// Read returns a reader that does not wait for writers.
func (s *Store) Read(ctx context.Context) Reader { return Reader{s.readers.WithContext(ctx)} }

// Tx is a transaction.
type Tx struct {
	Reader
	store       *Store
	ctx         context.Context
	lanes       map[collab.ThreadID]bool // already claimed in this transaction
	afterCommit []func()
}

// Update runs change in one transaction. After a deadlock it runs it again, so
// change must have no effects outside of tx.
func (s *Store) Update(ctx context.Context, change func(tx *Tx) error) error {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A commit that is interrupted may or may not hold, so none is.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		tx := &Tx{store: s, ctx: ctx, lanes: map[collab.ThreadID]bool{}}
		err := s.writer.WithContext(ctx).Transaction(func(db *gorm.DB) error {
			tx.db = db
			return change(tx)
		})
		cancel()
		if err == nil {
			for _, f := range tx.afterCommit {
				f()
			}
		}
		if attempt == attempts || !isDeadlock(err) {
			return err
		}
	}
}

// AfterCommit has f called once the transaction has committed, if it does.
func (tx *Tx) AfterCommit(f func()) { tx.afterCommit = append(tx.afterCommit, f) }

// First records a key, and reports whether it was new. The key is remembered
// for a week, far longer than a platform redelivers an event.
func (tx *Tx) First(key string) (bool, error) {
	return tx.remember(key, time.Now().Add(7*24*time.Hour).UnixNano())
}

// FirstEver is [Tx.First] for a key that is never forgotten.
func (tx *Tx) FirstEver(key string) (bool, error) { return tx.remember(key, 1<<63-1) }

func (tx *Tx) remember(key string, until int64) (bool, error) {
	result := tx.db.Exec("INSERT INTO seen_keys (key, expires_at) VALUES (?, ?) ON CONFLICT DO NOTHING", storable(key), until)
	return result.RowsAffected == 1, result.Error
}

// storable makes text fit for a column, since PostgreSQL refuses a NUL or broken UTF-8.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD")
}

func roomKey(room collab.Room) string {
	return room.Platform + "/" + room.Workspace + "/" + room.Channel
}

// decodeAll reads a column of JSON values.
func decodeAll[T any](query *gorm.DB) ([]T, error) {
	var bodies []string
	if err := query.Pluck("body", &bodies).Error; err != nil {
		return nil, err
	}
	values := make([]T, len(bodies))
	for i, body := range bodies {
		if err := json.Unmarshal([]byte(body), &values[i]); err != nil {
			return nil, fmt.Errorf("decoding a stored %T: %w", values[i], err)
		}
	}
	return values, nil
}

// one takes the only row of a query.
func one[T any](rows []T, err error) (row T, _ error) {
	switch {
	case err != nil:
		return row, err
	case len(rows) == 0:
		return row, ErrNotFound
	}
	return rows[0], nil
}
