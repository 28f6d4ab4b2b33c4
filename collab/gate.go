package collab

import (
	"fmt"
	"slices"
	"strings"
)

// GateID names one revision of a gate. When what a gate shows changes, it is
// withdrawn and another opens, so a decision counts only for what was seen.
type GateID int

// Purpose is what a gate is for. Each flow names its own, besides Trouble.
type Purpose string

// Trouble is the purpose of a gate that follows a failed turn.
const Trouble Purpose = "trouble"

// managed reports whether such a gate is for whoever manages the run, where
// others are for its deciders.
func (p Purpose) managed() bool { return p == Trouble || p == Doubt || p == NoCredit || p == DayCap }

// Choice is something that a person can do at a gate.
type Choice string

// The choices.
const (
	Approve    Choice = "approve" // the only one that can need a quorum
	Revise     Choice = "revise"  // takes Decision.Text
	Reject     Choice = "reject"
	Continue   Choice = "continue"
	Edit       Choice = "edit" // takes Decision.Text
	Regenerate Choice = "regenerate"
	Pick       Choice = "pick" // takes Decision.Target
	Extend     Choice = "extend"
	Retry      Choice = "retry"
	Skip       Choice = "skip"
	Allow      Choice = "allow"
	Deny       Choice = "deny"
	Raise      Choice = "raise"
	Halt       Choice = "stop"
)

// Gate is a point where a run waits for a person.
type Gate struct {
	ID      GateID   `json:"id"`
	Purpose Purpose  `json:"purpose"`
	Subject string   `json:"subject,omitempty"` // the flow's own key
	Choices []Choice `json:"choices"`

	Approvers []UserID `json:"approvers,omitempty"` // in place of the policy's
	Quorum    int      `json:"quorum,omitempty"`    // of those Approvers
	Delegate  Person   `json:"delegate,omitzero"`
	Approvals []Person `json:"approvals,omitempty"`

	Turn    Turn    `json:"turn,omitzero"`    // that failed, or was the first to be held
	Failure Failure `json:"failure,omitzero"` // for Trouble
	Snag    Snag    `json:"snag,omitzero"`    // for a gate that holds turns
}

// Offers reports whether a choice can be made at the gate.
func (g Gate) Offers(choice Choice) bool { return slices.Contains(g.Choices, choice) }

// Decision is a person's answer to a gate.
type Decision struct {
	By       Actor
	Choice   Choice
	Text     string // feedback, or an edited draft
	Target   string // what the choice applies to, in the flow's own terms
	Attached string // the message that Text came in, if it has files
}

// Ruling is how a gate ended. Its Choice is empty if the gate was withdrawn.
type Ruling struct {
	Gate   GateID `json:"gate"`
	Choice Choice `json:"choice,omitempty"`
	By     Person `json:"by,omitzero"`
}

// Open makes the run wait at a gate.
func (s *Step) Open(gate Gate) {
	gate.ID, gate.Approvals = GateID(s.serial()), nil
	s.Run.Gates = append(s.Run.Gates, gate)
	s.emit(GateOpened{gate})
}

// Withdraw closes a gate with no decision.
func (s *Step) Withdraw(gate Gate) { s.close(gate, Ruling{Gate: gate.ID}) }

// Reissue replaces a gate with a new revision, which has no approvals.
func (s *Step) Reissue(gate Gate) {
	s.Withdraw(gate)
	s.Open(gate)
}

func (s *Step) close(gate Gate, ruling Ruling) {
	s.Run.Gates = slices.DeleteFunc(s.Run.Gates, func(g Gate) bool { return g.ID == gate.ID })
	s.Run.Settled = ruling
	s.emit(GateClosed{Gate: gate, Ruling: ruling})
}

func (s *Step) update(gate Gate) {
	s.Run.Gates[slices.IndexFunc(s.Run.Gates, func(g Gate) bool { return g.ID == gate.ID })] = gate
	s.emit(GateChanged{gate})
}

// Alone reports whether the owner of a run could pass its gates with nobody
// else, as they must in a direct conversation.
func (p Policy) Alone(owner UserID) bool {
	return len(p.Approvers) == 0 || p.Quorum <= 1 && slices.Contains(p.Approvers, owner)
}

