package bot

import (
	"errors"

	"github.com/convene/convene/bot/internal/skills"
	"github.com/convene/convene/bot/internal/team"
	"github.com/convene/convene/bot/internal/workflows"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/internal/yamlfile"
)

// Chain is a named chain, written as in chat: "Writer -> [pause] -> Editor".
type Chain struct {
	Text  string
	Place string // where it is written, to begin an error with
}

// Inventory names what a set-up offers.
type Inventory struct{ Agents, Cards, Chains []string }

// Check loads what [New] would, and any further workflow files. It uses no
// store, platform or model. Its error has one line for each mistake.
func Check(o Options, files ...string) (Inventory, error) {
	agents, err := o.team()
	if err != nil {
		return Inventory{}, err
	}
	shelf, skillsErr := skills.Load(o.Skills)
	deck, cardsErr := loadCards(o.Cards, shelf)
	library, libraryErr := o.library(agents)
	errs := []error{skillsErr, cardsErr, libraryErr}
	for _, path := range files {
		data, err := yamlfile.ReadFile(path)
		if err == nil {
			err = workflows.Library{}.AddFile(yamlfile.File{Path: path, Data: data}, agents.Names())
		}
		errs = append(errs, err)
	}
	return Inventory{Agents: agents.Names(), Cards: deck.Names(), Chains: library.Names()}, errors.Join(errs...)
}

// Inputs names the flags that a workflow takes, without their dashes. Anything
// that is not a workflow's name takes none.
func Inputs(o Options, workflow string) ([]string, error) {
	agents, err := o.team()
	if err != nil {
		return nil, err
	}
	library, err := o.library(agents)
	definition, _ := library.Find(workflow)
	var flags []string
	for name := range definition.Inputs {
		flags = append(flags, chain.Flag(name))
	}
	return flags, err
}

func (o Options) library(agents team.Team) (workflows.Library, error) {
	lines := map[string]workflows.Line{}
	for name, c := range o.Chains {
		lines[name] = workflows.Line(c)
	}
	return workflows.Load(workflows.Sources{Lines: lines, Folder: o.Workflows, Agents: agents.Names()})
}
