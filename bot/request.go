package bot

import (
	"cmp"
	"errors"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/delivery"
	"github.com/convene/convene/bot/internal/team"
	"github.com/convene/convene/bot/internal/transcript"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// request is one thing that a person did, inside the transaction that answers it.
type request struct {
	handler
	chat.Origin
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
	return h.newRequest(tx, origin)
}

func (h handler) newRequest(tx *persistence.Tx, origin chat.Origin) (*request, error) {
	room := collab.Room(origin.Place.Room)
	settings, err := tx.Settings(room)
	if err != nil {
		return nil, err
	}
	return &request{handler: h, Origin: origin, tx: tx, room: room, who: h.actor(origin.From), settings: settings, roster: h.view.Team.In(settings)}, nil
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

// launch starts a run for the person, in the thread where it belongs.
func (r *request) launch(title string, flow collab.Flow) error {
	if err := r.checkLoad(); err != nil {
		return err
	}
	run := &collab.Run{Room: r.room, Owner: r.who, Title: view.Title(title), Flow: flow}
	ownThread := !r.Direct || view.HasPanel(run) && r.platform.Traits().DMThreads
	open := r.here
	if r.Place.Thread == "" && ownThread {
		open = func() (persistence.Thread, error) { return r.newThread(title, view.HasPanel(run)) }
	}
	thread, err := open()
	if err == nil && !thread.Joined {
		err = r.tx.ChangeThread(thread.ID, func(t *persistence.Thread) {
			if t.Joined, t.JoinedAt = true, time.Now(); r.message != nil {
				t.JoinedAt = r.message.At
			}
		})
	}
	if err == nil && r.message != nil {
		err = r.tx.AddLine(thread, transcript.LineOf(*r.message))
	}
	if err != nil {
		return err
	}
	if run.Thread = thread.ID; r.message != nil && len(r.message.Attachments) > 0 {
		run.Asked = string(r.message.ID)
	}
	if err := r.runner.Start(r.tx, run); err != nil {
		return err
	}
	r.launched = run.ID
	return cmp.Or(r.adviseOnGroups(thread), r.reportBrokenEdits(thread))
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
	if r.room.Platform == webPlatform {
		return r.who.ID == collab.Operator
	}
	return r.message == nil || r.Direct || r.platform.Traits().Whispers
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
	private, open := r.platform.Traits().Whispers && !r.Direct, r.beneath
	if private {
		open = r.here // nobody would open a thread that has no public replies
	}
	thread, err := open()
	if err == nil {
		_, err = delivery.Post(r.tx, thread.ID, delivery.Letter{Subject: subject, Message: &message, For: r.From.ID, Private: private})
	}
	return err
}

// runsHere lists the runs that match in the person's thread, or else in the room.
func (r *request) runsHere(query persistence.RunQuery) (runs []*collab.Run, inThread bool, err error) {
	thread, found, err := conversation(r.tx.Reader, r.Origin)
	if found {
		narrow := query
		narrow.Thread = thread.ID
		runs, err = r.tx.Runs(narrow)
	}
	if err != nil || len(runs) > 0 {
		return runs, true, err
	}
	query.Room = r.room
	runs, err = r.tx.Runs(query)
	return runs, false, err
}

// runNamed reaches only this room's runs.
func (r *request) runNamed(id collab.RunID) (*collab.Run, error) {
	run, err := r.tx.Run(id)
	if err == nil && run.Room == r.room || err != nil && !errors.Is(err, persistence.ErrNotFound) {
		return run, err
	}
	recent, err := r.tx.Runs(persistence.RunQuery{Room: r.room, Listed: true, Limit: 50})
	if err != nil {
		return nil, err
	}
	refusal := collab.Refusal{Reason: command.UnknownRun, Name: string(id)}
	for _, run := range recent {
		refusal.Known = append(refusal.Known, string(run.ID))
	}
	return nil, refusal
}
