package persistence

import (
	"encoding/json"
	"slices"
	"strconv"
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

const passageColumns = "passages.id, name, digest, body"

func scanPassage(row scanner) (p Passage, err error) {
	var body string
	if err = row.Scan(&p.ID, &p.Name, &p.Digest, &body); err == nil {
		err = json.Unmarshal([]byte(body), &p.Text)
	}
	return p, err
}

func findPassages(query *gorm.DB) ([]Passage, error) {
	return gather(scanPassage, query.Table("passages").Select(passageColumns).Rows)
}

// Shelve adds passages.
func (tx *Tx) Shelve(shelf Shelf, passages ...Passage) error {
	rows := make([]passageRow, len(passages))
	for i, p := range passages {
		body, err := json.Marshal(p.Text)
		if err != nil {
			return err
		}
		rows[i] = passageRow{Shelf: shelf, Name: p.Name, Digest: p.Digest, Terms: strings.Join(p.Terms, " "), Body: string(body)}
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
	result := tx.db.Where(&passageRow{Shelf: shelf, ID: like.ID, Name: like.Name}).Delete(&passageRow{})
	return result.RowsAffected > 0, result.Error
}

// Newest returns a shelf's latest passages, newest first.
func (r Reader) Newest(shelf Shelf, limit int) ([]Passage, error) {
	// A bound limit would have SQLite plan the query anew each time.
	return rows(r, scanPassage, "SELECT "+passageColumns+" FROM passages WHERE shelf = ? ORDER BY id DESC LIMIT "+strconv.Itoa(limit), shelf)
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
