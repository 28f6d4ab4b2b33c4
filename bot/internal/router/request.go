package router

import (
	"errors"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/delivery"
	"github.com/convene/convene/bot/internal/team"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// request is one thing that a person did, inside the transaction that answers it.
type request struct {
	*Router
	chat.Origin
	traits   chat.Traits // of the platform
	tx       *persistence.Tx
	room     collab.Room
	who      collab.Actor
	settings persistence.RoomSettings
	roster   team.Roster

	message   *chat.Said            // nil for a slash command, a click or a form
	addresses []command.Address     // in the message or the command's text
	text      string                // that the addresses point into
	readings  []persistence.Reading // of the message's attachments, once a command has needed them
	response  chat.Response
	launched  collab.RunID
}

// begin returns nil for an event that has been handled before.
func (h handler) begin(tx *persistence.Tx, origin chat.Origin, id string) (*request, error) {
	room := collab.Room(origin.Place.Room)
	if first, err := tx.First(eventKey(room, id)); !first {
		return nil, err
	}
	return h.newRequest(tx, origin, h.platform.Traits())
}

func (rt *Router) newRequest(tx *persistence.Tx, origin chat.Origin, traits chat.Traits) (*request, error) {
	room := collab.Room(origin.Place.Room)
	settings, err := tx.Settings(room)
	if err != nil {
		return nil, err
	}
	return &request{Router: rt, Origin: origin, traits: traits, tx: tx, room: room, who: rt.Actor(origin.From), settings: settings, roster: rt.View.Team.In(settings)}, nil
}

// conversation finds the thread in which the person acted, if Convene has one
// there. The top level of a channel is not a conversation.
func conversation(read persistence.Reader, origin chat.Origin) (thread persistence.Thread, found bool, err error) {
	if origin.Place.Thread == "" && !origin.Direct {
		return thread, false, nil
	}
	thread, err = read.ThreadAt(collab.Room(origin.Place.Room), string(origin.Place.Thread))
	if errors.Is(err, persistence.ErrNotFound) {
		return thread, false, nil
	}
	return thread, err == nil, err
}

// here is the place where the person acted: a thread, or the room's top level.
func (r *request) here() (persistence.Thread, error) {
	return r.tx.OpenThread(persistence.Thread{Room: r.room, Head: string(r.Place.Thread), Direct: r.Direct})
}

// beneath is where an answer goes: in a thread under a message in a channel,
// and otherwise where the person acted.
func (r *request) beneath() (persistence.Thread, error) {
	if r.message == nil || r.Place.Thread != "" || r.Direct {
		return r.here()
	}
	return r.newThread(r.message.Text, false)
}

// newThread is headed by the person's message, or else by Convene's first.
func (r *request) newThread(title string, shared bool) (persistence.Thread, error) {
	thread := persistence.Thread{Room: r.room, Direct: r.Direct, Name: view.Title(title), Headless: true, Joined: true, Shared: shared, SyncedAt: time.Now()}
	if r.message != nil {
		thread.Head, thread.Headless = string(r.message.ID), false
	}
	return r.tx.OpenThread(thread)
}

// announce answers for everyone to see.
func (r *request) announce(message chat.Message) error {
	thread, err := r.beneath()
	if err != nil {
		return err
	}
	return delivery.Say(r.tx, thread.ID, message)
}

// seesOtherRooms reports whether a whisper may tell of other rooms: nobody else
// will read it, and no token confines the person to some.
func (r *request) seesOtherRooms() bool {
	if r.room.Platform == Web {
		return r.who.ID == collab.Operator
	}
	return r.message == nil || r.Direct || r.traits.Whispers
}

// whisper answers the person alone where the platform allows, and otherwise in the thread.
func (r *request) whisper(message chat.Message) error {
	if r.message == nil {
		r.response.Private = &message
		return nil
	}
	return r.whisperAbout("", message)
}

func (r *request) whisperAbout(subject string, message chat.Message) error {
	private, open := r.traits.Whispers && !r.Direct, r.beneath
	if private {
		open = r.here // nobody would open a thread that has no public replies
	}
	thread, err := open()
	if err == nil {
		_, err = delivery.Post(r.tx, thread.ID, delivery.Letter{Subject: subject, Message: &message, For: r.From.ID, Private: private})
	}
	return err
}
