package persistence

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/convene/convene/collab"
)

// Thread is a conversation: a platform's thread, or the top level of a room.
type Thread struct {
	ID       collab.ThreadID `json:"-"`
	Head     string          `json:"-"` // the message that heads it; empty at the top level
	Headless bool            `json:"-"` // the first message to be posted will head it

	Room   collab.Room `json:"room"`
	Direct bool        `json:"direct,omitempty"`
	Name   string      `json:"name,omitempty"`

	Joined   bool      `json:"joined,omitempty"`   // Convene takes part, and keeps its lines
	Agent    string    `json:"agent,omitempty"`    // who was last spoken to
	Shared   bool      `json:"shared,omitempty"`   // it has had several agents, or more than replies
	JoinedAt time.Time `json:"joined_at,omitzero"` // for a thread that people began
	SyncedAt time.Time `json:"synced_at,omitzero"`
	Summary  Summary   `json:"summary,omitzero"`
}

// Summary stands for the first lines of a long thread.
type Summary struct {
	Lines  int    `json:"lines"`
	Digest string `json:"digest"` // of those lines, so that an edit outdates it
	Text   string `json:"text"`
}

// PlatformOf names the platform that a thread is on.
func PlatformOf(thread collab.ThreadID) string {
	platform, _, _ := strings.Cut(string(thread), "/")
	return platform
}

type threadRow struct {
	ID       collab.ThreadID
	Room     string
	Head     *string
	OpenedAt int64
	Body     string
}

func (threadRow) TableName() string { return "threads" }

func findThread(query *gorm.DB) (Thread, error) {
	var rows []threadRow
	err := query.Order("opened_at").Limit(1).Find(&rows).Error
	row, err := one(rows, err)
	if err != nil {
		return Thread{}, err
	}
	thread := Thread{ID: row.ID, Headless: row.Head == nil}
	if row.Head != nil {
		thread.Head = *row.Head
	}
	return thread, json.Unmarshal([]byte(row.Body), &thread)
}

// Thread reads a thread.
func (r Reader) Thread(id collab.ThreadID) (Thread, error) {
	return findThread(r.db.Where("id = ?", id))
}

// ThreadAt finds the thread that a message heads, or with no head, the room's top level.
func (r Reader) ThreadAt(room collab.Room, head string) (Thread, error) {
	return findThread(r.db.Where("room = ? AND head = ?", roomKey(room), head))
}

// OpenThread returns the thread with this one's room and head, saving it if it
// is new. A Headless thread is always new.
func (tx *Tx) OpenThread(thread Thread) (Thread, error) {
	row := threadRow{Room: roomKey(thread.Room), OpenedAt: time.Now().UnixNano()}
	if thread.Headless {
		row.ID = collab.ThreadID(row.Room + "#" + rand.Text())
	} else {
		if known, err := tx.ThreadAt(thread.Room, thread.Head); !errors.Is(err, ErrNotFound) {
			return known, err
		}
		// Two processes that open it at once arrive at the same row.
		row.ID, row.Head = collab.ThreadID(row.Room+"/"+thread.Head), &thread.Head
	}
	body, err := json.Marshal(thread)
	if err != nil {
		return thread, err
	}
	thread.ID, row.Body = row.ID, string(body)
	return thread, tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&row).Error
}

// ChangeThread changes a thread under a lock.
func (tx *Tx) ChangeThread(id collab.ThreadID, change func(*Thread)) error {
	thread, err := findThread(tx.locking().Where("id = ?", id))
	if err != nil {
		return err
	}
	change(&thread)
	body, err := json.Marshal(thread)
	if err != nil {
		return err
	}
	return tx.db.Exec("UPDATE threads SET body = ? WHERE id = ?", string(body), id).Error
}

// SetHead gives a Headless thread the message that heads it.
func (tx *Tx) SetHead(id collab.ThreadID, head string) error {
	return tx.db.Exec("UPDATE threads SET head = ? WHERE id = ? AND head IS NULL", head, id).Error
}
