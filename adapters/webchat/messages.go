package webchat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/convene/convene/bot/chat"
)

// Storage keeps records in named lists. An error of its own is taken as
// [chat.Unclear], unless it is a [*chat.Error].
type Storage interface {
	// Put adds a record to a list, or replaces the one that has its id.
	Put(ctx context.Context, list, id string, body []byte) error
	// Get returns nil for a record that does not exist.
	Get(ctx context.Context, id string) ([]byte, error)
	// Last returns up to n of a list's records with the highest ids, lowest first.
	Last(ctx context.Context, list string, n int) ([][]byte, error)
	// Remove deletes a record, if it exists.
	Remove(ctx context.Context, id string) error
}

// ErrNoMessage is the error for a message or a file that is not there, or is
// not the person's to see or change.
var ErrNoMessage error = &chat.Error{Failure: chat.Gone, Err: errors.New("there is no such message")}

// everything is a limit that no thread reaches.
const everything = 1 << 30

// Message is something that a person or Convene said.
type Message struct {
	ID    chat.MessageID `json:"id"`
	Place chat.Place     `json:"place"`
	At    time.Time      `json:"at"`
	From  chat.Person    `json:"from"` // Convene's standing is chat.Self

	Content chat.Message      `json:"content"` // without its files
	Files   []chat.Attachment `json:"files,omitempty"`
	Only    chat.UserID       `json:"only,omitempty"` // the one person who sees it
	Key     string            `json:"key,omitempty"`  // of the post that made it

	Streaming bool `json:"-"`
}

// Messages returns the latest n messages of a thread or of a room's top level,
// less those that the reader may not see, oldest first. A thread's head is not among them.
func (p *Platform) Messages(ctx context.Context, place chat.Place, reader chat.UserID, n int) ([]Message, error) {
	// Previews are read first, so that one which is finished meanwhile is not missed.
	previews := p.previewsAt(place)
	messages, err := p.list(ctx, place, n)
	if err != nil {
		return nil, err
	}
	for _, preview := range previews {
		if !slices.ContainsFunc(messages, func(m Message) bool { return m.ID == preview.ID }) {
			messages = append(messages, preview)
		}
	}
	slices.SortFunc(messages, func(a, b Message) int { return cmp.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(messages, func(m Message) bool { return !m.shownTo(reader) }), nil
}

// Message finds one of a room's messages that the reader may see.
func (p *Platform) Message(ctx context.Context, room chat.Room, reader chat.UserID, id chat.MessageID) (Message, error) {
	message, err := p.load(ctx, room, id)
	if err == nil && !message.shownTo(reader) {
		return Message{}, ErrNoMessage
	}
	return message, err
}

func (m Message) shownTo(reader chat.UserID) bool { return m.Only == "" || m.Only == reader }

// History implements [chat.Platform].
func (p *Platform) History(ctx context.Context, place chat.Place) ([]chat.Said, error) {
	var messages []Message
	limit := 100
	if place.Thread != "" {
		limit = everything
		if head, err := p.load(ctx, place.Room, place.Thread); err == nil {
			messages = append(messages, head)
		} else if !errors.Is(err, ErrNoMessage) {
			return nil, err
		}
	}
	replies, err := p.list(ctx, place, limit)
	if err != nil {
		return nil, err
	}
	var history []chat.Said
	for _, message := range append(messages, replies...) {
		if message.Only == "" {
			history = append(history, p.said(message))
		}
	}
	return history, nil
}

func (p *Platform) save(ctx context.Context, message Message) error {
	body, err := json.Marshal(message)
	if err != nil {
		return failure(err)
	}
	defer p.announce()
	return failure(p.storage.Put(ctx, listOf(message.Place), string(message.ID), body))
}

func (p *Platform) load(ctx context.Context, room chat.Room, id chat.MessageID) (message Message, err error) {
	if isFile(string(id)) {
		return message, ErrNoMessage
	}
	body, err := p.storage.Get(ctx, string(id))
	if err == nil && body != nil {
		err = json.Unmarshal(body, &message)
	}
	if err == nil && (body == nil || message.Place.Room != room) {
		return Message{}, ErrNoMessage
	}
	return message, failure(err)
}

func (p *Platform) list(ctx context.Context, place chat.Place, n int) ([]Message, error) {
	bodies, err := p.storage.Last(ctx, listOf(place), n)
	messages := make([]Message, len(bodies))
	for i, body := range bodies {
		err = cmp.Or(err, json.Unmarshal(body, &messages[i]))
	}
	return messages, failure(err)
}

func listOf(place chat.Place) string { return fmt.Sprintf("%q %s", place.Channel, place.Thread) }

func failure(err error) error {
	if _, classified := errors.AsType[*chat.Error](err); classified || err == nil {
		return err
	}
	return &chat.Error{Failure: chat.Unclear, Err: fmt.Errorf("keeping the web chat: %w", err)}
}
