package persistence

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	gormpostgres "gorm.io/driver/postgres"
	gormsqlite "gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"modernc.org/sqlite"
)

// ErrInUse is returned for a SQLite file that another process holds.
var ErrInUse = errors.New("another Convene is using it; stop that one, name another file, or share a PostgreSQL database")

// backend is what differs between the two databases.
type backend struct {
	shared  bool // other processes may be using it: PostgreSQL
	pool    *sql.DB
	writer  *gorm.DB
	readers *gorm.DB
	group   *group   // on SQLite
	pulse   *gorm.DB // for heartbeats, on PostgreSQL
	driver  riverdriver.Driver[*sql.Tx]
	closers []func() error

	statements atomic.Int64
}

func (b *backend) close() error {
	var errs []error
	for _, closer := range slices.Backward(b.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}

// GORM's own log would quote what people wrote, so this one only counts.
func (b *backend) gormConfig() *gorm.Config {
	return &gorm.Config{Logger: counting{logger.Discard, &b.statements}, SkipDefaultTransaction: true}
}

type counting struct {
	logger.Interface
	statements *atomic.Int64
}

func (c counting) Trace(context.Context, time.Time, func() (string, int64), error) {
	c.statements.Add(1)
}

func openSQLite(_ context.Context, path string) (_ *backend, err error) {
	b := &backend{}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("database %s: %w", path, err), b.close())
		}
	}()
	file, err := privateFile(path)
	if err != nil {
		return nil, err
	}
	lock := flock.New(file + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrInUse
	}
	b.closers = append(b.closers, lock.Unlock)

	// SQLite has one writer. Queueing for one connection is fairer than its busy loop.
	if b.writer, b.pool, err = b.connectSQLite(file, 1, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=temp_store(MEMORY)"); err != nil {
		return nil, err
	}
	if b.readers, _, err = b.connectSQLite(file, 4, "_pragma=query_only(1)"); err != nil {
		return nil, err
	}
	b.driver, b.group = riversqlite.New(b.pool), startGroup(b.writer)
	b.closers = append(b.closers, b.group.close)
	return b, nil
}

// privateFile makes the file readable by its owner alone if it is new, and
// returns the one path that every link to it leads to.
func privateFile(path string) (string, error) {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
		file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return "", err
		}
		if err := file.Close(); err != nil {
			return "", err
		}
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (b *backend) connectSQLite(file string, connections int, options string) (*gorm.DB, *sql.DB, error) {
	address := url.URL{Path: filepath.ToSlash(file)}
	connector, err := sqlite.NewConnector("file:" + address.EscapedPath() + "?_pragma=busy_timeout(10000)&_time_format=sqlite&_timezone=UTC&" + options)
	if err != nil {
		return nil, nil, err
	}
	pool := sql.OpenDB(preparing{connector})
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	b.closers = append(b.closers, pool.Close)
	db, err := gorm.Open(gormsqlite.New(gormsqlite.Config{Conn: pool}), b.gormConfig())
	return db, pool, err
}

func openPostgres(ctx context.Context, address string) (*backend, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The parser's own error may quote the password.
		return nil, errors.New("database: not a valid address; write postgres://USER:PASSWORD@HOST:5432/NAME, and percent-encode the password")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	b := &backend{shared: true}
	config.MaxConns = 1
	listener, err := pgxpool.NewWithConfig(ctx, config)
	if err == nil {
		b.closers = append(b.closers, func() error { listener.Close(); return nil })
		b.writer, b.pool, err = b.connectPostgres(config.ConnConfig, 16)
	}
	if err == nil {
		b.pulse, _, err = b.connectPostgres(config.ConnConfig, 1)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("database: check the address and that PostgreSQL is running: %w", err), b.close())
	}
	b.readers, b.driver = b.writer, riverdatabasesql.NewWithPgxListener(b.pool, listener)
	return b, nil
}

func (b *backend) connectPostgres(config *pgx.ConnConfig, connections int) (*gorm.DB, *sql.DB, error) {
	// A process that freezes in a transaction must lose its locks by the time that it loses its claims.
	limitSilence := func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, fmt.Sprintf("SET idle_in_transaction_session_timeout = %d", expiry.Milliseconds()))
		return err
	}
	pool := sql.OpenDB(cleaning{stdlib.GetConnector(*config, stdlib.OptionAfterConnect(limitSilence))})
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	b.closers = append(b.closers, pool.Close)
	db, err := gorm.Open(gormpostgres.New(gormpostgres.Config{Conn: pool}), b.gormConfig())
	return db, pool, err
}

// mayIdle lifts the limit on silence for one transaction.
const mayIdle = "SET LOCAL idle_in_transaction_session_timeout = 0"
