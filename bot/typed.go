package bot

import (
	"strings"

	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/runner"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// waiting is a gate that is open in a thread.
type waiting struct {
	run  *collab.Run
	gate collab.Gate
}

// atGate takes a reply as a typed decision, or offers to use it as one.
func (r *request) atGate(thread persistence.Thread, text string) (handled bool, err error) {
	if thread.ID == "" {
		return false, nil
	}
	runs, err := r.tx.Runs(persistence.RunQuery{Thread: thread.ID, Waiting: true})
	var open, typeable []waiting
	for _, run := range runs {
		for _, gate := range run.Gates {
			if open = append(open, waiting{run, gate}); gate.Offers(collab.Revise) {
				typeable = append(typeable, waiting{run, gate})
			}
		}
	}
	choice, feedback := command.Verdict(text)
	switch {
	case len(typeable) == 0 && len(open) > 0 && choice == collab.Approve:
		return true, collab.Refusal{Reason: needsClick}
	case len(typeable) == 0:
		return false, err
	case choice == "":
		return true, r.offer(typeable)
	case len(open) > 1:
		return true, collab.Refusal{Reason: severalGates}
	}
	return true, r.decideByReply(open[0], choice, feedback)
}

func (r *request) decideByReply(at waiting, choice collab.Choice, feedback string) error {
	if choice == collab.Approve && at.gate.Offers(collab.Continue) {
		choice = collab.Continue
	}
	if _, err := r.view.Policy.Admit(at.run, at.gate.ID, r.who, choice); err != nil {
		return err
	}
	posted, err := r.tx.PostedAt(runner.GateSubject(at.run.ID, at.gate.ID))
	if err != nil {
		return err
	}
	if posted.IsZero() || !posted.Before(r.message.At) {
		return collab.Refusal{Reason: gateIsNewer}
	}
	return r.runner.Apply(r.tx, at.run.ID, collab.Decide{Gate: at.gate.ID, Decision: collab.Decision{By: r.who, Choice: choice, Text: feedback}})
}

// offer asks about the newest gate that the person may decide, if there is one.
func (r *request) offer(gates []waiting) error {
	for _, at := range gates {
		if r.view.Policy.MayDecide(at.run, at.gate, r.who, collab.Revise) && strings.TrimSpace(r.text) != "" {
			return r.whisperAbout(runner.OfferSubject(at.run.ID, at.gate.ID), r.view.Offer(at.run, at.gate, r.message.ID))
		}
	}
	return nil
}
