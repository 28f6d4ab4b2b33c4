// Package tools holds the tools through which agents collaborate. Each runs in
// the transaction that journals its result, so none is ever repeated.
package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/bot/internal/cards"
	"github.com/convene/convene/bot/internal/runner"
	"github.com/convene/convene/bot/internal/team"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/project"
	"github.com/convene/convene/internal/nearest"
	"github.com/convene/convene/persistence"
)

// Box runs the collaboration tools.
type Box struct {
	Runner *runner.Runner
	Cards  cards.Deck
}

// Caller is the turn from which a tool is called.
type Caller struct {
	Run    *collab.Run
	Agent  string
	Roster team.Roster
}

// use is one call of a tool.
type use struct {
	*Box
	Caller
	tx *persistence.Tx
}

type tool struct {
	agent.ToolSpec
	run func(use, string) (string, error)
}

var all = sync.OnceValue(func() []tool {
	return []tool{
		define("list_collab_cards", "List the project templates, with the roles that each one uses.", use.listCards),
		define("start_collaboration", "Start a four-phase project for the person you are answering, who will approve each phase. Only the leader or a PM can.", use.start),
		define("join_collaboration", "Join a project as a worker.", use.join),
		define("leave_collaboration", "Leave a project in which you have no unfinished task.", use.leave),
		define("end_collaboration", "Propose to a project's owner that it should end. Only a person can end it.", use.end),
		define("board_update", "Create or change an entry on a project's board. Fields that you leave out keep their values.", use.update),
		define("board_list", "Read the entries on a project's board.", use.list),
		define("board_post_public_discussion", "Post a finding or a decision for the whole project team and the people watching.", use.discuss),
		define("get_team_status", "See a project's phase, and what each member is doing.", use.status),
		define("get_group_roster", "List the agents in this room, with their roles.", use.roster),
	}
})

// define takes a tool's schema from the type of its arguments.
func define[Args any](name, description string, run func(use, Args) (string, error)) tool {
	schema, err := jsonschema.For[Args](&jsonschema.ForOptions{
		// A json.Number takes the 50.0 and "50" that models also send.
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.Number](): {Type: "integer"}},
	})
	if err != nil {
		panic(err) // the types are fixed, so any test finds this
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	var known []string
	for key, property := range schema.Properties {
		// Some servers refuse a list of types, and an optional field need not be nullable.
		if types := slices.DeleteFunc(property.Types, func(t string) bool { return t == "null" }); len(types) == 1 {
			property.Type, property.Types = types[0], nil
		}
		known = append(known, key)
	}
	slices.Sort(known)
	schema.AdditionalProperties = nil
	parameters, _ := json.Marshal(schema) // it was just built from a Go type
	return tool{
		ToolSpec: agent.ToolSpec{Name: name, Description: description, Parameters: parameters},
		run: func(u use, arguments string) (string, error) {
			var args Args
			if err := decode(arguments, known, &args); err != nil {
				return "", err
			}
			return run(u, args)
		},
	}
}

func decode[Args any](arguments string, known []string, args *Args) error {
	data := []byte(cmp.Or(strings.TrimSpace(arguments), "{}"))
	var given map[string]json.RawMessage
	if json.Unmarshal(data, &given) != nil {
		return collab.Misuse("the arguments are not a JSON object")
	}
	for key := range given {
		// A stray collab_id is harmless, and models that learned these tools elsewhere send one.
		if !slices.Contains(known, key) && key != "collab_id" {
			return collab.Misuse("there is no parameter %q; %s", key, suggest(key, known))
		}
	}
	err := json.Unmarshal(data, args)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := cmp.Or(map[reflect.Kind]string{reflect.String: "a string", reflect.Slice: "an array of strings"}[mismatch.Type.Kind()], "a whole number")
		return collab.Misuse("%s must be %s", mismatch.Field, want)
	} else if err != nil {
		return collab.Misuse("%v", err)
	}
	return nil
}

func suggest(word string, known []string) string {
	if match, ok := nearest.Match(word, known); ok {
		return fmt.Sprintf("did you mean %q?", match)
	}
	return "choose from: " + cmp.Or(strings.Join(known, ", "), "(none)")
}

// Specs describes the tools to a model.
func Specs() []agent.ToolSpec {
	var specs []agent.ToolSpec
	for _, t := range all() {
		specs = append(specs, t.ToolSpec)
	}
	return specs
}

// Call runs a tool. A call that the rules refuse gives a failed result, in
// words that the model can act on; an error is a fault.
func (b *Box) Call(tx *persistence.Tx, from Caller, call agent.ToolCall) (agent.ToolResult, error) {
	text, err := use{Box: b, Caller: from, tx: tx}.call(call)
	refusal, refused := errors.AsType[collab.Refusal](err)
	switch {
	case !refused:
		return agent.ToolResult{CallID: call.ID, Text: text}, err
	case refusal.Reason == collab.BadCall:
		text = refusal.Name
	default:
		text = fmt.Sprintf("%s: %q; %s", strings.ReplaceAll(string(refusal.Reason), "_", " "), refusal.Name, suggest(refusal.Name, refusal.Known))
	}
	return agent.ToolResult{CallID: call.ID, Text: "Error: " + text, Failed: true}, nil
}

func (u use) call(call agent.ToolCall) (string, error) {
	var names []string
	for _, t := range all() {
		if names = append(names, t.Name); t.Name != call.Name {
			continue
		}
		if u.Run.Flow.Kind() == project.Kind {
			if err := u.Runner.Apply(u.tx, u.Run.ID, project.UseTool{Agent: u.Agent, Tool: t.Name}); err != nil && !runner.Refused(err) {
				return "", err
			}
		}
		return t.run(u, call.Arguments)
	}
	return "", collab.Misuse("there is no tool %q; %s", call.Name, suggest(call.Name, names))
}

func asJSON[T any](value T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(text.String()), err
}
