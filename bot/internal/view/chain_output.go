package view

import (
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
)

func (v chainView) output(i int) string { return v.Records.Output(v.chain.Progress[i].Output).Text }

// document writes out the outputs of some steps, each whole under its heading.
func (v chainView) document(steps []int) string {
	var parts []string
	for _, i := range steps {
		if p := v.chain.Progress[i]; p.Output != 0 {
			heading := "## " + Literal(v.stepLabel(v.chain.Plan.Definition, i))
			if p.Editor != "" {
				heading = joinDots(heading, v.Fill("chain.edited_by", args{"Name": Literal(p.Editor)}))
			}
			parts = append(parts, heading, closeFence(v.output(i)))
		}
	}
	return paragraphs(parts...)
}

// outputsFile holds the request and every output. There is none without an output.
func (v chainView) outputsFile() []chat.File {
	outputs := v.document(v.chain.Plan.Numbered())
	if outputs == "" {
		return nil
	}
	request := closeFence(v.Records.Output(v.chain.Request).Text)
	return []chat.File{markdownFile(string(v.Run.ID)+"-outputs", paragraphs("## "+v.Say("chain.request"), request, outputs))}
}

func (v chainView) note(note collab.Note) chat.Message {
	d := v.chain.Plan.Definition
	switch note := note.(type) {
	case chain.Finished:
		done := chat.Message{Title: v.Say("chain.finished." + v.sort()), Tone: chat.Good, Files: v.outputsFile(), Menu: v.rerunMenu(), Footer: string(v.Run.ID)}
		if done.Text = v.Say("chain.finished.text"); done.Files == nil {
			done.Text = v.Say("chain.finished.empty")
		}
		return done
	case chain.Looped:
		loop := d.Steps[note.From].Loop
		fill := args{"Code": code(oneLine(loop.Until)), "To": v.stepNames(d, []int{note.To}), "Round": note.Round, "Max": max(loop.Max, note.Round)}
		return Text(v.Fill("chain.looped", fill))
	case chain.Remedied:
		return v.remedied(note)
	case chain.SentBack:
		return Text(lines(v.Fill("chain.sent_back", args{"Name": Literal(note.By.Name), "To": v.stepNames(d, note.To)}), quote(clip(note.Text, 1500))))
	case chain.Edited:
		edited := Text(lines(v.Fill("chain.edited", args{"Name": Literal(note.By.Name), "Agent": Literal(v.performer(d.Steps[note.Step]))}), quote(clip(note.Text, 1500))))
		if runes(note.Text) > 1500 {
			edited.Text = paragraphs(edited.Text, v.Say("more.in_file"))
			edited.Files = []chat.File{markdownFile(string(v.Run.ID)+"-edited", note.Text)}
		}
		return edited
	}
	return chat.Message{}
}

func (v chainView) remedied(note chain.Remedied) chat.Message {
	d := v.chain.Plan.Definition
	fill := args{"Step": bold(v.stepLabel(d, note.Step))}
	if note.Move == chain.Rollback {
		fill["To"] = v.stepNames(d, []int{note.To})
	}
	message := Text(v.Fill("chain.remedy."+string(note.Move), fill) + " " + v.Say("trouble."+string(note.Failure.Cause)))
	if note.Failure.Detail != "" {
		message.Text = lines(message.Text, quote(clip(note.Failure.Detail, 600)))
	}
	if note.Move == chain.Stop {
		message.Notify = []chat.UserID{chat.UserID(v.Run.Owner.ID)}
	}
	return message
}

func (v chainView) result() string {
	if v.Run.Status != collab.Done {
		return ""
	}
	return paragraphs(mapped(v.chain.Results(), v.output)...)
}

func (v chainView) export() []string {
	parts := []string{"# " + Literal(v.Run.Title), quote(v.Records.Output(v.chain.Request).Text)}
	for i, progress := range v.chain.Progress {
		if progress.Output != 0 {
			parts = append(parts, "## "+Literal(v.stepLabel(v.chain.Plan.Definition, i)), closeFence(v.output(i)))
		}
	}
	return parts
}
