package project

import (
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
)

// maxDebates bounds the debates behind one version of the plan.
const maxDebates = 2

// Consult has a child run settle a question while the lead is planning. Gate 2
// waits for it, and the lead then writes the plan with its result.
type Consult struct {
	Caller
	Topic string
	Flow  collab.Flow
}

// Apply implements [collab.Action].
func (a Consult) Apply(s *collab.Step) error {
	p, err := a.enterAsMember(s)
	if err != nil {
		return err
	}
	if _, planning := s.Run.TurnOn(Plan, ""); !planning || a.Agent != p.Team.Lead || a.For != nil {
		return collab.Misuse("only %s can start a debate, while writing the plan", p.Team.Lead)
	}
	if p.Debates >= maxDebates {
		return collab.Misuse("this plan has had its %d debates; decide the rest yourself", maxDebates)
	}
	p.Debates, p.Replan = p.Debates+1, true
	s.Audit(collab.Person{Name: a.Agent}, "start debate", a.Topic)
	s.Spawn(a.Topic, a.Topic, a.Flow)
	return nil
}

// ChildEnded implements [collab.Parent].
func (p *Project) ChildEnded(s *collab.Step, child collab.Child, status collab.Status, result string) {
	s.Write(board.Entry{
		Agent: p.Team.Lead, Type: board.Discussion, Key: "debate_" + string(child.Run),
		Title: child.Subject, Status: string(status), Content: result,
	}, p.Team.Lead)
	p.replan(s)
}

// replan gives the lead its next turn once nothing else is outstanding.
func (p *Project) replan(s *collab.Step) {
	if len(s.Run.Children)+len(s.Run.Turns)+len(s.Run.Gates) == 0 {
		p.Replan = false
		p.lead(s, Plan)
	}
}
