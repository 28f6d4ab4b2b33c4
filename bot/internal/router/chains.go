package router

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/persistence"
)

// The reasons for refusing something about a chain.
const (
	unknownChain   collab.Reason = "unknown_chain"
	noRoomChain    collab.Reason = "no_room_chain"
	staleRoomChain collab.Reason = "stale_room_chain"
	textInChain    collab.Reason = "text_in_chain"
	notAChain      collab.Reason = "not_a_chain"
	noChainRun     collab.Reason = "no_chain_run"
	noPause        collab.Reason = "no_pause"
	noReplacement  collab.Reason = "no_replacement"
)

func (r *request) chain(cmd command.Chain) error {
	switch cmd.Verb {
	case command.ChainRun:
		return r.runChain(cmd.Text)
	case command.ChainSet:
		return r.setChain(cmd.Text)
	case command.ChainUnset:
		return r.unsetChain()
	case command.ChainList:
		return r.listChains()
	case command.ChainShow:
		return r.showChain(cmd)
	case command.ChainHistory:
		runs, err := r.tx.Runs(persistence.RunQuery{Room: r.room, Kind: chain.Kind, Limit: listLimit})
		if err != nil {
			return err
		}
		return r.whisper(r.View.ChainHistory(runs))
	case command.ChainRerun:
		return r.rerunNamed(cmd)
	case command.ChainEdit:
		return r.editByReplies()
	}
	return fmt.Errorf("no way to obey /chain %s", cmd.Verb)
}

// writesOutChain reports whether a message is a chain, and not an arrow between people.
func (r *request) writesOutChain(addressed bool) bool {
	return (addressed || r.Direct) && !r.leadsWithPerson() && command.IsChain(r.wording(), r.View.Team.Names())
}

// roomChain starts the room's own chain for a new message to Convene, or to
// the chain's first agent alone.
func (r *request) roomChain(toBot bool, agents []string) (handled bool, err error) {
	if r.settings.Chain == "" || r.Place.Thread != "" {
		return false, nil
	}
	plan, _, broken := r.plan(r.settings.Chain)
	switch toBot = toBot && len(agents) == 0; {
	case toBot && broken != nil:
		return true, collab.Refusal{Reason: staleRoomChain, Name: r.settings.Chain}
	case toBot:
		return true, r.startChain(plan, r.wording())
	case broken == nil && slices.Equal(agents, []string{plan.FirstAgent()}):
		return true, r.startChain(plan, afterName(r.wording(), agents[0]))
	}
	return false, nil
}

// afterName returns a text without a mention of an agent that leads it.
func afterName(text, agent string) string {
	if a := (command.Directory{Agents: []string{agent}}).Addresses(text, nil); len(a) > 0 && a[0].Start == 0 && a[0].Agent != "" {
		return strings.TrimSpace(strings.TrimLeft(text[a[0].End:], ":：,， \u00a0"))
	}
	return text
}

// plan reads a chain's name or its steps, and staffs it from the room. rest is
// whatever followed.
func (r *request) plan(text string) (plan chain.Plan, rest string, err error) {
	name, rest := command.CutName(text)
	d, named := r.Library.Workflows.Get().Find(name)
	if !named {
		if d, rest, err = r.writtenOut(text, name); err != nil {
			return plan, "", err
		}
	}
	plan = r.cast(d)
	if err := r.staffed(plan); err != nil {
		return plan, "", err
	}
	err = plan.Seat(r.roster.Debaters, r.Debates)
	return plan, rest, err
}

// writtenOut reads a chain's steps. One that fails at its first word was more
// likely meant as a name.
func (r *request) writtenOut(text, name string) (chain.Definition, string, error) {
	d, rest, err := chain.ParseLine(text)
	if len(d.Steps) != 1 || command.IsChain(text, append(r.View.Team.Names(), d.Steps[0].Agent)) {
		return d, rest, err
	}
	_, isAgent := r.View.Team.Find(d.Steps[0].Agent)
	if _, isName := r.Library.Workflows.Get().Find(d.Steps[0].Agent); isAgent || isName && err != nil {
		return d, rest, err
	}
	return d, rest, collab.Refusal{Reason: unknownChain, Name: name, Known: r.Library.Workflows.Get().Names()}
}

