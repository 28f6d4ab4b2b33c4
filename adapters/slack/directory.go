package slack

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/convene/convene/bot/chat"
)

const (
	slackbot = "USLACKBOT"
	// memory is how long a change of name or standing can go unnoticed.
	memory = 5 * time.Minute
)

// directory knows who is who.
type directory struct {
	api      *slack.Client
	identity cache[identity]
	users    cache[user]
	groups   cache[string]
}

// identity is who Convene is in the workspace.
type identity struct{ team, enterprise, user, bot string }

func (me identity) wrote(m message) bool {
	return (m.BotID != "" && m.BotID == me.bot) || (m.User != "" && m.User == me.user)
}

// place names Convene's own workspace even in a channel shared with another,
// so that a room has one name whoever speaks in it.
func (me identity) place(channel, thread string) chat.Place {
	return chat.Place{
		Room:   chat.Room{Platform: platformName, Workspace: me.team, Channel: channel},
		Thread: chat.MessageID(thread),
	}
}

type user struct {
	chat.Person
	team string
}

func (d *directory) self(ctx context.Context) (identity, error) {
	const forever = 100 * 365 * 24 * time.Hour
	return d.identity.get("", forever, func() (identity, error) {
		auth, err := d.api.AuthTestContext(ctx)
		if err != nil {
			return identity{}, err
		}
		return identity{team: auth.TeamID, enterprise: auth.EnterpriseID, user: auth.UserID, bot: auth.BotID}, nil
	})
}

// user looks someone up. After a failure it returns them as an outsider, with
// an error only if asking again could help.
func (d *directory) user(ctx context.Context, me identity, id string) (user, error) {
	unknown := user{Person: chat.Person{ID: userID(id), Name: id}}
	found, err := d.users.get(id, memory, func() (user, error) {
		u, err := d.api.GetUserInfoContext(ctx, id)
		if err != nil && passing(err) {
			return user{}, err
		}
		if u == nil {
			return unknown, nil
		}
		standing := me.standingOf(u)
		return user{team: u.TeamID, Person: chat.Person{
			ID:       userID(id),
			Name:     cmp.Or(u.Profile.DisplayName, u.Profile.RealName, u.RealName, u.Name, id),
			Standing: standing,
			// An outsider's flags are about their own workspace.
			Admin: standing == chat.Member && u.TeamID == me.team && (u.IsAdmin || u.IsOwner),
		}}, nil
	})
	if err != nil {
		return unknown, err
	}
	return found, nil
}

func (me identity) standingOf(u *slack.User) chat.Standing {
	colleague := u.TeamID == me.team || (me.enterprise != "" && u.Enterprise.EnterpriseID == me.enterprise)
	switch {
	case u.IsBot || u.ID == slackbot:
		return chat.App
	case !colleague || u.IsStranger || u.Deleted:
		return chat.Outsider
	case u.IsRestricted || u.IsUltraRestricted:
		return chat.Guest
	}
	return chat.Member
}

// groupHandle is what people type to mention a user group, or else its id.
func (d *directory) groupHandle(ctx context.Context, id string) string {
	handle, _ := d.groups.get(id, memory, func() (string, error) {
		groups, err := d.api.GetUserGroupsContext(ctx)
		for _, group := range groups {
			if group.ID == id {
				return group.Handle, nil
			}
		}
		return "", err
	})
	return cmp.Or(handle, id)
}

// cache remembers successful look-ups. The zero value is ready to use.
type cache[V any] struct {
	mu      sync.Mutex
	entries map[string]cached[V]
}

type cached[V any] struct {
	value V
	at    time.Time
}

func (c *cache[V]) get(key string, maxAge time.Duration, fetch func() (V, error)) (V, error) {
	c.mu.Lock()
	entry, ok := c.entries[key]
	c.mu.Unlock()
	if ok && time.Since(entry.at) < maxAge {
		return entry.value, nil
	}
	value, err := fetch()
	if err != nil {
		return value, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]cached[V]{}
	}
	c.entries[key] = cached[V]{value: value, at: time.Now()}
	return value, nil
}
