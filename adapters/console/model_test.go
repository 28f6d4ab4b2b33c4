package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/convene/convene/adapters/rehearsal"
	"github.com/convene/convene/bot/agent"
)

type modelFunc func(context.Context, agent.Request) (agent.Response, error)

func (f modelFunc) Complete(ctx context.Context, request agent.Request) (agent.Response, error) {
	return f(ctx, request)
}

func says(text string, calls ...agent.ToolCall) (agent.Response, error) {
	return agent.Response{Message: agent.Message{Role: agent.Assistant, Text: text, Calls: calls}, Usage: agent.Usage{Input: 1400 + 3*len(text), Output: 60 + len(text)}}, nil
}

func update(kind, key, title, assignee, content string) agent.ToolCall {
	arguments, _ := json.Marshal(struct {
		Kind     string `json:"item_type"`
		Key      string `json:"item_key"`
		Title    string `json:"title,omitempty"`
		Assignee string `json:"assignee,omitempty"`
		Content  string `json:"content"`
	}{kind, key, title, assignee, content})
	return agent.ToolCall{ID: key, Name: "board_update", Arguments: string(arguments)}
}

func asked(request agent.Request) (text string) {
	for _, message := range request.Messages {
		text += message.Text
	}
	return request.System + text
}

func usedTools(request agent.Request) bool {
	return len(request.Messages[len(request.Messages)-1].Results) > 0
}

const (
	projectGoal = "Choose a search engine for our docs"
	debateTopic = "SQLite or PostgreSQL for our first release? --with Architect,Developer,Analyst --options SQLite,PostgreSQL --rounds 3 --min-rounds 3"
	plan        = "1. Shortlist engines that we can host ourselves.\n2. Run the same **40 real queries** against each.\n3. Cost each one for a year, and recommend one."
	onCall      = "Nobody on this team is on call for a database server."
)

var tasks = []struct{ title, steps string }{
	{"Shortlist the engines", "- [%s] List those under an open licence\n- [%s] Check support for Chinese\n- [%s] Note how each is upgraded"},
	{"Test relevance on real queries", "- [%s] Take 40 queries from the logs\n- [%s] Score the top five results\n- [%s] Try misspelt queries"},
	{"Estimate a year's cost", "- [%s] Size the index\n- [%s] Price hosting and upkeep\n- [%s] Compare with today"},
}

// scripted plays one project and one debate, and leaves the rest to the rehearsal.
var scripted = modelFunc(func(ctx context.Context, request agent.Request) (agent.Response, error) {
	switch cue := request.Cue; cue.Job {
	case "scope":
		if usedTools(request) {
			return says("The scope and three tasks are on the board.")
		}
		calls := []agent.ToolCall{update("requirement", "scope", "What we need", "",
			"One engine for **2,000 pages** in English and Chinese.\n\n- Results in under 100 ms\n- Tolerant of typing mistakes\n- Runs on our own servers")}
		for i, task := range tasks {
			calls = append(calls, update("task", fmt.Sprint(i), task.title, cue.Among[i%len(cue.Among)], fmt.Sprintf(task.steps, " ", " ", " ")))
		}
		return says("", calls...)
	case "discuss":
		return says("Use queries from the logs, since invented ones flatter every engine.")
	case "plan":
		if strings.Contains(asked(request), "a hundred") {
			return says(strings.Replace(plan, "40", "100", 1))
		}
		return says(plan)
	case "work":
		if key := cue.Among[0]; !usedTools(request) {
			return says("", update("task", key, "", "", fmt.Sprintf(tasks[key[0]-'0'].steps, "x", "x", "x")))
		}
		return says("Two engines meet every requirement.")
	case "report", "polish":
		return says("# Use the smaller engine\n\nIt answers as well, and costs **a third** as much.\n\n## Evidence\n\nEngine|Found|A year\n-|-:|-:\nSmaller|37 of 40|$480\nLarger|38 of 40|$1,440")
	case "opening", "rebuttal":
		return says(argue(request))
	case "judge":
		return says(`{"flags": [{"type": "slippery_slope", "quote": "we will end up rewriting everything", "reason": "Nothing shows that one leads to the other."}]}`)
	case "step":
		if len(cue.Among) == 0 {
			_, edited, _ := strings.Cut(asked(request), "EDITED")
			edited, _, _ = strings.Cut(edited, "\n")
			return says(cue.Agent + " has done this step." + edited)
		}
	case "reply":
		return says("**Search is here.** Find any page as you type, in English or Chinese, even with a typo or two.\n\nPress `/` anywhere in the docs to try it.")
	}
	return rehearsal.New("en").Complete(ctx, request)
})

// halfway is scripted, but stays in the middle of its own project's later tasks.
var halfway = modelFunc(func(ctx context.Context, request agent.Request) (agent.Response, error) {
	if cue := request.Cue; cue.Job != "work" || cue.Among[0] == "0" || !strings.Contains(asked(request), projectGoal) {
		return scripted(ctx, request)
	}
	if key := request.Cue.Among[0]; !usedTools(request) {
		return says("", update("task", key, "", "", fmt.Sprintf(tasks[key[0]-'0'].steps, "x", ">", " ")))
	}
	<-ctx.Done()
	return agent.Response{}, ctx.Err()
})

func argue(request agent.Request) string {
	const (
		oneWriter = "SQLite takes one writer at a time, and our jobs write constantly."
		measured  = "We expect 20 writes a second, and one file handles a hundred times that."
	)
	ballot := func(text, option string, confidence int) string {
		return fmt.Sprintf("%s\n\nPosition: %s\nConfidence: %d", text, option, confidence)
	}
	switch opening, speaker := request.Cue.Job == "opening", request.Cue.Agent; {
	case opening && speaker == "Architect":
		return ballot(oneWriter+" Start there and we will end up rewriting everything.", "PostgreSQL", 75)
	case opening && speaker == "Developer":
		return ballot(onCall+" One file means that a backup is a copy, and a test needs no set-up.", "SQLite", 80)
	case opening:
		return ballot("Most products that grow move to a server in the end, and moving later costs more than starting there.", "PostgreSQL", 55)
	case speaker == "Architect":
		return ballot("> "+onCall+"\n\nA managed service takes that off our hands, for less than a day's work each year.", "PostgreSQL", 65)
	case speaker == "Developer":
		return ballot("> "+oneWriter+"\n\n"+measured, "SQLite", 85)
	}
	return ballot("> "+onCall+"\n\nThat cost is certain and the migration is not, so I change my vote.", "SQLite", 70)
}