// Admit returns the gate if the person may make the choice there now, and
// otherwise says why not.
func (p Policy) Admit(run *Run, id GateID, who Actor, choice Choice) (Gate, error) {
	gate, open := run.Gate(id)
	switch {
	case !open && run.Settled.Gate == id && run.Settled.By.ID != "":
		return gate, Refusal{Reason: AlreadyDecided, Name: run.Settled.By.Name}
	case !open || !gate.Offers(choice):
		return gate, Refusal{Reason: Stale}
	case p.MayDecide(run, gate, who, choice):
		return gate, nil
	case gate.Purpose == DayCap && choice == Raise:
		return gate, Refusal{Reason: NotAdmin}
	case gate.Purpose.managed() || choice == Halt:
		return gate, Refusal{Reason: NotManager, Name: run.Owner.Name}
	case len(p.named(gate)) > 0:
		return gate, Refusal{Reason: NotApprover}
	case gate.Delegate.ID != "":
		return gate, Refusal{Reason: NotDecider, Name: gate.Delegate.Name}
	}
	return gate, Refusal{Reason: NotDecider, Name: run.Owner.Name}
}

// Decide is the only way through a gate.
type Decide struct {
	Gate GateID
	Decision
}

// Apply implements [Action].
func (a Decide) Apply(s *Step) error {
	gate, err := s.Policy.Admit(s.Run, a.Gate, a.By, a.Choice)
	if err != nil {
		return err
	}
	if (a.Choice == Revise || a.Choice == Edit) && strings.TrimSpace(a.Text) == "" {
		return Refusal{Reason: NeedsText}
	}
	s.Audit(a.By.Person, string(a.Choice), strings.TrimSpace(fmt.Sprintf("%s %s (gate %d) %s", gate.Purpose, gate.Subject, gate.ID, a.Text)))
	if a.Choice == Approve {
		gate.Approvals = s.standingApprovals(gate)
		// A repeat is let through when a lowered quorum is already met.
		if !s.Policy.approved(gate, a.By.ID) {
			gate.Approvals = append(gate.Approvals, a.By.Person)
		} else if len(gate.Approvals) < s.Policy.Needed(gate) {
			return Refusal{Reason: AlreadyApproved}
		}
		if len(gate.Approvals) < s.Policy.Needed(gate) {
			s.update(gate)
			return nil
		}
	}
	if a.Attached != "" {
		s.Run.Attached = append(s.Run.Attached, a.Attached)
	}
	s.close(gate, Ruling{Gate: gate.ID, Choice: a.Choice, By: a.By.Person})
	switch {
	case a.Choice == Halt:
		s.End(Stopped, a.By.Person)
	case gate.Purpose == Trouble:
		s.resolveTrouble(gate, a.Choice)
	case gate.Purpose.Holds():
		s.release(gate, a.Choice, a.By.Person)
	default:
		return s.Run.Flow.Decided(s, gate, a.Decision)
	}
	return nil
}

// standingApprovals leaves out those of people who may no longer decide.
func (s *Step) standingApprovals(gate Gate) []Person {
	deciders := s.Policy.Deciders(s.Run, gate)
	return slices.DeleteFunc(slices.Clone(gate.Approvals), func(p Person) bool { return !slices.Contains(deciders, p.ID) })
}

// HandOver gives a run's open gates to a colleague, who then decides in place
// of the owner, or beside any named approvers.
type HandOver struct {
	By Actor
	To Person
}

// Apply implements [Action].
func (a HandOver) Apply(s *Step) error {
	if !a.By.Admin && a.By.ID != s.Run.Owner.ID {
		return Refusal{Reason: NotOwner, Name: s.Run.Owner.Name}
	}
	gates := slices.DeleteFunc(slices.Clone(s.Run.Gates), func(g Gate) bool { return g.Purpose.managed() })
	if len(gates) == 0 {
		return Refusal{Reason: NoOpenGate, Name: string(s.Run.ID)}
	}
	for _, gate := range gates {
		// Otherwise an owner could get around the approvers by naming a friend.
		if named := s.Policy.named(gate); len(named) > 0 && !a.By.Admin && !slices.Contains(named, a.To.ID) {
			return Refusal{Reason: onlyAdminAdds}
		}
		gate.Delegate = a.To
		gate.Approvals = s.standingApprovals(gate)
		s.update(gate)
		s.emit(GateCalled{Gate: gate, HandedBy: a.By.Person})
	}
	s.Audit(a.By.Person, "hand over", string(a.To.ID))
	return nil
}

// Remind notifies the deciders of a gate that is still open.
type Remind struct{ Gate GateID }

// Apply implements [Action].
func (a Remind) Apply(s *Step) error {
	gate, open := s.Run.Gate(a.Gate)
	if !open {
		return Refusal{Reason: Stale}
	}
	if gate.Purpose == DayCap {
		return Lift{DayCap}.Apply(s) // its reminder is due when the day ends
	}
	s.emit(GateCalled{Gate: gate})
	return nil
}
