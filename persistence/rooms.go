package persistence

import (
	"encoding/json"
	"errors"

	"github.com/convene/convene/collab"
)

// RoomSettings is what people have chosen for a room. Its zero value is the default.
type RoomSettings struct {
	Members []string `json:"members,omitempty"` // none means the whole team
	Leader  string   `json:"leader,omitempty"`
	Chain   string   `json:"chain,omitempty"` // as it was typed
}

// Settings reads a room's settings.
func (r Reader) Settings(room collab.Room) (RoomSettings, error) {
	settings, err := decoded[RoomSettings](r.row("SELECT body FROM rooms WHERE room = ?", roomKey(room)))
	if errors.Is(err, ErrNotFound) {
		return settings, nil
	}
	return settings, err
}

// SaveSettings replaces a room's settings.
func (tx *Tx) SaveSettings(room collab.Room, settings RoomSettings) error {
	body, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	const upsert = "INSERT INTO rooms (room, body) VALUES (?, ?) ON CONFLICT (room) DO UPDATE SET body = excluded.body"
	return tx.run(upsert, roomKey(room), string(body))
}

type groupRow struct{ ID, Workspace, Agent string }

func (groupRow) TableName() string { return "agent_groups" }

// Groups maps each group that Convene made in a workspace to its agent.
func (r Reader) Groups(platform, workspace string) (map[string]string, error) {
	var rows []groupRow
	err := r.db.Where("workspace = ?", platform+"/"+workspace).Find(&rows).Error
	agents := map[string]string{}
	for _, row := range rows {
		agents[row.ID] = row.Agent
	}
	return agents, err
}

// AddGroup records a group that Convene made for an agent, unless a replica has.
func (tx *Tx) AddGroup(platform, workspace, id, agent string) error {
	return tx.run("INSERT INTO agent_groups (id, workspace, agent) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", id, platform+"/"+workspace, agent)
}
