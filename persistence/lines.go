package persistence

import (
	"encoding/json"
	"time"

	"github.com/convene/convene/collab"
)

// Speaker is the sort of author that a line has.
type Speaker string

// The speakers.
const (
	ByPerson Speaker = "person"
	ByApp    Speaker = "app"
	ByAgent  Speaker = "agent"
)

// Line is one message of a thread, as agents read it.
type Line struct {
	ID      int64         `json:"-"`
	Message string        `json:"-"` // the platform's id; empty until an answer is posted
	Speaker Speaker       `json:"-"`
	User    collab.UserID `json:"-"` // for an agent, its name
	At      time.Time     `json:"-"`

	Name  string       `json:"name"`
	Text  string       `json:"text"`
	Files []Attachment `json:"files,omitempty"`
}

// Attachment is a file on a message, as its platform describes it.
type Attachment struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type,omitempty"`
	Size      int64  `json:"size,omitempty"`
	Ref       string `json:"ref"`
}

const linesWhere = "SELECT id, coalesce(message_id, ''), speaker, user_id, at, body FROM lines WHERE "

func scanLine(row scanner) (line Line, err error) {
	var at int64
	var body []byte
	if err := row.Scan(&line.ID, &line.Message, &line.Speaker, &line.User, &at, &body); err != nil {
		return line, err
	}
	line.At = time.Unix(0, at)
	err = json.Unmarshal(body, &line)
	return line, err
}

// Lines returns a thread's messages in order.
func (r Reader) Lines(thread collab.ThreadID) ([]Line, error) {
	return rows(r, scanLine, linesWhere+"thread_id = ? ORDER BY at, id", thread)
}

// Line finds a message that Convene keeps.
func (r Reader) Line(room collab.Room, message string) (Line, error) {
	return scanLine(r.row(linesWhere+"room = ? AND message_id = ? ORDER BY at, id", roomKey(room), message))
}

// OthersSpoke reports whether a thread has lines by anyone but one person, one
// agent and apps.
func (r Reader) OthersSpoke(thread collab.ThreadID, user collab.UserID, agent string) (bool, error) {
	var ids []int64
	const others = "thread_id = ? AND speaker <> ? AND user_id NOT IN (?, ?)"
	err := r.db.Table("lines").Where(others, thread, ByApp, user, agent).Limit(1).Pluck("id", &ids).Error
	return len(ids) > 0, err
}

// AddLine keeps a message, unless the thread has it already.
func (tx *Tx) AddLine(thread Thread, line Line) error {
	body, err := json.Marshal(line)
	if err != nil {
		return err
	}
	const insert = "INSERT INTO lines (thread_id, room, message_id, speaker, user_id, at, body) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
	return tx.run(insert, thread.ID, roomKey(thread.Room), line.Message, line.Speaker, line.User, line.At.UnixNano(), string(body))
}

// AddAnswer keeps an agent's answer, which an outbox item will post. It goes
// after the latest line, so that our clock is never compared with the platform's.
func (tx *Tx) AddAnswer(run *collab.Run, item ItemID, agent, text string) error {
	body, err := json.Marshal(Line{Name: agent, Text: text})
	if err != nil {
		return err
	}
	const insert = `INSERT INTO lines (thread_id, room, item_id, speaker, user_id, at, body)
		VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(at), 0) + 1 FROM lines WHERE thread_id = ?), ?)`
	return tx.run(insert, run.Thread, roomKey(run.Room), item, ByAgent, agent, run.Thread, string(body))
}

// LinkAnswer notes which message an answer became.
func (tx *Tx) LinkAnswer(item ItemID, message string) error {
	return tx.run("UPDATE lines SET message_id = ? WHERE item_id = ?", message, item)
}

// EditLine replaces the words of a kept message.
func (tx *Tx) EditLine(room collab.Room, line Line) error {
	body, err := json.Marshal(line)
	if err != nil {
		return err
	}
	return tx.run("UPDATE lines SET body = ? WHERE room = ? AND message_id = ?", string(body), roomKey(room), line.Message)
}

// DeleteLine forgets a message, and what was read from its attachments.
func (tx *Tx) DeleteLine(room collab.Room, message string) error {
	if err := tx.run("DELETE FROM readings WHERE room = ? AND message_id = ?", roomKey(room), message); err != nil {
		return err
	}
	return tx.run("DELETE FROM lines WHERE room = ? AND message_id = ?", roomKey(room), message)
}
