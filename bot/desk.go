package bot

import (
	"context"
	"errors"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/router"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/collab/project"
	"github.com/convene/convene/persistence"
)

// Desk is what one token can read and do outside of chat, under chat's rules.
// The console, the REST API and the command line all go through it.
//
// An error from it is a [Refusal], or else a fault. Text in its results comes
// from people, models and tools, and is never to be trusted as HTML. Work goes
// on only while [Bot.Run] does, which needs no platform.
type Desk struct {
	bot   *Bot
	token Token
}

// Desk returns the calls of a token.
func (b *Bot) Desk(token Token) Desk { return Desk{b, token} }

// Class is the sort of a [Refusal].
type Class string

// The classes.
const (
	NotFound  Class = "not_found" // or out of the token's reach
	Forbidden Class = "forbidden"
	Conflict  Class = "conflict" // the run has moved on
	Invalid   Class = "invalid"
)

// Refusal is an answer to whoever asked, not a fault. Nothing has changed.
type Refusal struct {
	Class   Class
	Reason  collab.Reason // stable, for programs
	Message string        // Markdown, in the team's language
}

func (r Refusal) Error() string { return r.Message }

// The reasons that only a desk gives.
const (
	noSuchRun    collab.Reason = "no_such_run"
	noSuchTask   collab.Reason = "no_such_task"
	onlyPeople   collab.Reason = "only_people"
	outOfReach   collab.Reason = "out_of_reach"
	badRoom      collab.Reason = "bad_room"
	neverReached collab.Reason = "unknown_platform"
	unplacedRoom collab.Reason = "unplaced_room"
	notAStart    collab.Reason = "not_a_start"
	keyReused    collab.Reason = "key_reused"
	badValue     collab.Reason = "bad_value"
	badCursor    collab.Reason = "bad_cursor"
	takesNoText  collab.Reason = "takes_no_text"
	badEdit      collab.Reason = "bad_edit"
	onlyOperator collab.Reason = "only_operator"
	badErasure   collab.Reason = "bad_erasure"
	notParked    collab.Reason = "not_parked"
)

func classOf(reason collab.Reason) Class {
	switch reason {
	case noSuchRun, noSuchTask, router.NoBoard, notParked:
		return NotFound
	case onlyPeople, onlyOperator, outOfReach, router.NotAllowed, collab.NotDecider, collab.NotApprover, collab.NotManager, collab.NotAdmin, collab.NotOwner:
		return Forbidden
	case keyReused, collab.Stale, collab.AlreadyDecided, collab.AlreadyApproved, collab.RunOver, project.EditClash, chain.NotReached:
		return Conflict
	}
	return Invalid
}

// explain gives words and a class to what the rules refused, and passes on any other error.
func (d Desk) explain(err error) error {
	refusal, refused := errors.AsType[collab.Refusal](err)
	if !refused {
		return err
	}
	if refusal.Reason == collab.BadCall {
		refusal.Reason = badEdit
	}
	message, _ := d.bot.view.Refused(refusal)
	return Refusal{Class: classOf(refusal.Reason), Reason: refusal.Reason, Message: message.Text}
}

func (d Desk) refuse(reason collab.Reason, name string, known ...string) error {
	return d.explain(collab.Refusal{Reason: reason, Name: name, Known: known})
}

// find does not tell a run that is out of reach from one that does not exist.
func (d Desk) find(read persistence.Reader, id collab.RunID) (run *collab.Run, revision int, err error) {
	run, revision, err = read.RunIn(d.token.reach(), id)
	if errors.Is(err, persistence.ErrNotFound) {
		err = d.refuse(noSuchRun, string(id))
	}
	return run, revision, err
}

// actor is the bearer under the first of their ids that has the right to do
// something. The id that chat would see in the run's room is tried first, so
// that a click there and a call here are one person's, and count once.
func (d Desk) actor(run *collab.Run, may func(collab.Actor) bool) (who collab.Actor, allowed bool) {
	for i, id := range d.token.idsFor(run.Room) {
		candidate := d.bot.router.Actor(chat.Person{ID: id, Name: d.token.Name})
		if may(candidate) {
			return candidate, true
		} else if i == 0 {
			who = candidate
		}
	}
	return who, false
}

func (d Desk) manager(run *collab.Run) (collab.Actor, bool) {
	return d.actor(run, func(who collab.Actor) bool { return d.bot.view.Policy.Manages(run, who) })
}

func (d Desk) decider(run *collab.Run, gate collab.Gate, choice collab.Choice) (collab.Actor, bool) {
	return d.actor(run, func(who collab.Actor) bool { return d.bot.view.Policy.MayDecide(run, gate, who, choice) })
}

// change runs a person's request in one transaction, and sums up the run that it names.
func (d Desk) change(ctx context.Context, act func(*persistence.Tx) (collab.RunID, error)) (summary RunSummary, err error) {
	if _, isPerson := d.token.Person(); !isPerson {
		return summary, d.refuse(onlyPeople, "")
	}
	err = d.bot.store.Update(ctx, func(tx *persistence.Tx) error {
		id, err := act(tx)
		if err != nil {
			return err
		}
		run, _, err := d.find(tx.Reader, id)
		if err == nil {
			summary, err = d.summarise(tx.Reader, run)
		}
		return err
	})
	return summary, d.explain(err)
}

// apply leaves it to the action's own rule to refuse an actor who has no right to it.
func (d Desk) apply(ctx context.Context, id collab.RunID, choose func(persistence.Reader, *collab.Run) (collab.Action, error)) (RunSummary, error) {
	return d.change(ctx, func(tx *persistence.Tx) (collab.RunID, error) {
		run, _, err := d.find(tx.Reader, id)
		if err != nil {
			return "", err
		}
		action, err := choose(tx.Reader, run)
		if err != nil {
			return "", err
		}
		return id, d.bot.runner.Apply(tx, id, action)
	})
}

func texts[T ~string](values []T) []string {
	converted := make([]string, len(values))
	for i, value := range values {
		converted[i] = string(value)
	}
	return converted
}
