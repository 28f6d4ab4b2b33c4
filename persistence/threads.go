package persistence

import (
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm"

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

const threadColumns = "id, head, body"

func scanThread(row scanner) (thread Thread, err error) {
	var head sql.NullString
	var body []byte
	if err := row.Scan(&thread.ID, &head, &body); err != nil {
		return thread, err
	}
	thread.Head, thread.Headless = head.String, !head.Valid
	err = json.Unmarshal(body, &thread)
	return thread, err
}

func findThread(query *gorm.DB) (Thread, error) {
	return one(gather(scanThread, query.Table("threads").Select(threadColumns).Order("opened_at").Limit(1).Rows))
}

const threadByID = "SELECT " + threadColumns + " FROM threads WHERE id = ?"

// Thread reads a thread.
func (r Reader) Thread(id collab.ThreadID) (Thread, error) { return scanThread(r.row(threadByID, id)) }

// ThreadAt finds the thread that a message heads, or with no head, the room's top level.
func (r Reader) ThreadAt(room collab.Room, head string) (Thread, error) {
	return scanThread(r.row("SELECT "+threadColumns+" FROM threads WHERE room = ? AND head = ? ORDER BY opened_at LIMIT 1", roomKey(room), head))
}

// OpenThread returns the thread with this one's room and head, saving it if it
// is new. A Headless thread is always new.
func (tx *Tx) OpenThread(thread Thread) (Thread, error) {
	room, head := roomKey(thread.Room), &thread.Head
	if thread.Headless {
		thread.ID, head = collab.ThreadID(room+"#"+rand.Text()), nil
	} else if known, err := tx.ThreadAt(thread.Room, thread.Head); !errors.Is(err, ErrNotFound) {
		return known, err
	} else {
		// Two processes that open it at once arrive at the same row.
		thread.ID = collab.ThreadID(room + "/" + thread.Head)
	}
	body, err := json.Marshal(thread)
	if err != nil {
		return thread, err
	}
	const insert = "INSERT INTO threads (id, room, head, opened_at, body) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
	return thread, tx.run(insert, thread.ID, room, head, time.Now().UnixNano(), string(body))
}

// ChangeThread changes a thread under a lock.
func (tx *Tx) ChangeThread(id collab.ThreadID, change func(*Thread)) error {
	thread, err := scanThread(tx.row(threadByID+forUpdate, id))
	if err != nil {
		return err
	}
	before := thread
	if change(&thread); thread == before {
		return nil
	}
	body, err := json.Marshal(thread)
	if err != nil {
		return err
	}
	return tx.run("UPDATE threads SET body = ? WHERE id = ?", string(body), id)
}

// SetHead gives a Headless thread the message that heads it.
func (tx *Tx) SetHead(id collab.ThreadID, head string) error {
	return tx.run("UPDATE threads SET head = ? WHERE id = ? AND head IS NULL", head, id)
}
