package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"github.com/convene/convene/adapters/internal/lanes"
	"github.com/convene/convene/adapters/internal/link"
	"github.com/convene/convene/bot/chat"
)

const (
	// shutdownGrace is how long running handlers keep a live context.
	shutdownGrace = 3 * time.Second

	minRedial = 250 * time.Millisecond
	maxRedial = 30 * time.Second
)

// session is one call of Run.
type session struct {
	*Platform
	read    reader
	handler chat.Handler
	socket  *socketmode.Client
	work    lanes.Group
}

// Run implements [chat.Platform]. Slack takes its commands from the [Manifest].
func (p *Platform) Run(ctx context.Context, _ []chat.CommandSpec, handler chat.Handler) (err error) {
	defer func() { p.state.Set(cmp.Or(err, link.ErrStopped)) }()
	// Work that is under way outlives ctx, so that it is saved and acknowledged.
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(shutdownGrace, end) })()

	s := &session{Platform: p, handler: handler, socket: socketmode.New(p.api)}
	defer s.work.Wait()
	if err := s.persist(ctx, "check the bot token", botTokenFix, s.identify); err != nil {
		return err
	}
	return s.persist(ctx, "connect", appTokenFix+", and check that Socket Mode is on", func(ctx context.Context) error {
		return s.listen(ctx, life)
	})
}

// persist repeats an attempt until it succeeds, ctx ends or Slack refuses for good.
func (s *session) persist(ctx context.Context, activity, fix string, attempt func(context.Context) error) error {
	for delay := minRedial; ctx.Err() == nil; delay = min(2*delay, maxRedial) {
		began := time.Now()
		err := attempt(ctx)
		if err == nil || errors.Is(err, context.Canceled) {
			break
		}
		failure, neverReached := failed(activity, err), s.read.me == identity{}
		switch {
		case codeOf(err) != "" && failure.Failure == chat.Forbidden:
			return fmt.Errorf("slack: %s: refused as %s: %s", activity, codeOf(err), fix)
		case neverReached && (!passing(err) || errors.Is(err, errNotSlack)):
			return fmt.Errorf("%w: check slack.api_url and any proxy", failure)
		}
		if time.Since(began) > 2*maxRedial {
			delay = minRedial
		}
		wait := max(delay, failure.RetryAfter)
		s.state.Set(failure)
		s.log.Warn("Slack is out of reach", "error", failure, "retry_in", wait)
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	return nil
}

func (s *session) identify(ctx context.Context) error {
	me, err := s.directory.self(ctx)
	if err != nil {
		return err
	}
	s.read = reader{me: me, directory: s.directory}
	for _, scope := range botScopes {
		if s.web.lacks(scope) {
			s.log.Warn("the Slack app lacks a scope: add it and reinstall the app", "scope", scope)
		}
	}
	return nil
}

// listen takes in events until ctx ends or a dial fails. slack-go redials a
// dropped socket by itself, but after a failure it would wait up to five
// minutes, and go on for ever with a token of the wrong kind.
func (s *session) listen(ctx, life context.Context) error {
	open, hangUp := context.WithCancel(life)
	ended := make(chan error, 1)
	var running sync.WaitGroup
	running.Go(func() { ended <- s.socket.RunContext(open) })
	defer running.Wait()
	defer hangUp()

	for {
		select {
		case <-ctx.Done():
			s.work.Wait() // while the socket can still carry acknowledgements
			return nil
		case err := <-ended:
			return err
		case event := <-s.socket.Events:
			if err := s.receive(life, event); err != nil {
				return err
			}
		}
	}
}

// receive only queues work, since a slow reader would stall the socket.
func (s *session) receive(ctx context.Context, event socketmode.Event) error {
	request := event.Request
	switch data := event.Data.(type) {
	case *slack.ConnectingEvent:
		if s.state.Err() == nil {
			s.state.Set(errors.New("slack: the connection ended"))
		}
	case *slack.ConnectionErrorEvent:
		if !errors.Is(data.ErrorObj, context.Canceled) {
			return data.ErrorObj
		}
	case *socketmode.ErrorWriteFailed:
		s.log.Warn("an acknowledgement was lost", "error", failed("write to the socket", data.Cause))
	case *socketmode.ErrorBadMessage:
		// slack-go gives up on a payload with an element that it does not know.
		// Payloads are decoded here in any case, so the envelope is enough.
		if err := json.Unmarshal(data.Message, &request); err != nil {
			s.log.Warn("an envelope was unreadable", "error", err)
		}
	}
	if request == nil {
		return nil
	}
	switch request.Type {
	case socketmode.RequestTypeHello:
		s.greet(ctx, request.NumConnections)
	case socketmode.RequestTypeEventsAPI:
		s.onEvent(ctx, s.open(ctx, request))
	case socketmode.RequestTypeSlashCommands:
		s.onCommand(ctx, s.open(ctx, request))
	case socketmode.RequestTypeInteractive:
		s.onInteraction(ctx, s.open(ctx, request))
	default:
		if request.EnvelopeID != "" {
			s.open(ctx, request).ack()
		}
	}
	return nil
}

func (s *session) greet(ctx context.Context, connections int) {
	s.state.Set(nil)
	s.log.Info("connected", "workspace", s.read.me.team)
	if connections > 1 {
		s.log.Warn("the Slack app has other connections, and each event goes to only one: they must share this database", "connections", connections)
	}
	s.work.Go("", func() { s.handle(ctx, chat.Connected{Platform: platformName, Workspace: s.read.me.team}) })
}

// handle passes an event on, and reports whether it was saved.
func (s *session) handle(ctx context.Context, event chat.Event) (chat.Response, bool) {
	response, err := s.handler.Handle(ctx, event)
	if err != nil {
		s.log.Error("an event was not saved", "event", fmt.Sprintf("%T", event), "error", err)
	}
	return response, err == nil
}
