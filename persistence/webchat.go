package persistence

import (
	"context"
	"slices"

	"gorm.io/gorm/clause"
)

// WebChat holds the console's messages and files, as opaque records in named lists.
type WebChat struct{ store *Store }

// WebChat returns the console's part of the store.
func (s *Store) WebChat() WebChat { return WebChat{s} }

type webChatRow struct {
	ID, List string
	Body     []byte
}

func (webChatRow) TableName() string { return "web_chat" }

// Put adds a record to a list, or replaces the one that has its id.
func (w WebChat) Put(ctx context.Context, list, id string, body []byte) error {
	return w.store.Update(ctx, func(tx *Tx) error {
		return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&webChatRow{ID: id, List: list, Body: body}).Error
	})
}

// Get returns nil for a record that does not exist.
func (w WebChat) Get(ctx context.Context, id string) ([]byte, error) {
	var rows []webChatRow
	if err := w.store.Read(ctx).db.Where("id = ?", id).Find(&rows).Error; err != nil || len(rows) == 0 {
		return nil, err
	}
	return append([]byte{}, rows[0].Body...), nil // not nil, even for an empty file
}

// Last returns up to n of a list's records with the highest ids, lowest first.
func (w WebChat) Last(ctx context.Context, list string, n int) ([][]byte, error) {
	var rows []webChatRow
	err := w.store.Read(ctx).db.Where("list = ?", list).Order("id DESC").Limit(n).Find(&rows).Error
	var bodies [][]byte
	for _, row := range slices.Backward(rows) {
		bodies = append(bodies, row.Body)
	}
	return bodies, err
}

// Remove deletes a record, if it exists.
func (w WebChat) Remove(ctx context.Context, id string) error {
	return w.store.Update(ctx, func(tx *Tx) error { return tx.db.Delete(&webChatRow{}, "id = ?", id).Error })
}
