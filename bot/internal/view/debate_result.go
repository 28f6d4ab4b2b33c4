package view

import "github.com/convene/convene/collab/debate"

// HandedBack puts into words the result that a child run gives its parent.
func (v *View) HandedBack(scene Scene, result string) string {
	d, ok := scene.Run.Flow.(*debate.Debate)
	if !ok || result == "" {
		return result
	}
	return d.WithSummary(v.debateView(scene, d).summary(), result)
}

// summary is what a parent run's agents are given to work from.
func (v debateView) summary() string {
	r := v.debate.Record(v.Run, v.Records)
	decision := v.Say("debate.summary.undecided")
	if r.Decision != "" {
		decision = v.Fill("debate.summary.decision", args{"Option": r.Decision})
	}
	parts := []string{
		v.Fill("debate.title", args{"Title": r.Topic}),
		lines(v.Say("debate.status."+string(r.Status)), v.outcome(r), decision),
	}
	for _, count := range r.Final.Counts {
		votes := v.Fill("debate.summary.votes", args{"Option": count.Option, "Votes": len(count.Speakers), "Speakers": r.Final.Speakers})
		if best, ok := r.Best(count.Option); ok {
			votes = lines(votes, v.Fill("debate.summary.best", args{"Name": best.Speaker}), best.Prose())
		}
		parts = append(parts, votes)
	}
	return paragraphs(parts...)
}

func (v debateView) result() string {
	if v.debate.Ending.Status == "" {
		return ""
	}
	verdict := v.verdict(debate.Concluded{})
	parts := []string{"## " + Literal(verdict.Title), verdict.Text}
	for _, section := range verdict.Sections {
		parts = append(parts, "### "+Literal(section.Title), section.Text)
	}
	return paragraphs(append(parts, mapped(v.debate.Choices, v.choice)...)...)
}

func (v debateView) export() []string {
	return []string{closeFence(string(v.markdownRecord(v.debate.Record(v.Run, v.Records)).Data))}
}
