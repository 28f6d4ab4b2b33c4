package persistence

import (
	"encoding/json"
	"time"

	"github.com/convene/convene/collab"
)

// Watermark is how far Convene has heard in a room, by the platform's clock.
type Watermark struct {
	Room collab.Room
	At   time.Time
}

// Heard raises a room's watermark.
func (tx *Tx) Heard(room collab.Room, at time.Time) error {
	return tx.watermark(room, at, "UPDATE SET at = excluded.at WHERE excluded.at > watermarks.at")
}

// HeardOf gives a room a watermark, unless it has one.
func (tx *Tx) HeardOf(room collab.Room, at time.Time) error { return tx.watermark(room, at, "NOTHING") }

func (tx *Tx) watermark(room collab.Room, at time.Time, onConflict string) error {
	body, err := json.Marshal(room)
	if err != nil {
		return err
	}
	const insert = "INSERT INTO watermarks (room, workspace, at, body) VALUES (?, ?, ?, ?) ON CONFLICT (room) DO "
	return tx.db.Exec(insert+onConflict, roomKey(room), room.Platform+"/"+room.Workspace, at.UnixNano(), string(body)).Error
}

// Watermarks lists a workspace's rooms, and the platform's that are in no
// workspace, most recently heard first.
func (r Reader) Watermarks(platform, workspace string, limit int) ([]Watermark, error) {
	var rows []struct {
		At   int64
		Body string
	}
	const query = "SELECT at, body FROM watermarks WHERE workspace IN (?, ?) ORDER BY at DESC LIMIT ?"
	err := r.db.Raw(query, platform+"/"+workspace, platform+"/", limit).Scan(&rows).Error
	marks := make([]Watermark, len(rows))
	for i, row := range rows {
		marks[i].At = time.Unix(0, row.At)
		if err := json.Unmarshal([]byte(row.Body), &marks[i].Room); err != nil {
			return nil, err
		}
	}
	return marks, err
}

// RecentHeads lists the threads of a room in which Convene has posted since a
// time, by the messages that head them, most recent first.
func (r Reader) RecentHeads(room collab.Room, since time.Time, limit int) ([]string, error) {
	const query = `SELECT head FROM threads JOIN last_posts ON last_posts.thread_id = threads.id
		WHERE room = ? AND head <> '' AND at > ? ORDER BY at DESC LIMIT ?`
	var heads []string
	err := r.db.Raw(query, roomKey(room), since.UnixNano(), limit).Scan(&heads).Error
	return heads, err
}
