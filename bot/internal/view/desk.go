package view

import (
	"slices"
	"strconv"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/collab/debate"
	"github.com/convene/convene/collab/project"
)

// Stage says in a few words how far a run has got.
func (v *View) Stage(run *collab.Run) string { return v.of(Scene{Run: run}).stage() }

// Activity says in a few words what a turn is for.
func (v *View) Activity(scene Scene, turn collab.Turn) string { return v.of(scene).activity(turn) }

// StepStanding names a step of a chain, and says where it stands.
func (v *View) StepStanding(scene Scene, c *chain.Chain, step int) (string, chain.State) {
	return v.stepLabel(c.Plan.Definition, step), chainView{v, scene, c}.state(step)
}

// AllButtons is a gate's buttons, and one for each choice that chat has people type.
func (v *View) AllButtons(scene Scene, gate collab.Gate) []chat.Button {
	buttons := v.GateOpen(scene, gate).Buttons
	for _, button := range v.choices(scene.Run, gate, gate.Choices...) {
		picks := button.Action == decision(scene.Run, gate, collab.Pick).ID() // each option has its own
		if !picks && !slices.ContainsFunc(buttons, func(b chat.Button) bool { return b.Action == button.Action }) {
			buttons = append(buttons, button)
		}
	}
	return buttons
}

// EntryDiff shows the lines that differ between two versions of an entry.
func EntryDiff(before, after board.Entry) string {
	return diff(lines(before.Title, before.Content), lines(after.Title, after.Content))
}

// Result is what a run has come to, in Markdown: a project's report, a finished
// chain's last outputs, or a debate's verdict. It is empty until there is one.
func (v *View) Result(scene Scene) string {
	switch flow := scene.Run.Flow.(type) {
	case *project.Project:
		report, _ := scene.Records.Board().Public(board.Plan).Get(flow.Report)
		return report.Content
	case *chain.Chain:
		if scene.Run.Status == collab.Done {
			return paragraphs(mapped(flow.Results(), chainView{v, scene, flow}.output)...)
		}
	case *debate.Debate:
		if flow.Ending.Status != "" {
			d := v.debateView(scene, flow)
			verdict := d.verdict(debate.Concluded{})
			parts := []string{"## " + Literal(verdict.Title), verdict.Text}
			for _, section := range verdict.Sections {
				parts = append(parts, "### "+Literal(section.Title), section.Text)
			}
			return paragraphs(append(parts, mapped(flow.Choices, d.choice)...)...)
		}
	}
	return ""
}

// Export writes out a whole run in Markdown.
func (v *View) Export(scene Scene, trail []collab.Audited) string {
	run := scene.Run
	parts := []string{"# " + Literal(run.Title)}
	switch flow := run.Flow.(type) {
	case *project.Project:
		parts = append(parts, quote(flow.Goal))
		entries := scene.Records.Board()
		for _, t := range board.Types() {
			parts = append(parts, "## "+v.Say("area."+string(t)), v.area(entries.Public(t), true))
			for _, task := range entries.Public(t).Where(func(e board.Entry) bool { return e.Findings != "" }) {
				parts = append(parts, "### "+Literal(task.Name()), closeFence(task.Findings))
			}
		}
	case *chain.Chain:
		parts = append(parts, quote(scene.Records.Output(flow.Request).Text))
		for i, progress := range flow.Progress {
			if progress.Output != 0 {
				parts = append(parts, "## "+Literal(v.stepLabel(flow.Plan.Definition, i)), closeFence(scene.Records.Output(progress.Output).Text))
			}
		}
	case *debate.Debate:
		parts = []string{closeFence(string(v.debateView(scene, flow).markdownRecord(flow.Record(run, scene.Records)).Data))}
	}
	rows := make([]string, len(trail))
	for i, line := range trail {
		rows[i] = strconv.Itoa(i+1) + ". " + joinDots(line.At.UTC().Format("2006-01-02 15:04:05 UTC"), Literal(line.Who.Name), Literal(line.What), Literal(line.Detail))
	}
	footer := joinDots(code(string(run.ID)), v.status(run), v.Fill("panel.owner", args{"Name": Literal(run.Owner.Name)}), v.spent(scene.Records.Spent()))
	return paragraphs(append(parts, "## "+v.Say("export.trail"), lines(rows...), footer)...) + "\n"
}