// cast fills the roles from the room, and spells each agent as the team does.
func (r *request) cast(d chain.Definition) chain.Plan {
	plan := d.Cast(func(role string) (string, bool) {
		holder, ok := r.roster.WithRole(role)
		return holder.Name, ok
	}, r.roster.Leader)
	for i, step := range plan.Steps {
		if a, ok := r.View.Team.Find(step.Agent); ok {
			plan.Steps[i].Agent = a.Name
		}
	}
	return plan
}

// staffed refuses a plan that needs an agent whom the room lacks.
func (r *request) staffed(plan chain.Plan) error {
	agents := plan.Agents()
	_, unknown := r.roster.Pick(agents)
	return cmp.Or(r.present(agents), unknown)
}

func (r *request) runChain(text string) error {
	plan, request, err := r.plan(text)
	if err != nil {
		return err
	}
	return r.startChain(plan, request)
}

func (r *request) startChain(plan chain.Plan, text string) error {
	request, inputs, err := command.Inputs(text, plan.Inputs)
	if err != nil {
		return err
	}
	c, err := chain.New(plan, request, inputs)
	if err != nil {
		return err
	}
	forApprovers := func(step chain.Step) bool {
		return step.Pause || step.Approval != nil && len(step.Approval.Approvers) == 0
	}
	if slices.ContainsFunc(plan.Steps, forApprovers) {
		if err := r.approversCanCome(); err != nil {
			return err
		}
	}
	return r.launch(cmp.Or(request, text), c)
}

func (r *request) setChain(text string) error {
	plan, rest, err := r.plan(text)
	if err != nil {
		return err
	} else if rest != "" {
		return collab.Refusal{Reason: textInChain}
	}
	r.settings.Chain = cmp.Or(plan.Name, text)
	if err := r.tx.SaveSettings(r.room, r.settings); err != nil {
		return err
	}
	return r.announce(r.View.RoomChainSet(r.who.Name, plan))
}

func (r *request) unsetChain() error {
	if r.settings.Chain == "" {
		return collab.Refusal{Reason: noRoomChain}
	}
	r.settings.Chain = ""
	if err := r.tx.SaveSettings(r.room, r.settings); err != nil {
		return err
	}
	return r.announce(r.View.RoomChainUnset(r.who.Name, r.roster.Leader))
}

func (r *request) listChains() error {
	var plans []chain.Plan
	for _, name := range r.Library.Workflows.Get().Names() {
		plans = append(plans, r.cast(r.Library.Workflows.Get()[name]))
	}
	return r.whisper(r.View.Chains(plans, r.settings.Chain))
}

// showChain shows a definition, the room's own by default, or else a run.
func (r *request) showChain(cmd command.Chain) error {
	text := cmp.Or(cmd.Text, r.settings.Chain)
	if text == "" {
		return collab.Refusal{Reason: noRoomChain}
	}
	if d, named := r.Library.Workflows.Get().Find(text); named {
		return r.whisper(r.View.ChainPlan(r.cast(d)))
	}
	plan, _, err := r.plan(text)
	if refusal, ok := errors.AsType[collab.Refusal](err); ok && refusal.Reason == unknownChain && cmd.Run != "" {
		return r.showOutputs(cmd.Run)
	} else if err != nil {
		return err
	}
	return r.whisper(r.View.ChainPlan(plan))
}

// chainCandidates completes /chain: a verb, and then a name.
func (rt *Router) chainCandidates(typed string) []string {
	verb, rest, more := strings.Cut(typed, " ")
	switch {
	case !more:
		return command.ChainVerbs()
	case slices.Contains([]command.ChainVerb{command.ChainRun, command.ChainSet, command.ChainShow}, command.ChainVerb(verb)) && !strings.Contains(rest, " "):
		return rt.Library.Workflows.Get().Names()
	}
	return nil
}
