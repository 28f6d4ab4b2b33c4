package persistence

import (
	"context"
	"time"
)

const (
	drawAt = `INSERT INTO allowances (name, full_at) SELECT ?, now + ? FROM clock WHERE TRUE ON CONFLICT (name) DO UPDATE
		SET full_at = CASE WHEN allowances.full_at + ? > excluded.full_at THEN allowances.full_at + ? ELSE excluded.full_at END
		RETURNING full_at - (SELECT now FROM clock)`
	drawOnPostgres = "WITH clock AS (SELECT " + databaseNow + " AS now) " + drawAt
	drawOnSQLite   = "WITH clock AS (SELECT CAST(unixepoch('subsec') * 1e9 AS INTEGER) AS now) " + drawAt
)

// Draw charges an allowance that all processes share, and that comes back with
// time. Its debt rises by cost, and to least if that is more. Draw returns the debt.
func (s *Store) Draw(ctx context.Context, name string, cost, least time.Duration) (debt time.Duration, err error) {
	draw := drawOnSQLite
	if s.shared {
		draw = drawOnPostgres
	}
	err = s.Update(ctx, func(tx *Tx) error {
		return tx.db.Raw(draw, name, int64(least), int64(cost), int64(cost)).Row().Scan(&debt)
	})
	return debt, err
}
