package bot

import (
	"fmt"
	"slices"

	"github.com/convene/convene/bot/internal/cards"
	"github.com/convene/convene/bot/internal/delivery"
	"github.com/convene/convene/bot/internal/live"
	"github.com/convene/convene/bot/internal/skills"
	"github.com/convene/convene/bot/internal/team"
	"github.com/convene/convene/bot/internal/workflows"
	"github.com/convene/convene/persistence"
)

// Personas reloads agents' personas when any of some files changes.
type Personas struct {
	Files []string
	Load  func() (byAgent map[string]string, err error)
}

// library is what a team writes in files. Each part follows its files, and
// keeps its last good version through a broken edit.
type library struct {
	cards     *live.Value[cards.Deck]
	skills    *live.Value[skills.Shelf]
	workflows *live.Value[workflows.Library]
	personas  *live.Value[map[string]string]
	problems  []func() error
}

func follow[T any](l *library, o Options, load func() (T, error), paths ...string) (*live.Value[T], error) {
	value, err := live.New(paths, load, func(err error) {
		o.Log.Error("an edit cannot be used, so the last good version stays in force", "error", err)
	})
	l.problems = append(l.problems, value.Problem)
	return value, err
}

func (l *library) open(o Options, agents team.Team) (err error) {
	if l.skills, err = follow(l, o, func() (skills.Shelf, error) { return skills.Load(o.Skills) }, o.Skills); err != nil {
		return err
	}
	if l.cards, err = follow(l, o, func() (cards.Deck, error) { return loadCards(o.Cards, l.skills.Get()) }, o.Cards, o.Skills); err != nil {
		return err
	}
	if l.workflows, err = follow(l, o, func() (workflows.Library, error) { return o.library(agents) }, o.Workflows); err != nil {
		return err
	}
	load := o.Personas.Load
	if load == nil {
		load = func() (map[string]string, error) { return map[string]string{}, nil }
	}
	l.personas, err = follow(l, o, load, o.Personas.Files...)
	return err
}

func loadCards(folder string, shelf skills.Shelf) (cards.Deck, error) {
	deck, err := cards.Load(folder)
	known := shelf.Names()
	for _, card := range deck {
		if i := slices.IndexFunc(card.Skills, func(name string) bool { return !slices.Contains(known, name) }); i >= 0 {
			return nil, fmt.Errorf("the card %s uses the skill %q, but the skills are %v", card.Name, card.Skills[i], known)
		}
	}
	return deck, err
}

// reportBrokenEdits tells a room, once, of each edit that is not in force.
func (r *request) reportBrokenEdits(thread persistence.Thread) error {
	for _, problem := range r.problems {
		broken := problem()
		if broken == nil {
			continue
		}
		first, err := r.tx.First(fmt.Sprintf("broken %v %.200s", r.room, broken))
		if first {
			err = delivery.Say(r.tx, thread.ID, r.view.About("reload.broken", "", broken.Error()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
