package bot

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Team is the agents, and what they can be asked to run.
type Team struct {
	Language string     `json:"language"`
	Agents   []Member   `json:"agents"`
	Cards    []Template `json:"cards"`
	Chains   []Template `json:"chains"`
}

// Member is one agent of the team.
type Member struct {
	Name    string   `json:"name"`
	Role    string   `json:"role"`
	Emoji   string   `json:"emoji,omitempty"`
	Persona string   `json:"persona"`
	Model   string   `json:"model"`
	Tools   []string `json:"tools,omitempty"`
	Leader  bool     `json:"leader,omitempty" doc:"It leads a room that has not chosen another."`
}

// Template is a card or a named chain.
type Template struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
}

// Team describes the team as it now stands.
func (d Desk) Team() Team {
	b := d.bot
	team, leader := Team{Language: b.view.Language}, b.view.Team.In(persistence.RoomSettings{}).Leader
	for _, a := range b.view.Team {
		team.Agents = append(team.Agents, Member{
			Name: a.Name, Role: a.Role, Emoji: a.Emoji, Persona: cmp.Or(b.personas.Get()[a.Name], a.Persona),
			Model: a.Model.Name, Tools: a.Tools, Leader: a.Name == leader,
		})
	}
	for _, card := range b.cards.Get() {
		team.Cards = append(team.Cards, Template{card.Name, cmp.Or(card.DescriptionIn[team.Language], card.Description)})
	}
	workflows := b.workflows.Get()
	for _, name := range workflows.Names() {
		team.Chains = append(team.Chains, Template{name, cmp.Or(workflows[name].DescriptionIn[team.Language], workflows[name].Description)})
	}
	return team
}

// Usage is what model calls have spent over some days.
type Usage struct {
	Days   []Share `json:"days" doc:"Every day in UTC, oldest first, named as in 2026-01-31."`
	Agents []Share `json:"agents" doc:"Largest first. The empty name is the default model, as when it judges."`
	Rooms  []Share `json:"rooms" doc:"Largest first. The empty name is all direct conversations."`
	DayCap int     `json:"day_cap,omitempty" doc:"The configured cap on a day's tokens, for all rooms together."`
}

// Share is the spending of one day, agent or room.
type Share struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	collab.Spending
}

const mostUsageDays = 366

// Usage sums the spending in the token's reach over the last so many days, or
// 14 for zero. The operator pays for everything, so their sums take in direct
// conversations too, without telling one from another.
func (d Desk) Usage(ctx context.Context, days int) (Usage, error) {
	if days = cmp.Or(days, usageDays); days < 1 || days > mostUsageDays {
		return Usage{}, d.refuse(badValue, strconv.Itoa(days))
	}
	reach, since := d.token.reach(), time.Now().UTC().AddDate(0, 0, 1-days)
	if d.token.isOperator() {
		reach = nil
	}
	by := map[persistence.Facet][]Share{}
	for _, facet := range []persistence.Facet{persistence.PerDay, persistence.PerAgent, persistence.PerRoom} {
		sums, err := d.bot.store.Read(ctx).Usage(reach, facet, since)
		if err != nil {
			return Usage{}, err
		}
		by[facet] = make([]Share, len(sums))
		for i, sum := range sums {
			by[facet][i] = Share(sum)
		}
	}
	usage := Usage{Agents: by[persistence.PerAgent], Rooms: by[persistence.PerRoom], DayCap: d.bot.runner.Caps.DayTokens}
	for i := range days {
		day := Share{Name: since.AddDate(0, 0, i).Format(time.DateOnly)}
		if found := slices.IndexFunc(by[persistence.PerDay], func(s Share) bool { return s.Name == day.Name }); found >= 0 {
			day = by[persistence.PerDay][found]
		}
		usage.Days = append(usage.Days, day)
	}
	return usage, nil
}
