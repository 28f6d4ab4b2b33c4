package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/runner"
	"github.com/convene/convene/persistence"
)

// groups maps a workspace's groups to agents: those that Convene made, and
// those that config names. Any other group is people, whatever it is called.
func (h handler) groups(read persistence.Reader, workspace string) (map[chat.GroupID]string, error) {
	made, err := read.Groups(h.platform.Traits().Name, workspace)
	agents := map[chat.GroupID]string{}
	for id, name := range made {
		if a, ok := h.view.Team.Find(name); ok {
			agents[chat.GroupID(id)] = a.Name
		}
	}
	for _, a := range h.view.Team {
		for _, id := range a.Groups {
			agents[id] = a.Name
		}
	}
	return agents, err
}

func (h handler) addresses(read persistence.Reader, room chat.Room, text string, mentions []chat.Mention) (_ []command.Address, err error) {
	directory := command.Directory{Agents: h.view.Team.Names()}
	if slices.ContainsFunc(mentions, func(m chat.Mention) bool { return m.Group != "" }) {
		directory.Groups, err = h.groups(read, room.Workspace)
	}
	return directory.Addresses(text, mentions), err
}

// spelt writes each agent's own name in place of a group's, such as "@PM (Convene)".
func spelt(text string, addresses []command.Address) string {
	for _, a := range slices.Backward(addresses) {
		if a.Agent != "" && !strings.EqualFold(text[a.Start+1:a.End], a.Agent) {
			text = text[:a.Start] + "@" + a.Agent + text[a.End:]
		}
	}
	return text
}

func (h handler) connected(ctx context.Context, event chat.Connected) error {
	h.transcript.Reconnected(event.Platform)
	err := h.store.Update(ctx, func(tx *persistence.Tx) error {
		if h.platform.Traits().Forgetful {
			if err := h.showOpenGates(tx, event.Platform); err != nil {
				return err
			}
		}
		return tx.ResumeSending(event.Platform)
	})
	if maker, ok := h.platform.(chat.GroupMaker); ok {
		err = errors.Join(err, h.makeGroups(ctx, maker, event))
	}
	return err
}

func (h handler) showOpenGates(tx *persistence.Tx, platform string) error {
	runs, err := tx.Runs(persistence.RunQuery{Platform: platform, Waiting: true})
	for _, run := range runs {
		if err := h.runner.Refresh(tx, run.ID); err != nil && !runner.Refused(err) {
			return err
		}
	}
	return err
}

// makeGroups gives a group to each agent that has none, so that its name autocompletes.
func (h handler) makeGroups(ctx context.Context, maker chat.GroupMaker, event chat.Connected) error {
	agents, err := h.groups(h.store.Read(ctx), event.Workspace)
	if err != nil {
		return err
	}
	h.groupless.Delete(event.Platform + "/" + event.Workspace)
	for _, a := range h.view.Team {
		if slices.ContainsFunc(event.Groups, func(g chat.Group) bool { return agents[g.ID] == a.Name }) {
			continue
		}
		name := a.Name
		if slices.ContainsFunc(event.Groups, func(g chat.Group) bool { return !g.Own && strings.EqualFold(g.Name, name) }) {
			name += " (" + command.Convene + ")"
		}
		id, err := maker.MakeGroup(ctx, event.Workspace, name)
		if err != nil && chat.FailureOf(err) == chat.Forbidden {
			h.groupless.Store(event.Platform+"/"+event.Workspace, true)
			return nil
		} else if err != nil {
			return err
		}
		err = h.store.Update(context.WithoutCancel(ctx), func(tx *persistence.Tx) error {
			return tx.AddGroup(event.Platform, event.Workspace, string(id), a.Name)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// adviseOnGroups says once, where people will see it, that a permission is missing.
func (r *request) adviseOnGroups(thread persistence.Thread) error {
	if _, missing := r.groupless.Load(r.room.Platform + "/" + r.room.Workspace); missing {
		return r.courier.SayOnce(r.tx, thread, "notice.no_groups")
	}
	return nil
}
