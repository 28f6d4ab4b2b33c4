package chain

import (
	"slices"

	"github.com/convene/convene/collab"
)

// CanRerun reports whether a step has all that it needs to be run again.
func (c *Chain) CanRerun(i int) bool { return c.ready(i) && c.Progress[i].State != Bypassed }

// Rerun prepares a new run that begins at a step of this one, whose id and
// records are given, and reuses what does not depend on that step.
func (c *Chain) Rerun(id collab.RunID, records collab.Records, from int) (*Chain, error) {
	if !c.CanRerun(from) {
		return nil, collab.Refusal{Reason: NotReached, Name: string(id)}
	}
	again := blank(c.Plan, records.Output(c.Request).Text, c.Inputs)
	again.RerunOf = id
	redo := append(c.Plan.downstream(from), from)
	for i, old := range c.Progress {
		if slices.Contains(redo, i) || !old.State.Settled() {
			continue
		}
		p := &again.Progress[i]
		*p = Progress{State: old.State, Editor: old.Editor, Reused: true}
		if old.Output != 0 {
			again.unsaved = append(again.unsaved, unsaved{records.Output(old.Output), &p.Output})
		}
		if old.Values != 0 {
			again.unsaved = append(again.unsaved, unsaved{records.Output(old.Values), &p.Values})
		}
	}
	return again, nil
}

// KeepFilesOf has a chain that is yet to start read the files that a run was given.
func (c *Chain) KeepFilesOf(run *collab.Run) {
	if c.attached = slices.Clone(run.Attached); run.Asked != "" {
		c.attached = slices.Insert(c.attached, 0, run.Asked)
	}
}
