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
	"sync"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/time/rate"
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

	boards  boardCache
	outputs recentOutputs
	sending sync.Map // threads whose claim is known to be held; see Tx.NextDue
	lease   lease
	outages rate.Sometimes // so that the log is not flooded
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
	s := &Store{backend: b, id: rand.Text(), log: log, outages: rate.Sometimes{Interval: 10 * time.Second}}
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

// Statements counts what this process has asked of the database, besides River's jobs.
func (s *Store) Statements() int64 { return s.statements.Load() }

// Reader reads the store, inside a transaction or outside of one.
type Reader struct {
	db    *gorm.DB
	store *Store
}

// Read returns a reader that does not wait for writers.
func (s *Store) Read(ctx context.Context) Reader {
	// A read of SQLite takes less time than arranging to cancel it.
	if !s.shared && ctx.Err() == nil {
		return Reader{s.readers, s}
	}
	return Reader{s.readers.WithContext(ctx), s}
}

// First records a key, and reports whether it was new. The key is remembered
// for a week, far longer than a platform redelivers an event.
func (tx *Tx) First(key string) (bool, error) {
	return tx.remember(key, time.Now().Add(7*24*time.Hour).UnixNano())
}

// FirstEver is [Tx.First] for a key that is never forgotten.
func (tx *Tx) FirstEver(key string) (bool, error) { return tx.remember(key, 1<<63-1) }

func (tx *Tx) remember(key string, until int64) (bool, error) {
	added, err := tx.exec("INSERT INTO seen_keys (key, expires_at) VALUES (?, ?) ON CONFLICT DO NOTHING", key, until)
	return added == 1, err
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
