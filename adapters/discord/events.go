package discord

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/convene/convene/adapters/internal/lanes"
	"github.com/convene/convene/bot/chat"
)

// drainTime is how long handlers may go on once Run has been told to stop.
const drainTime = 5 * time.Second

// Run implements [chat.Platform].
func (p *Platform) Run(ctx context.Context, commands []chat.CommandSpec, handler chat.Handler) error {
	defer p.api.transport.CloseIdleConnections()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	work, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()

	l := &listener{Platform: p, handler: handler, commands: commands}
	l.tasks.Go(func() { p.offer(ctx, commands) })
	events, ended := make(chan *discordgo.Event), make(chan error)
	go func() { ended <- p.gateway.run(ctx, events) }()
	for {
		select {
		case e := <-events:
			if err := l.dispatch(work, e); err != nil {
				p.log.Warn("skipped an unreadable event", "type", e.Type, "error", err)
			}
		case err := <-ended:
			stop()
			deadline := time.AfterFunc(drainTime, abort)
			l.guilds.Wait()
			l.rooms.Wait()
			l.tasks.Wait()
			deadline.Stop()
			return err
		}
	}
}

// listener turns the gateway's events into the port's, for the length of a Run.
type listener struct {
	*Platform
	handler  chat.Handler
	commands []chat.CommandSpec

	// A message passes through its guild's lane, which finds out what room it
	// belongs to, and then through that room's.
	guilds, rooms lanes.Group
	tasks         sync.WaitGroup
}

// The gateway's events, where they are not plain objects.
type (
	readyEvent struct {
		User        user `json:"user"`
		Application struct {
			ID string `json:"id"`
		} `json:"application"`
		Guilds []guild `json:"guilds"`
	}
	guildEvent struct {
		guild
		Unavailable bool      `json:"unavailable"`
		Channels    []channel `json:"channels"`
		Threads     []channel `json:"threads"`
		Members     []member  `json:"members"`
	}
	roleEvent struct {
		GuildID string `json:"guild_id"`
		Role    role   `json:"role"`
		RoleID  string `json:"role_id"`
	}
	memberEvent struct {
		member
		GuildID string `json:"guild_id"`
	}
	deleteEvent struct {
		GuildID   string           `json:"guild_id"`
		ChannelID string           `json:"channel_id"`
		ID        chat.MessageID   `json:"id"`
		IDs       []chat.MessageID `json:"ids"`
	}
)

// dispatch never blocks: the gateway's read loop is waiting.
func (l *listener) dispatch(ctx context.Context, e *discordgo.Event) error {
	switch e.Type {
	case "READY":
		return on(e, func(r readyEvent) {
			l.dir.reset(identity{r.User, r.Application.ID}, r.Guilds)
			l.log.Info("connected to Discord", "as", r.User.Username, "servers", len(r.Guilds))
			if len(r.Guilds) == 0 {
				l.log.Warn("the bot is in no Discord server: `convene manifest discord` prints the invite link")
			}
		})
	case "RESUMED":
		for _, id := range l.dir.guildIDs() {
			l.announce(ctx, id)
		}
	case "GUILD_CREATE":
		return on(e, func(g guildEvent) { l.arrive(ctx, g) })
	case "GUILD_UPDATE":
		return on(e, l.dir.putGuild)
	case "GUILD_DELETE":
		return on(e, func(g guildEvent) {
			if !g.Unavailable { // else it is an outage, and the bot is still a member
				l.dir.leave(g.ID)
			}
		})
	case "GUILD_MEMBER_UPDATE":
		return on(e, func(m memberEvent) { l.dir.join(m.GuildID, m.member) })
	case "GUILD_ROLE_CREATE", "GUILD_ROLE_UPDATE":
		return on(e, func(r roleEvent) { l.dir.putRole(r.GuildID, r.Role) })
	case "GUILD_ROLE_DELETE":
		return on(e, func(r roleEvent) { l.dir.replaceRole(r.GuildID, r.RoleID) })
	case "CHANNEL_CREATE", "CHANNEL_UPDATE", "THREAD_CREATE", "THREAD_UPDATE":
		return on(e, func(c channel) { l.dir.putChannels(c.GuildID, c) })
	case "CHANNEL_DELETE", "THREAD_DELETE":
		return on(e, func(c channel) { l.dir.dropChannel(c.ID) })
	case "MESSAGE_CREATE":
		return on(e, func(m message) { l.hear(ctx, m, func(s chat.Said) chat.Event { return s }) })
	case "MESSAGE_UPDATE":
		return on(e, func(m message) {
			if m.Edited != nil { // else it only gained a thread or a link preview
				l.hear(ctx, m, func(s chat.Said) chat.Event { return chat.Edited{Said: s} })
			}
		})
	case "MESSAGE_DELETE":
		return on(e, func(d deleteEvent) { l.deleted(ctx, d, d.ID) })
	case "MESSAGE_DELETE_BULK":
		return on(e, func(d deleteEvent) { l.deleted(ctx, d, d.IDs...) })
	case "INTERACTION_CREATE":
		return on(e, func(i interaction) { l.tasks.Go(func() { l.interact(ctx, i) }) })
	}
	return nil
}

