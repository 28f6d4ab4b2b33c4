package bot

import (
	"cmp"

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
			Name: a.Name, Role: a.Role, Emoji: a.Emoji, Persona: cmp.Or(b.library.Personas.Get()[a.Name], a.Persona),
			Model: a.Model.Name, Tools: a.Tools, Leader: a.Name == leader,
		})
	}
	for _, card := range b.library.Cards.Get() {
		team.Cards = append(team.Cards, Template{card.Name, cmp.Or(card.DescriptionIn[team.Language], card.Description)})
	}
	workflows := b.library.Workflows.Get()
	for _, name := range workflows.Names() {
		team.Chains = append(team.Chains, Template{name, cmp.Or(workflows[name].DescriptionIn[team.Language], workflows[name].Description)})
	}
	return team
}
