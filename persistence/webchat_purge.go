package persistence

import (
	"encoding/json"
	"fmt"
	"iter"
	"time"

	"github.com/convene/convene/collab"
)

const webPlatform = "web"

// webMessage is as much of a message in the console as it takes to say whose it
// is and how old. A test keeps it in step with the web chat's own records.
type webMessage struct {
	ID    string
	list  string
	Place struct{ Channel, Thread string }
	From  struct{ ID collab.UserID }
	Only  collab.UserID
	Files []struct{ Ref string }
}

func (m webMessage) room() collab.Room {
	return collab.Room{Platform: webPlatform, Channel: m.Place.Channel}
}

// webID sorts after the ids of the messages before a time, and before all files'.
func webID(at time.Time) string { return fmt.Sprintf("%016d", at.UnixMicro()) }

const afterWebMessages = "9999999999999999"

// webMessages reads the messages whose ids sort before one, a page at a time.
func (r Reader) webMessages(before string) iter.Seq2[[]webMessage, error] {
	return func(yield func([]webMessage, error) bool) {
		for after := ""; ; {
			var rows []webChatRow
			err := r.db.Where("id > ? AND id < ?", after, before).Order("id").Limit(100).Find(&rows).Error
			page := make([]webMessage, len(rows))
			for i := 0; i < len(rows) && err == nil; i++ {
				err = json.Unmarshal(rows[i].Body, &page[i])
				page[i].ID, page[i].list, after = rows[i].ID, rows[i].List, rows[i].ID
			}
			if len(rows) == 0 && err == nil || !yield(page, err) || err != nil {
				return
			}
		}
	}
}

func (p *purge) webMessage(m webMessage) {
	ids := []string{m.ID}
	for _, file := range m.Files {
		ids = append(ids, file.Ref)
	}
	p.remove("web_chat", "id IN ?", ids)
}

func (p *purge) webMessages(unwanted func(webMessage) bool) {
	for page, err := range p.tx.webMessages(afterWebMessages) {
		if p.err != nil {
			return
		}
		p.err = err
		for _, m := range page {
			if unwanted(m) {
				p.webMessage(m)
			}
		}
	}
}