func on[T any](e *discordgo.Event, act func(T)) error {
	var data T
	if err := json.Unmarshal(e.RawData, &data); err != nil {
		return err
	}
	act(data)
	return nil
}

func (l *listener) arrive(ctx context.Context, g guildEvent) {
	if g.Unavailable {
		return
	}
	l.dir.join(g.ID, g.Members...)
	l.dir.putGuild(g.guild)
	l.dir.putChannels(g.ID, g.Channels...)
	l.dir.putChannels(g.ID, g.Threads...)
	l.announce(ctx, g.ID)
}

// announce passes on Connected ahead of the guild's later messages.
func (l *listener) announce(ctx context.Context, guildID string) {
	l.guilds.Go(guildID, func() {
		g, err := l.dir.guild(ctx, guildID)
		if err != nil {
			l.log.Warn("a server is out of reach", "server", guildID, "error", err)
			return
		}
		connected := chat.Connected{Platform: platformName, Workspace: guildID}
		for _, r := range g.Roles {
			if r.ID != guildID { // @everyone is nobody's group
				connected.Groups = append(connected.Groups, chat.Group{ID: groupID(r.ID), Name: r.Name})
			}
		}
		l.handle(ctx, connected)
	})
}

func (l *listener) hear(ctx context.Context, m message, as func(chat.Said) chat.Event) {
	if !m.spoken() || l.dir.owns(m) {
		return
	}
	l.inRoom(ctx, m.GuildID, m.ChannelID, func(place chat.Place) {
		var said chat.Said
		err := insist(ctx, 3, func() (err error) {
			said, err = l.said(ctx, place, m)
			return err
		})
		if err != nil {
			l.log.Warn("treating an unverified author as an outsider", "error", err)
		}
		l.handle(ctx, as(said))
	})
}

func (l *listener) deleted(ctx context.Context, d deleteEvent, ids ...chat.MessageID) {
	l.inRoom(ctx, d.GuildID, d.ChannelID, func(place chat.Place) {
		for _, id := range ids {
			l.handle(ctx, chat.Deleted{Room: place.Room, ID: id})
		}
	})
}

// inRoom runs work after all that came before it in a channel's room.
func (l *listener) inRoom(ctx context.Context, guildID, channelID string, work func(chat.Place)) {
	l.guilds.Go(guildID, func() {
		var place chat.Place
		err := insist(ctx, 3, func() (err error) {
			place, err = l.dir.locate(ctx, guildID, channelID)
			return err
		})
		if err != nil {
			l.log.Warn("skipped an event in an unknown channel", "channel", channelID, "error", err)
			return
		}
		l.rooms.Go(place.Channel, func() { work(place) })
	})
}

// handle can only log a failure: Discord sends no event a second time.
func (l *listener) handle(ctx context.Context, event chat.Event) chat.Response {
	defer func() { // one bad event must not take every room down
		if cause := recover(); cause != nil {
			l.log.Error("a handler panicked", "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	response, err := l.handler.Handle(ctx, event)
	if err != nil {
		l.log.Error("an event was not saved", "error", err)
	}
	return response
}
