package slack

import (
	"context"

	"github.com/convene/convene/bot/chat"
)

// messageEvent holds the fields that an event has beside those of its message.
type messageEvent struct {
	Type      string  `json:"type"`
	Channel   string  `json:"channel"`
	DeletedTS string  `json:"deleted_ts"`
	Current   message `json:"message"`
	Previous  message `json:"previous_message"`
}

type callback[T any] struct {
	Event T `json:"event"`
}

func (s *session) onEvent(ctx context.Context, e *envelope) {
	outer, ok := decode[callback[messageEvent]](e)
	if !ok {
		return
	}
	inner, ok := decode[callback[message]](e)
	// An app_mention repeats a message event, so it is not needed either.
	if !ok || outer.Event.Type != "message" {
		e.ack()
		return
	}
	s.work.Go(outer.Event.Channel, func() {
		event, err := s.read.event(ctx, outer.Event, inner.Event)
		saved := err == nil
		if err != nil {
			s.log.Error("a message could not be read", "error", err)
		} else if event != nil {
			_, saved = s.handle(ctx, event)
		}
		if saved {
			e.ack()
		} else {
			e.withhold()
		}
	})
}

// event returns nil for what is no news: Convene's own words, notices, and
// changes that leave a message's words alone.
func (r reader) event(ctx context.Context, e messageEvent, m message) (chat.Event, error) {
	room := r.me.place(e.Channel, "").Room
	changed := m.Subtype == "message_changed"
	switch {
	case m.Subtype == "message_deleted":
		return chat.Deleted{Room: room, ID: chat.MessageID(e.DeletedTS)}, nil
	case changed && e.Current.Subtype == "tombstone": // what is left of a thread's deleted head
		return chat.Deleted{Room: room, ID: chat.MessageID(e.Current.TS)}, nil
	case changed && !r.me.wrote(e.Current) && e.Current.spoken() && reworded(e.Previous, e.Current):
		said, err := r.said(ctx, e.Channel, e.Current)
		return chat.Edited{Said: said}, err
	case m.spoken() && !r.me.wrote(m):
		return r.said(ctx, e.Channel, m)
	}
	return nil, nil
}

// reworded tells an edit from a link preview, which Slack attaches afterwards.
func reworded(before, after message) bool {
	if after.fromApp() {
		return before.markup(false) != after.markup(false)
	}
	return before.Text != after.Text
}
