// Package rehearsal is a stand-in for a language model. It walks every flow
// with placeholder text, so that Convene can be tried with no set-up.
package rehearsal

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"text/template"

	"github.com/convene/convene/bot/agent"
)

// Each file holds one template for each job, in one language.
//
//go:embed lines/*.md
var files embed.FS

type model struct{ lines *template.Template }

// New returns the stand-in, speaking "zh" or else English.
func New(language string) agent.Model {
	if language != "zh" {
		language = "en"
	}
	return model{template.Must(template.ParseFS(files, "lines/*."+language+".md"))}
}

// Complete implements [agent.Model].
func (m model) Complete(ctx context.Context, request agent.Request) (agent.Response, error) {
	if err := ctx.Err(); err != nil {
		return agent.Response{}, err
	}
	answer := agent.Message{Role: agent.Assistant}
	if len(request.Tools) > 0 && len(request.Messages[len(request.Messages)-1].Results) == 0 {
		answer.Calls = m.calls(request.Cue)
	}
	if len(answer.Calls) == 0 {
		job := request.Cue.Job
		if m.lines.Lookup(job) == nil {
			job = "reply"
		}
		answer.Text = m.line("notice", request.Cue) + "\n\n" + m.line(job, request.Cue)
	}
	return agent.Response{Message: answer}, nil
}

func (m model) line(name string, cue agent.Cue) string {
	var text strings.Builder
	if err := m.lines.ExecuteTemplate(&text, name, cue); err != nil {
		return err.Error()
	}
	return strings.TrimSpace(text.String())
}

type boardUpdate struct {
	ItemType string `json:"item_type"`
	ItemKey  string `json:"item_key"`
	Title    string `json:"title,omitempty"`
	Content  string `json:"content"`
	Status   string `json:"status,omitempty"`
	Assignee string `json:"assignee,omitempty"`
}

// calls uses the board as a real model would, so that there is one to look at.
func (m model) calls(cue agent.Cue) []agent.ToolCall {
	var updates []boardUpdate
	switch cue.Job {
	case "scope":
		updates = append(updates, boardUpdate{ItemType: "requirement", ItemKey: "scope", Title: m.line("scope title", cue), Content: m.line("scope content", cue)})
		for i, worker := range cue.Among {
			title := m.line(fmt.Sprintf("task title %d", i%3+1), cue)
			updates = append(updates, boardUpdate{ItemType: "task", ItemKey: fmt.Sprintf("part%d", i+1), Title: title, Content: m.checklist(cue, " ", " "), Assignee: worker})
		}
	case "work":
		for _, key := range cue.Among {
			updates = append(updates,
				boardUpdate{ItemType: "task", ItemKey: key, Content: m.checklist(cue, "x", ">")},
				boardUpdate{ItemType: "task", ItemKey: key, Content: m.checklist(cue, "x", "x"), Status: "done"})
		}
	}
	calls := make([]agent.ToolCall, len(updates))
	for i, update := range updates {
		arguments, _ := json.Marshal(update) // it holds only strings
		calls[i] = agent.ToolCall{ID: fmt.Sprintf("call%d", i+1), Name: "board_update", Arguments: string(arguments)}
	}
	return calls
}

func (m model) checklist(cue agent.Cue, first, second string) string {
	return fmt.Sprintf("- [%s] %s\n- [%s] %s", first, m.line("step 1", cue), second, m.line("step 2", cue))
}
