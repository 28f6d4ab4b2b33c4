package bot

import (
	"fmt"
	"slices"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/project"
	"github.com/convene/convene/persistence"
)

// listLimit is how many runs a list shows.
const listLimit = 20

func (r *request) slash(event chat.Command) (err error) {
	if r.addresses, err = r.handler.addresses(r.tx.Reader, r.Place.Room, event.Text, event.Mentions); err != nil {
		return err
	}
	r.text = event.Text
	cmd, err := command.Parse(command.Input{Text: event.Name + " " + spelt(event.Text, r.addresses), Agents: r.view.Team.Names()})
	if err != nil {
		return err
	}
	if event.CannotPost && posts(cmd) {
		return collab.Refusal{Reason: cannotPost}
	}
	if err := r.tx.HeardOf(r.room, time.Now()); err != nil {
		return err
	}
	if cmd, ok := cmd.(command.HandOver); ok {
		return r.handOver(cmd, event.Mentions)
	}
	return r.obey(cmd)
}

// posts reports whether a command may need to write in the room.
func posts(cmd command.Command) bool {
	switch cmd := cmd.(type) {
	case command.Chain:
		return cmd.Verb != command.ChainList && cmd.Verb != command.ChainHistory
	case command.Help, command.Agents, command.Cards, command.Runs, command.Stop, command.Spending, command.Memory:
		return false
	}
	return true
}

func (r *request) obey(cmd command.Command) error {
	switch cmd := cmd.(type) {
	case command.Help:
		return r.whisper(r.view.Help(r.roster))
	case command.Agents:
		return r.whisper(r.view.Agents(r.roster))
	case command.Cards:
		return r.whisper(r.view.Cards(r.cards.Get()))
	case command.Runs:
		return r.listRuns(cmd)
	case command.Stop:
		return r.stop(cmd)
	case command.Collab:
		return r.collab(cmd)
	case command.Chain:
		return r.chain(cmd)
	case command.Debate:
		return r.debate(cmd)
	case command.Board:
		return r.showBoard(cmd)
	case command.PlanHistory:
		return r.planHistory(cmd)
	case command.PlanDiff:
		return r.planDiff(cmd)
	case command.Gate:
		return r.onWaiting(cmd.Run, func(run *collab.Run) error { return r.runner.Repost(r.tx, run.ID) })
	case command.HandOver:
		return r.handOver(cmd, r.mentions())
	case command.Members:
		return r.setMembers(cmd)
	case command.Spending:
		return r.showUsage()
	case command.Memory:
		return r.listMemory()
	case command.Forget:
		return r.forget(cmd)
	case command.Knowledge:
		return r.knowledgeCommand(cmd)
	case command.Leader:
		return r.setLeader(cmd)
	}
	return fmt.Errorf("no way to obey %T", cmd)
}

func (r *request) collab(cmd command.Collab) error {
	if err := r.approversCanCome(); err != nil {
		return err
	}
	card, err := r.cards.Get().Find(cmd.Card)
	if err != nil {
		return err
	}
	if err := r.present(cmd.With); err != nil {
		return err
	}
	team, err := r.roster.Cast(card, cmd.With)
	if err != nil {
		return err
	}
	return r.launch(cmd.Goal, &project.Project{Goal: cmd.Goal, Card: card, Team: team})
}

func (r *request) listRuns(cmd command.Runs) error {
	if !cmd.Mine {
		runs, err := r.tx.Runs(persistence.RunQuery{Room: r.room, Listed: true, Limit: listLimit})
		if err != nil {
			return err
		}
		return r.whisper(r.view.Runs("room", runs))
	}
	policy := r.view.Policy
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
			untitled.Title, run = r.view.Elsewhere(run.Room), &untitled
		}
		mine = append(mine, run)
	}
	return r.whisper(r.view.Runs("mine", mine))
}

// stop with no id means the one run at hand: a plain reply only if nothing
// else is running, and then the person's own.
func (r *request) stop(cmd command.Stop) error {
	stop := func(run *collab.Run) error { return r.runner.Apply(r.tx, run.ID, collab.Stop{By: r.who}) }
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
		return r.whisper(r.view.Runs("which", runs[:min(listLimit, len(runs))]))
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

func (r *request) setMembers(cmd command.Members) error {
	if !cmd.All && len(cmd.Names) == 0 {
		return r.whisper(r.view.Agents(r.roster))
	}
	members, err := r.view.Team.Pick(cmd.Names)
	if err != nil {
		return err
	}
	r.settings.Members = members.Names()
	return r.saveRoom()
}

func (r *request) setLeader(cmd command.Leader) error {
	if cmd.Name == "" {
		return r.whisper(r.view.Agents(r.roster))
	}
	if err := r.present([]string{cmd.Name}); err != nil {
		return err
	}
	leader, err := r.roster.Pick([]string{cmd.Name})
	if err != nil {
		return err
	}
	r.settings.Leader = leader[0].Name
	return r.saveRoom()
}

func (r *request) saveRoom() error {
	if err := r.tx.SaveSettings(r.room, r.settings); err != nil {
		return err
	}
	return r.announce(r.view.RoomChanged(r.who.Name, r.view.Team.In(r.settings)))
}
