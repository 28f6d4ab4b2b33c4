package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/router"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/collab/debate"
	"github.com/convene/convene/collab/project"
	"github.com/convene/convene/persistence"
)

// kinds are the runs that a desk starts and lists, each with the command that starts it in chat.
var kinds = []struct {
	kind    collab.Kind
	command string
}{{project.Kind, "collab"}, {chain.Kind, "chain run"}, {debate.Kind, "debate"}}

func listedKinds() (names []string) {
	for _, k := range kinds {
		names = append(names, string(k.kind))
	}
	return names
}

// Start asks for a new run.
type Start struct {
	Kind collab.Kind `json:"kind" enum:"project,chain,debate"`
	Text string      `json:"text" doc:"What would follow /collab, /chain run or /debate in chat, flags included."`
	Room string      `json:"room,omitempty" doc:"The channel to post in, such as slack:C123. By default, the token's own room on the web."`

	// Key makes the request safe to repeat: the same token, key and request give the same run.
	Key string `json:"-"`
}

// Start begins a run that the bearer owns. If its room's platform is not
// connected in this process, the messages wait until it is.
func (d Desk) Start(ctx context.Context, start Start) (RunSummary, error) {
	return d.change(ctx, func(tx *persistence.Tx) (collab.RunID, error) {
		if start.Key == "" {
			return d.start(tx, start)
		}
		key := d.token.Name + " " + start.Key
		digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", start.Kind, start.Text, start.Room)))
		first, err := tx.ReserveStart(key, digest)
		switch {
		case err != nil:
			return "", err
		case first.Digest != digest:
			return "", d.refuse(keyReused, start.Key)
		case first.RunID != "":
			return first.RunID, nil
		}
		id, err := d.start(tx, start)
		if err != nil {
			return "", err
		}
		return id, tx.CompleteStart(key, id)
	})
}

func (d Desk) start(tx *persistence.Tx, start Start) (collab.RunID, error) {
	i := slices.Index(listedKinds(), string(start.Kind))
	if i < 0 {
		return "", d.refuse(badValue, string(start.Kind), listedKinds()...)
	}
	if err := router.CheckText(start.Text); err != nil {
		return "", err
	}
	cmd, err := command.Parse(command.Input{Text: kinds[i].command + " " + start.Text, Agents: d.bot.view.Team.Names()})
	if err != nil {
		return "", err
	}
	room, err := d.room(tx.Reader, start.Room)
	if err != nil {
		return "", err
	}
	origin, err := d.origin(chat.Place{Room: room}, false)
	if err != nil {
		return "", err
	}
	id, err := d.bot.router.Obey(tx, origin, cmd)
	if err == nil && id == "" {
		err = d.refuse(notAStart, "")
	}
	return id, err
}

// origin is the bearer as chat would see them in a place.
func (d Desk) origin(place chat.Place, direct bool) (chat.Origin, error) {
	room := collab.Room(place.Room)
	origin := chat.Origin{Place: place, Direct: direct, From: chat.Person{ID: d.token.idsFor(room)[0], Name: d.token.Name, Standing: chat.Member}}
	if !d.bot.router.Serves(origin) {
		return origin, d.refuse(outOfReach, room.Name())
	}
	return origin, nil
}

var roomPattern = regexp.MustCompile(`^([a-z]+):(?:([\w-]{1,64})/)?([^\s/]{1,64})$`)

// room finds the channel that a name such as "slack:C123" means.
func (d Desk) room(read persistence.Reader, name string) (chat.Room, error) {
	home := d.token.Home()
	if name == "" || name == collab.Room(home).Name() {
		return home, nil
	}
	match := roomPattern.FindStringSubmatch(name)
	if match == nil {
		return chat.Room{}, d.refuse(badRoom, name)
	}
	room := chat.Room{Platform: match[1], Workspace: match[2], Channel: match[3]}
	reaches := d.token.isOperator() || slices.Contains(d.token.Rooms, collab.Room(room).Name())
	if !reaches || strings.HasPrefix(collab.Room(room).Name(), "slack:D") || strings.HasPrefix(name, "web:dm-") {
		return room, d.refuse(outOfReach, name)
	}
	if room.Platform == router.Web {
		return chat.Room{Platform: router.Web, Channel: room.Channel}, nil
	}
	thread, err := read.ThreadIn(room.Platform, room.Channel)
	switch {
	case thread.Direct:
		return room, d.refuse(outOfReach, name)
	case !errors.Is(err, persistence.ErrNotFound):
		return chat.Room(thread.Room), err
	}
	workspaces, err := d.workspaces(read, room.Platform)
	if len(workspaces) == 1 {
		room.Workspace = cmp.Or(room.Workspace, workspaces[0])
	}
	// While a platform is first connecting, a workspace that is spelt out is taken on trust.
	if err == nil && (room.Workspace == "" || len(workspaces) > 0 && !slices.Contains(workspaces, room.Workspace)) {
		err = d.refuse(unplacedRoom, name)
	}
	return room, err
}

// workspaces refuses a platform that is not on and never was, since that is how a misspelt one looks.
func (d Desk) workspaces(read persistence.Reader, platform string) ([]string, error) {
	workspaces, err := read.Workspaces(platform)
	if err == nil && len(workspaces) == 0 && d.bot.platforms[platform] == nil && platform != router.Web {
		err = d.refuse(neverReached, platform)
	}
	return workspaces, err
}

// Rerun starts a new run of a chain in the same thread. It begins at a step,
// given by its id, and reuses the outputs that do not depend on that step.
func (d Desk) Rerun(ctx context.Context, id collab.RunID, step string) (RunSummary, error) {
	return d.change(ctx, func(tx *persistence.Tx) (collab.RunID, error) {
		run, _, err := d.find(tx.Reader, id)
		if err != nil {
			return "", err
		}
		thread, err := tx.Thread(run.Thread)
		if err != nil {
			return "", err
		}
		origin, err := d.origin(chat.Place{Room: chat.Room(run.Room), Thread: chat.MessageID(thread.Head)}, thread.Direct)
		if err != nil {
			return "", err
		}
		return d.bot.router.Rerun(tx, origin, run, step)
	})
}
