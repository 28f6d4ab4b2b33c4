package prompt

import (
	"slices"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/board"
	"github.com/convene/convene/collab/project"
)

type projectBrief struct {
	Setting
	Project  *project.Project
	Board    boardBrief
	Task     board.Entry // of a worker
	Feedback []collab.Output
	Review   collab.Output
}

// boardBrief is the part of a board that one agent is shown.
type boardBrief struct {
	Entries board.Board
	Omitted int // discussion entries that did not fit
}

func forProject(s Setting, p *project.Project) (Prompt, error) {
	entries := s.Records.Board()
	brief := projectBrief{Setting: s, Project: p}
	brief.Task, _ = entries.Task(s.Turn.Subject)
	if s.Turn.Job == project.Work {
		// A worker needs its own earlier findings, and can ask for the others'.
		entries = slices.Clone(entries)
		for i := range entries {
			if entries[i].ID != brief.Task.ID {
				entries[i].Findings = ""
			}
		}
	}
	brief.Board = briefBoard(entries, s.Agent.Name, s.Budget*3/2, p.Report, brief.Task.ID)
	for _, feedback := range p.Feedback {
		if feedback.Phase <= p.Phase {
			brief.Feedback = append(brief.Feedback, s.Records.Output(feedback.Text))
		}
	}
	if s.Turn.Job == project.Polish && p.Review != 0 {
		brief.Review = s.Records.Output(p.Review)
	}
	prompt, err := single(s, "project.md", brief)
	prompt.Cue.Among = p.Team.Workers
	if s.Turn.Job == project.Work {
		prompt.Cue.Topic, prompt.Cue.Among = brief.Task.Name(), []string{brief.Task.Key}
	}
	return prompt, err
}

// briefBoard fits what an agent may see to a budget, leaving out the progress
// area. The oldest discussion goes first, and then the longest texts are cut,
// except in the entries that the agent is to work on.
func briefBoard(entries board.Board, agent string, budget int, whole ...board.EntryID) boardBrief {
	entries = entries.SeenBy(agent)
	var brief boardBrief
	for _, t := range []board.Type{board.Requirement, board.Plan, board.Task} {
		brief.Entries = append(brief.Entries, entries.Where(func(e board.Entry) bool { return e.Type == t })...)
	}
	var texts []*string
	for i := range brief.Entries {
		if entry := &brief.Entries[i]; slices.Contains(whole, entry.ID) {
			budget -= Tokens(entry.Content + entry.Findings)
		} else {
			texts = append(texts, &entry.Content, &entry.Findings)
		}
	}
	budget = share(texts, budget)
	discussion := entries.Where(func(e board.Entry) bool { return e.Type == board.Discussion })
	for brief.Omitted = len(discussion); brief.Omitted > 0; brief.Omitted-- {
		if budget -= Tokens(discussion[brief.Omitted-1].Content); budget < 0 {
			break
		}
	}
	brief.Entries = append(brief.Entries, discussion[brief.Omitted:]...)
	return brief
}

// share gives each text an equal part of a budget, passing what a short one
// does not need to the longer. It returns what is left.
func share(texts []*string, budget int) int {
	const least = 100 // tokens
	slices.SortStableFunc(texts, func(a, b *string) int { return Tokens(*a) - Tokens(*b) })
	for i, text := range texts {
		if part := max(least, budget/(len(texts)-i)); Tokens(*text) > part {
			*text = Cut(*text, part) + "\n[Cut here to fit your context. Say so if the rest matters.]"
		}
		budget -= Tokens(*text)
	}
	return budget
}
