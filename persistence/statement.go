package persistence

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// The statements that every step runs are fixed text, and go straight to GORM's
// connection, since building one and mapping its rows takes longer than SQLite
// takes to run it. Queries that vary, and all the rare ones, use GORM itself.

// scanner is a row, or the current one of several.
type scanner interface{ Scan(into ...any) error }

// exec runs a statement, and returns how many rows it changed.
func (r Reader) exec(statement string, args ...any) (int64, error) {
	on := r.db.Statement
	result, err := on.ConnPool.ExecContext(on.Context, r.prepare(statement), args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// run is exec for a statement whose count does not matter.
func (r Reader) run(statement string, args ...any) error {
	_, err := r.exec(statement, args...)
	return err
}

// insert adds a row, and returns its id.
func (r Reader) insert(statement string, args ...any) (id int64, err error) {
	if r.store.shared {
		err = r.row(statement+" RETURNING id", args...).Scan(&id)
		return id, err
	}
	// RETURNING would cost SQLite a temporary table.
	on := r.db.Statement
	result, err := on.ConnPool.ExecContext(on.Context, r.prepare(statement), args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// row runs a query. Scanning it fails with [ErrNotFound] if there is no row.
func (r Reader) row(query string, args ...any) scanner {
	on := r.db.Statement
	return firstRow{on.ConnPool.QueryRowContext(on.Context, r.prepare(query), args...)}
}

type firstRow struct{ *sql.Row }

func (r firstRow) Scan(into ...any) error {
	err := r.Row.Scan(into...)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// rows runs a query, and reads each of its rows.
func rows[T any](r Reader, read func(scanner) (T, error), query string, args ...any) ([]T, error) {
	on := r.db.Statement
	return gather(read, func() (*sql.Rows, error) { return on.ConnPool.QueryContext(on.Context, r.prepare(query), args...) })
}

// gather reads all the rows of a query, however it is made.
func gather[T any](read func(scanner) (T, error), query func() (*sql.Rows, error)) (values []T, _ error) {
	found, err := query()
	if err != nil {
		return nil, err
	}
	defer found.Close()
	for found.Next() {
		value, err := read(found)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, found.Err()
}

// decoded reads a row whose one column is JSON.
func decoded[T any](row scanner) (value T, err error) {
	var body string
	if err := row.Scan(&body); err != nil {
		return value, err
	}
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		return value, fmt.Errorf("decoding a stored %T: %w", value, err)
	}
	return value, nil
}

// forUpdate ends a query whose rows must stay as they are until the commit. On
// SQLite a transaction holds the whole database.
const forUpdate = " FOR UPDATE"

var numbered sync.Map // each statement as PostgreSQL wants it

// prepare counts a statement, and puts it in the database's dialect.
func (r Reader) prepare(statement string) string {
	r.store.statements.Add(1)
	if !r.store.shared {
		return strings.TrimSuffix(statement, forUpdate)
	}
	if known, ok := numbered.Load(statement); ok {
		return known.(string)
	}
	parts := strings.Split(statement, "?")
	for i := 1; i < len(parts); i++ {
		parts[i] = "$" + strconv.Itoa(i) + parts[i]
	}
	translated := strings.Join(parts, "")
	numbered.Store(statement, translated)
	return translated
}
