package persistence

import (
	"compress/gzip"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

// backupFormat is the version of a backup's layout, as opposed to its tables'.
const backupFormat = 1

// record is one line of a backup, which is JSON Lines in gzip: a header, each
// table followed by its rows, the jobs, and an end. One field is set.
type record struct {
	Header *backupHeader     `json:"convene_backup,omitempty"`
	Table  *savedTable       `json:"table,omitempty"`
	Row    []json.RawMessage `json:"row,omitempty"`
	Job    *savedJob         `json:"job,omitempty"`
	End    bool              `json:"end,omitempty"`
}

type backupHeader struct {
	Format  int       `json:"format"`
	Schema  int64     `json:"schema"`
	TakenAt time.Time `json:"taken_at"`
}

type savedTable struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Serial  int64    `json:"serial,omitempty"` // the last number that was given to a row, which may be gone
}

// savedJob is a job that is yet to run, free of River's tables, which differ between the databases.
type savedJob struct {
	Kind  string          `json:"kind"`
	Queue string          `json:"queue"`
	At    time.Time       `json:"at"`
	Args  json.RawMessage `json:"args"`
}

// Snapshot describes a backup.
type Snapshot struct {
	TakenAt time.Time
	Rows    int
}

// Backup writes a database as it stands at one moment. It only reads, and keeps
// nobody waiting, so it works beside a server.
func Backup(ctx context.Context, address string, to io.Writer) (_ Snapshot, err error) {
	b, err := openToRead(ctx, address)
	if err != nil {
		return Snapshot{}, err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	options := &sql.TxOptions{ReadOnly: true}
	if b.shared {
		options.Isolation = sql.LevelRepeatableRead
	}
	tx, err := b.beginSlow(ctx, options)
	if err != nil {
		return Snapshot{}, err
	}
	defer tx.Rollback() //nolint:errcheck // It has only read.
	packed := gzip.NewWriter(to)
	d := dump{backend: b, tx: tx, out: json.NewEncoder(packed), Snapshot: Snapshot{TakenAt: time.Now().UTC()}}
	d.out.SetEscapeHTML(false)
	if err := d.all(ctx); err != nil {
		return Snapshot{}, err
	}
	return d.Snapshot, packed.Close()
}

// beginSlow begins a transaction that may stand idle, as for a file or a pipe.
func (b *backend) beginSlow(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error) {
	tx, err := b.pool.BeginTx(ctx, options)
	if err == nil && b.shared {
		if _, err := tx.ExecContext(ctx, mayIdle); err != nil {
			return nil, errors.Join(err, tx.Rollback())
		}
	}
	return tx, err
}

// openToRead neither makes, locks nor migrates the database.
func openToRead(ctx context.Context, address string) (*backend, error) {
	if strings.Contains(address, "://") {
		return openPostgres(ctx, address)
	}
	file, err := filepath.EvalSymlinks(address)
	if err != nil {
		return nil, fmt.Errorf("there is no database to back up: %w", err)
	}
	b := &backend{}
	if b.readers, b.pool, err = b.connectSQLite(file, 1, "_pragma=query_only(1)"); err != nil {
		return nil, errors.Join(fmt.Errorf("database %s: %w", address, err), b.close())
	}
	return b, nil
}

// dump is a backup that is being written.
type dump struct {
	*backend
	Snapshot
	tx  *sql.Tx
	out *json.Encoder
}

func (d *dump) all(ctx context.Context) error {
	tables, err := d.tables(ctx, d.tx)
	if err != nil {
		return err
	} else if len(tables) == 0 {
		return errors.New("there is nothing to back up: Convene has never used this database")
	}
	version, err := schemaVersion(ctx, d.tx)
	if err != nil {
		return err
	}
	if newest := migrations().newest(); version > newest {
		return fmt.Errorf("the database has schema version %d and this Convene knows only %d; back it up with the newer Convene", version, newest)
	}
	if err := d.out.Encode(record{Header: &backupHeader{Format: backupFormat, Schema: version, TakenAt: d.TakenAt}}); err != nil {
		return err
	}
	for _, t := range tables {
		if !t.holdsData() {
			continue
		}
		if err := d.table(ctx, t); err != nil {
			return fmt.Errorf("backing up %s: %w", t.name, err)
		}
	}
	if err := d.jobs(ctx); err != nil {
		return fmt.Errorf("backing up the jobs: %w", err)
	}
	return d.out.Encode(record{End: true})
}

func (d *dump) table(ctx context.Context, t table) error {
	saved := savedTable{Name: t.name, Columns: t.columnNames()}
	if t.numbered() {
		query := d.either("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?",
			"SELECT coalesce(pg_sequence_last_value("+sequenceOf+"), 0)")
		if err := d.tx.QueryRowContext(ctx, query, t.name).Scan(&saved.Serial); err != nil {
			return err
		}
	}
	if err := d.out.Encode(record{Table: &saved}); err != nil {
		return err
	}
	rows, err := d.tx.QueryContext(ctx, "SELECT "+quoted(saved.Columns...)+" FROM "+quoted(t.name))
	if err != nil {
		return err
	}
	defer rows.Close()
	cells, row := t.cells(), make([]json.RawMessage, len(t.columns))
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		for i, cell := range cells {
			if row[i], err = json.Marshal(cell); err != nil {
				return err
			}
		}
		if err := d.out.Encode(record{Row: row}); err != nil {
			return err
		}
		d.Rows++
	}
	return rows.Err()
}

// sequenceOf is the sequence that numbers the rows of the PostgreSQL table $1.
const sequenceOf = `(SELECT pg_get_serial_sequence(quote_ident(table_name), column_name) FROM information_schema.columns
	WHERE table_schema = current_schema() AND table_name = $1 AND is_identity = 'YES')::regclass`

func (d *dump) jobs(ctx context.Context) error {
	args := d.either("json(args)", "args::text")
	rows, err := d.tx.QueryContext(ctx, "SELECT kind, queue, scheduled_at, "+args+" FROM river_job WHERE finalized_at IS NULL ORDER BY id")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var job savedJob
		if err := rows.Scan(&job.Kind, &job.Queue, &job.At, (*[]byte)(&job.Args)); err != nil {
			return err
		}
		job.At = job.At.UTC()
		if err := d.out.Encode(record{Job: &job}); err != nil {
			return err
		}
	}
	return rows.Err()
}
