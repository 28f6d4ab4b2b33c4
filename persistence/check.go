package persistence

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Health is the state of a database that Convene can use.
type Health struct {
	New   bool // the first start will set it up
	InUse bool // another process holds the SQLite file, or is at work in PostgreSQL
}

// Check looks at a database without creating, migrating or holding it, so it
// works beside a running server. An error names the fix.
func Check(ctx context.Context, address string) (Health, error) {
	if !strings.Contains(address, "://") {
		return checkSQLite(ctx, address)
	}
	b, err := openPostgres(ctx, address)
	if err != nil {
		return Health{}, err
	}
	health, err := b.checkSchema(ctx)
	if err == nil && !health.New {
		const anyAlive = "SELECT EXISTS (SELECT 1 FROM processes WHERE seen_at >= " + databaseNow + " - $1)"
		err = b.pool.QueryRowContext(ctx, anyAlive, expiry.Nanoseconds()).Scan(&health.InUse)
	}
	return health, errors.Join(err, b.close())
}

func checkSQLite(ctx context.Context, path string) (health Health, err error) {
	const fix = "change that, or set database to another file"
	if err := checkWritable(filepath.Dir(path)); err != nil {
		return health, fmt.Errorf("its folder cannot be written to (%w): %s", err, fix)
	}
	file, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Health{New: true}, nil
	}
	b := &backend{}
	defer func() { err = errors.Join(err, b.close()) }()
	// Closing any handle on the file drops SQLite's locks, so this one closes last.
	handle, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return health, fmt.Errorf("%w: %s", err, fix)
	}
	b.closers = append(b.closers, handle.Close)

	var verdict string
	if b.readers, b.pool, err = b.connectSQLite(file, 1, "_pragma=query_only(1)"); err == nil {
		err = b.pool.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	}
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	if err != nil {
		return health, fmt.Errorf("%w: restore a backup, or set database to another file", err)
	}
	if health, err = b.checkSchema(ctx); err != nil {
		return health, err
	}
	lock := flock.New(file + ".lock")
	b.closers = append(b.closers, lock.Unlock)
	free, err := lock.TryLock()
	health.InUse = !free
	return health, err
}

// checkWritable tries the folder, or the nearest one above it that exists.
func checkWritable(folder string) error {
	probe, err := os.CreateTemp(folder, ".convene-check-")
	if parent := filepath.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		return checkWritable(parent)
	} else if err != nil {
		return errors.Unwrap(err) // without the name that was made up
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// checkSchema only reads.
func (b *backend) checkSchema(ctx context.Context) (Health, error) {
	var used bool
	exists := b.either("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'compatibility')",
		"SELECT EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'compatibility')")
	if err := b.pool.QueryRowContext(ctx, exists).Scan(&used); err != nil || !used {
		return Health{New: err == nil}, err
	}
	var oldest int64
	if err := b.pool.QueryRowContext(ctx, "SELECT oldest FROM compatibility").Scan(&oldest); err != nil {
		return Health{}, fmt.Errorf("%w: give Convene a database of its own, and a user who owns it", err)
	}
	if known := migrations().newest(); oldest > known {
		return Health{}, fmt.Errorf("the database needs schema version %d and this Convene knows only %d; upgrade Convene", oldest, known)
	}
	return Health{}, nil
}
