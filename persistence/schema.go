package persistence

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// table is one of Convene's own tables, as the database describes it.
type table struct {
	name    string
	columns []column // without those that the database computes
}

type column struct {
	name   string
	kind   columnKind
	serial bool // the database numbers it
}

// columnKind is a type that both databases have.
type columnKind int

const (
	textColumn columnKind = iota
	integerColumn
	floatColumn
	booleanColumn
	bytesColumn
)

var columnKinds = map[string]columnKind{
	"text": textColumn, "smallint": integerColumn, "integer": integerColumn, "bigint": integerColumn,
	"double precision": floatColumn, "boolean": booleanColumn, "blob": bytesColumn, "bytea": bytesColumn,
}

const (
	sqliteColumns = `SELECT t.name, c.name, c.type, c.pk > 0 AND s.sql LIKE '%AUTOINCREMENT%'
		FROM pragma_table_list AS t JOIN sqlite_schema AS s ON s.name = t.name JOIN pragma_table_info(t.name) AS c
		WHERE t.schema = 'main' AND t.type = 'table' ORDER BY t.name, c.cid`
	postgresColumns = `SELECT table_name, column_name, data_type, is_identity = 'YES' FROM information_schema.columns
		WHERE table_schema = current_schema() AND is_generated = 'NEVER' ORDER BY table_name COLLATE "C", ordinal_position`
)

// tables describes those that a migration names, which leaves out the
// database's own, River's, and any that somebody else keeps beside them.
func (b *backend) tables(ctx context.Context, tx *sql.Tx) ([]table, error) {
	ours := migrations().tables()
	rows, err := tx.QueryContext(ctx, b.either(sqliteColumns, postgresColumns))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tables []table
	for rows.Next() {
		var name, declared string
		var c column
		if err := rows.Scan(&name, &c.name, &declared, &c.serial); err != nil {
			return nil, err
		}
		if !slices.Contains(ours, name) {
			continue
		}
		var known bool
		if c.kind, known = columnKinds[strings.ToLower(declared)]; !known {
			return nil, fmt.Errorf("%s.%s has the type %s, which a backup cannot carry", name, c.name, declared)
		}
		if len(tables) == 0 || tables[len(tables)-1].name != name {
			tables = append(tables, table{name: name})
		}
		last := &tables[len(tables)-1]
		last.columns = append(last.columns, c)
	}
	return tables, rows.Err()
}

// holdsData is false for the tables that describe the installation instead.
func (t table) holdsData() bool {
	return !slices.Contains([]string{"compatibility", "processes", "listeners"}, t.name)
}

func (t table) columnNames() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

func (t table) numbered() bool {
	return slices.ContainsFunc(t.columns, func(c column) bool { return c.serial })
}

func schemaVersion(ctx context.Context, tx *sql.Tx) (version int64, err error) {
	err = tx.QueryRowContext(ctx, "SELECT max(version_id) FROM convene_migrations").Scan(&version)
	return version, err
}

// either picks a statement for this database.
func (b *backend) either(sqlite, postgres string) string {
	if b.shared {
		return postgres
	}
	return sqlite
}

func quoted(names ...string) string { return `"` + strings.Join(names, `", "`) + `"` }
