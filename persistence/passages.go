package persistence

import (
	"encoding/json"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/convene/convene/collab"
)

// Shelf is a collection of passages that is searched as a whole.
type Shelf string

// Folders is the shelf of the configured knowledge folders, which every room shares.
const Folders Shelf = "folders"

// FilesOf is the shelf of the files that people added in a room.
func FilesOf(room collab.Room) Shelf { return Shelf("files " + roomKey(room)) }

// NotesOf is the shelf of what agents remember in a room.
func NotesOf(room collab.Room) Shelf { return Shelf("notes " + roomKey(room)) }

// Passage is a piece of a file, or one note.
type Passage struct {
	ID     int64
	Name   string // of the file, or of the note's author
	Digest string // of the whole file
	Text   string
	Terms  []string // that it is found by: letters and digits only. They are not read back.
}

type passageRow struct {
	ID                        int64
	Shelf                     Shelf
	Name, Digest, Terms, Body string
}

func (passageRow) TableName() string { return "passages" }

func findPassages(query *gorm.DB) ([]Passage, error) {
	var rows []passageRow
	if err := query.Select("passages.id, name, digest, body").Find(&rows).Error; err != nil {
		return nil, err
	}
	passages := make([]Passage, len(rows))
	for i, row := range rows {
		passages[i] = Passage{ID: row.ID, Name: row.Name, Digest: row.Digest}
		if err := json.Unmarshal([]byte(row.Body), &passages[i].Text); err != nil {
			return nil, err
		}
	}
	return passages, nil
}

// Shelve adds passages.
func (tx *Tx) Shelve(shelf Shelf, passages ...Passage) error {
	rows := make([]passageRow, len(passages))
	for i, p := range passages {
		body, err := json.Marshal(p.Text)
		if err != nil {
			return err
		}
		rows[i] = passageRow{Shelf: shelf, Name: storable(p.Name), Digest: p.Digest, Terms: strings.Join(p.Terms, " "), Body: string(body)}
	}
	for batch := range slices.Chunk(rows, 100) {
		if err := tx.db.Create(&batch).Error; err != nil {
			return err
		}
	}
	return nil
}

// Unshelve removes the passages that have a name or an id, or with neither, all
// of them. It reports whether there were any.
func (tx *Tx) Unshelve(shelf Shelf, like Passage) (bool, error) {
	result := tx.db.Where(&passageRow{Shelf: shelf, ID: like.ID, Name: storable(like.Name)}).Delete(&passageRow{})
	return result.RowsAffected > 0, result.Error
}

// Newest returns a shelf's latest passages, newest first.
func (r Reader) Newest(shelf Shelf, limit int) ([]Passage, error) {
	return findPassages(r.db.Where("shelf = ?", shelf).Order("id DESC").Limit(limit))
}

// Catalogue maps the name of each file on a shelf to its digest.
func (r Reader) Catalogue(shelf Shelf) (map[string]string, error) {
	var rows []passageRow
	err := r.db.Distinct("name", "digest").Where("shelf = ?", shelf).Find(&rows).Error
	digests := map[string]string{}
	for _, row := range rows {
		digests[row.Name] = row.Digest
	}
	return digests, err
}

// Search returns the passages that best match any of the terms, by the
// database's own full-text index.
func (r Reader) Search(shelves []Shelf, terms []string, limit int) ([]Passage, error) {
	if len(terms) == 0 {
		return nil, nil
	}
	query := r.db.Where("shelf IN ?", shelves).Limit(limit)
	if r.db.Name() == "postgres" {
		query = query.Joins("JOIN to_tsquery('english', ?) AS wanted ON lexemes @@ wanted", strings.Join(terms, " | "))
		return findPassages(query.Order("ts_rank(lexemes, wanted, 1) DESC, id"))
	}
	query = query.Joins("JOIN passage_index ON passage_index.rowid = passages.id").Where("passage_index MATCH ?", `"`+strings.Join(terms, `" OR "`)+`"`)
	return findPassages(query.Order("passage_index.rank, passages.id"))
}
