package router

import (
	"errors"
	"slices"

	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// listLimit is how many runs a list shows.
const listLimit = 20

func isReply(run *collab.Run) bool { return !view.HasPanel(run) }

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

func (r *request) listRuns(cmd command.Runs) error {
	if !cmd.Mine {
		runs, err := r.tx.Runs(persistence.RunQuery{Room: r.room, Listed: true, Limit: listLimit})
		if err != nil {
			return err
		}
		return r.whisper(r.View.Runs(view.RoomRuns, runs))
	}
	policy := r.View.Policy
	query := persistence.RunQuery{Platform: r.room.Platform, Waiting: true, WaitsFor: r.who.ID, Limit: 10 * listLimit}
	if slices.Contains(policy.Approvers, r.who.ID) {
		query.WaitsFor = ""
	}
	// An answer that others can read must not name other rooms' runs.
	if !r.seesOtherRooms() {
		query.Room = r.room
	}
	runs, err := r.tx.Runs(query)
	if err != nil {
		return err
	}
	var mine []*collab.Run
	for _, run := range runs {
		awaits := func(gate collab.Gate) bool {
			return matters(run, gate) && slices.Contains(policy.Awaited(run, gate), r.who.ID)
		}
		if len(mine) == listLimit || !slices.ContainsFunc(run.Gates, awaits) {
			continue
		}
		thread, err := r.tx.Thread(run.Thread)
		switch {
		case err != nil:
			return err
		case run.Owner.ID == r.who.ID:
		case thread.Direct:
			continue
		case run.Room != r.room:
			// To be an approver is not to be in every channel, and this one may be private.
			untitled := *run
			untitled.Title, run = r.View.Elsewhere(run.Room), &untitled
		}
		mine = append(mine, run)
	}
	return r.whisper(r.View.Runs(view.MyRuns, mine))
}

// stop with no id means the one run at hand: a plain reply only if nothing
// else is running, and then the person's own.
func (r *request) stop(cmd command.Stop) error {
	stop := func(run *collab.Run) error { return r.Runner.Apply(r.tx, run.ID, collab.Stop{By: r.who}) }
	if cmd.Run != "" {
		return r.onNamed(cmd.Run, stop)
	}
	runs, inThread, err := r.runsHere(persistence.RunQuery{Active: true, Limit: 10 * listLimit})
	if err != nil {
		return err
	}
	if !inThread && r.Place.Thread != "" {
		return collab.Refusal{Reason: nothingRunning} // it would be a surprise to stop another thread's
	}
	runs = slices.DeleteFunc(runs, func(run *collab.Run) bool { return run.Parent != "" })
	if listed := slices.DeleteFunc(slices.Clone(runs), isReply); len(listed) > 0 {
		return r.onOnly(listed, stop)
	}
	if own := slices.DeleteFunc(slices.Clone(runs), func(run *collab.Run) bool { return run.Owner.ID != r.who.ID }); len(own) > 0 || !inThread {
		runs = own
	}
	if len(runs) == 0 {
		return collab.Refusal{Reason: nothingRunning}
	}
	return stop(runs[0])
}

func (r *request) onNamed(id collab.RunID, act func(*collab.Run) error) error {
	run, err := r.runNamed(id)
	if err != nil {
		return err
	}
	return act(run)
}

// onOnly acts on a single run, and asks which is meant among several.
func (r *request) onOnly(runs []*collab.Run, act func(*collab.Run) error) error {
	if len(runs) > 1 {
		return r.whisper(r.View.Runs(view.WhichRun, runs[:min(listLimit, len(runs))]))
	}
	return act(runs[0])
}

// onWaiting acts on the named run, or on the one at hand that waits at a gate.
func (r *request) onWaiting(id collab.RunID, act func(*collab.Run) error) error {
	if id != "" {
		return r.onNamed(id, act)
	}
	runs, inThread, err := r.runsHere(persistence.RunQuery{Waiting: true, Limit: 10 * listLimit})
	runs = slices.DeleteFunc(runs, func(run *collab.Run) bool { return !matters(run, run.Gates[0]) })
	if err != nil {
		return err
	} else if len(runs) == 0 || !inThread && r.Place.Thread != "" {
		return collab.Refusal{Reason: nothingWaiting}
	}
	return r.onOnly(runs, act)
}
