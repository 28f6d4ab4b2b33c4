package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"github.com/convene/convene/adapters/internal/link"
)

const intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages |
	discordgo.IntentDirectMessages | discordgo.IntentMessageContent

// Discord resets the token of a bot that starts a thousand sessions in a day.
// One every longestBackoff stays under that, however long the trouble lasts.
const longestBackoff = 90 * time.Second

// farewell is the time given to the frame that takes the bot offline.
const farewell = 50 * time.Millisecond

const tokenFix = "copy a new one from the Bot page at https://discord.com/developers/applications into DISCORD_TOKEN or discord.token"

const badToken = 4004

// finalCloses are the close codes after which connecting again cannot help.
var finalCloses = map[int]string{
	badToken: "the Discord token was refused: " + tokenFix,
	4010:     "the bot's shard was refused by Discord: upgrade Convene",
	4011:     "the bot is in too many Discord servers for one connection: keep it under 2,500",
	4012:     "this version of the Discord gateway is no longer served: upgrade Convene",
	4013:     "the bot's intents were refused by Discord: upgrade Convene",
	4014:     "the bot may not read Discord messages: switch on Message Content Intent on its Bot page at https://discord.com/developers/applications",
}

// closeCode is the code with which Discord turned a connection away, or zero.
func closeCode(err error) int {
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return closed.Code
	}
	if refused, ok := errors.AsType[*discordgo.RESTError](err); ok && refused.Response.StatusCode == http.StatusUnauthorized {
		return badToken // on asking for the gateway's address
	}
	return 0
}

// gateway keeps a connection to Discord's event stream. It does its own
// reconnecting, as discordgo's ignores close codes and cannot be stopped.
type gateway struct {
	api         *client
	log         *slog.Logger
	openTimeout time.Duration
	state       link.State
}

// run passes on events until ctx ends or Discord turns the bot away for good.
func (g *gateway) run(ctx context.Context, events chan<- *discordgo.Event) (err error) {
	defer func() { g.state.Set(cmp.Or(err, link.ErrStopped)) }()
	var s *session
	for backoff := time.Duration(0); ; backoff = min(max(2*backoff, time.Second), longestBackoff) {
		if s == nil {
			s = g.newSession(ctx, events)
		}
		began := time.Now()
		err := s.connect(ctx, g.openTimeout)
		if ctx.Err() != nil {
			break
		}
		if fix := finalCloses[closeCode(err)]; fix != "" {
			s.abandon()
			return errors.New(fix)
		}
		// A session that got nowhere may be dead or stuck. Starting afresh also
		// brings out the close code, which discordgo reports only while opening.
		if !s.established.Swap(false) {
			s.abandon()
			s = nil
		}
		if time.Since(began) > longestBackoff {
			backoff = 0
		}
		g.state.Set(err)
		g.log.Warn("reconnecting to Discord", "reason", err, "after", backoff)
		if !sleep(ctx, backoff) {
			break
		}
	}
	if s != nil {
		s.abandon()
	}
	return nil
}

// session is a gateway session, which can be resumed over a new connection.
type session struct {
	discord     *discordgo.Session
	established atomic.Bool // Discord accepted the latest connection
	dropped     chan struct{}
	abandon     context.CancelFunc // cuts the connection without taking discordgo's lock
}

func (g *gateway) newSession(ctx context.Context, events chan<- *discordgo.Event) *session {
	// The socket outlives ctx, so that there is time to say goodbye on it.
	life, abandon := context.WithCancel(context.WithoutCancel(ctx))
	s := &session{discord: g.api.newSession(), dropped: make(chan struct{}, 1), abandon: abandon}
	d := s.discord
	d.Identify.Intents = intents
	d.Compress = false
	d.StateEnabled = false
	d.ShouldReconnectOnError = false
	d.SyncEvents = true // keeps their order; the handlers below only pass them on

	release := func() bool { return false }
	d.Dialer = &websocket.Dialer{
		Proxy:            http.ProxyFromEnvironment,
		HandshakeTimeout: g.openTimeout,
		NetDial: func(network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(life, network, address)
			if err == nil {
				release()
				release = context.AfterFunc(life, func() { conn.Close() })
			}
			return conn, err
		},
	}
	d.AddHandler(func(_ *discordgo.Session, e *discordgo.Event) {
		if e.Type == "READY" || e.Type == "RESUMED" {
			s.established.Store(true)
			g.state.Set(nil)
		}
		select {
		case events <- e:
		case <-ctx.Done():
		case <-life.Done():
		}
	})
	d.AddHandler(func(*discordgo.Session, *discordgo.Disconnect) {
		select {
		case s.dropped <- struct{}{}:
		default:
		}
	})
	return s
}

// connect opens a connection, and returns why it ended.
func (s *session) connect(ctx context.Context, timeout time.Duration) error {
	select {
	case <-s.dropped: // discordgo can announce one loss twice
	default:
	}
	// Open has no deadline, and deadlocks if Discord's first word is "reconnect".
	opened := make(chan error, 1)
	go func() { opened <- s.discord.Open() }()
	select {
	case err := <-opened:
		if err != nil {
			return err
		}
	case <-time.After(timeout):
		return fmt.Errorf("no session after %s", timeout)
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-s.dropped:
		return errors.New("the connection ended")
	case <-ctx.Done():
		// Close says goodbye at once, and then sleeps a second that need not hold up an exit.
		go s.discord.Close()
		time.Sleep(farewell)
		return ctx.Err()
	}
}
