package persistence

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
)

// cell carries one value between a column of either database and a backup's JSON.
type cell interface {
	sql.Scanner
	driver.Valuer
	json.Marshaler
	json.Unmarshaler
}

func (k columnKind) cell() cell {
	switch k {
	case integerColumn:
		return new(nullable[int64])
	case floatColumn:
		return new(nullable[float64])
	case booleanColumn:
		return new(nullable[bool])
	case bytesColumn:
		return new(nullable[[]byte])
	default:
		return new(nullable[string])
	}
}

// cells has a [cell] for each column, in the form that database/sql takes.
func (t table) cells() []any {
	cells := make([]any, len(t.columns))
	for i, c := range t.columns {
		cells[i] = c.kind.cell()
	}
	return cells
}

type nullable[T any] struct{ sql.Null[T] }

// Value has text fit PostgreSQL, which refuses some that SQLite takes.
func (n nullable[T]) Value() (driver.Value, error) {
	if text, ok := any(n.V).(string); ok && n.Valid {
		return storable(text), nil
	}
	return n.Null.Value()
}

func (n nullable[T]) MarshalJSON() ([]byte, error) {
	if !n.Valid {
		return []byte("null"), nil
	} else if data, ok := any(n.V).([]byte); ok && data == nil {
		return []byte(`""`), nil // as SQLite gives an empty blob
	}
	return json.Marshal(n.V)
}

func (n *nullable[T]) UnmarshalJSON(data []byte) error {
	n.Valid = string(data) != "null"
	return json.Unmarshal(data, &n.V)
}
