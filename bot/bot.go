// Package bot is Convene's front. It routes and authorises what people do on
// any platform, and leaves the rest to the rules.
package bot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/attachments"
	"github.com/convene/convene/bot/internal/budget"
	"github.com/convene/convene/bot/internal/catchup"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/delivery"
	"github.com/convene/convene/bot/internal/knowledge"
	"github.com/convene/convene/bot/internal/runner"
	"github.com/convene/convene/bot/internal/tools"
	"github.com/convene/convene/bot/internal/transcript"
	"github.com/convene/convene/bot/internal/turn"
	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/bot/internal/words"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/debate"
	"github.com/convene/convene/persistence"
)

// Options sets up a [Bot].
type Options struct {
	Store     *persistence.Store
	Platforms []chat.Platform
	Log       *slog.Logger

	Language string  // "en" or "zh"
	Model    Model   // for agents that have none
	Agents   []Agent // none means the built-in team
	Cards    string  // a folder of the team's own cards, if any
	Access   Access
	Gates    collab.Policy
	Debate   debate.Settings

	Chains    map[string]Chain // by name
	Workflows string           // a folder of the team's own workflows, if any

	Toolsets  map[string]agent.Toolset // by the names in Agent.Tools
	Skills    string                   // a folder of the team's own skills, if any
	Knowledge []string                 // folders of documents
	Personas  Personas
	Budget    Budget
	Tokens    []Token

	RunsPerPerson int // that may be working at once; zero for no limit

	// Resume, if set, picks the interrupted work that this process takes up, so
	// that a passing command leaves the rest to a server. run is empty for
	// messages that are yet to be sent. Such a process sends no reminders.
	Resume func(platform string, run collab.RunID) bool

	// Retention is how long finished runs and messages are kept. Zero is for ever.
	Retention time.Duration

	// OnDelivery, if set, is told of each message that is "posted", "edited", "retried" or "parked".
	OnDelivery func(platform, outcome string)

	// Drain is how long work in hand may go on once Run's context has ended.
	// What is left resumes at the next start.
	Drain time.Duration

	beat time.Duration // the first pause after a failure; tests shorten it
}

// Bot is a team of agents on one or more platforms.
type Bot struct {
	library
	store      *persistence.Store
	platforms  map[string]chat.Platform
	log        *slog.Logger
	access     Access
	resume     func(platform string, run collab.RunID) bool
	drain      time.Duration
	retention  time.Duration
	tokens     []Token
	debates    debate.Settings
	view       *view.View
	runner     *runner.Runner
	courier    *delivery.Courier
	transcript *transcript.Keeper
	taker      *turn.Taker
	sweepers   map[string]*catchup.Sweeper // by platform
	met        sync.Map                    // when each room's watermark was last noted
	groupless  sync.Map                    // workspaces in which agents may not have groups

	runsPerPerson int
}

// New checks the options and loads the cards and workflows. It starts nothing.
func New(o Options) (*Bot, error) {
	// Reading the words takes as long as all the rest, so the two overlap.
	openBook := sync.OnceValues(func() (*words.Book, error) { return words.Open(o.Language) })
	go openBook() //nolint:errcheck // The second call gets its result.
	agents, err := o.team()
	if err != nil {
		return nil, err
	}
	b := &Bot{
		store: o.Store, platforms: map[string]chat.Platform{}, log: o.Log, access: o.Access, tokens: o.Tokens, debates: o.Debate,
		drain: o.Drain, retention: o.Retention, resume: o.Resume, runsPerPerson: o.RunsPerPerson,
	}
	if err := b.open(o, agents); err != nil {
		return nil, err
	}
	documents, err := knowledge.New(o.Store, o.Knowledge, o.Log)
	if err != nil {
		return nil, err
	}
	book, err := openBook()
	if err != nil {
		return nil, err
	}
	for _, platform := range o.Platforms {
		b.platforms[platform.Traits().Name] = platform
	}
	beat := cmp.Or(o.beat, time.Second)
	b.view = &view.View{Book: book, Team: agents, Policy: o.policy()}
	b.runner = &runner.Runner{View: b.view, Caps: budget.Caps(o.Budget)}
	b.courier = &delivery.Courier{Store: b.store, View: b.view, Platforms: b.platforms, Log: b.log, Beat: beat, Observe: o.OnDelivery}
	b.sweepers = b.newSweepers(beat)
	b.transcript = &transcript.Keeper{Store: b.store, Platforms: b.platforms, Log: b.log}
	b.taker = &turn.Taker{
		Store: b.store, Runner: b.runner, Courier: b.courier, Transcript: b.transcript, Log: b.log, Beat: beat,
		Default: o.Model.forTeam(), Personas: b.personas,
		Ledger:      &budget.Ledger{Caps: b.runner.Caps, Store: b.store},
		Attachments: &attachments.Reader{Store: b.store, Platforms: b.platforms, View: b.view, Log: b.log},
		Tools:       &tools.Box{Runner: b.runner, Cards: b.cards, Skills: b.skills, Knowledge: documents, Debates: o.Debate, Toolsets: o.Toolsets, Log: b.log},
	}
	return b, nil
}

// Commands describes the slash commands in a language, for a platform's manifest.
func Commands(language string) ([]chat.CommandSpec, error) {
	book, err := words.Open(language)
	if err != nil {
		return nil, err
	}
	return command.Specs(book), nil
}

// Run serves until ctx ends or a platform stops, which ends the others too. But
// one that had connected, and can report its health, is left to do that.
func (b *Bot) Run(ctx context.Context) error {
	workers := persistence.Workers{Turn: b.taker.Take, Send: b.courier.Send, Remind: b.remind}
	if b.resume != nil {
		workers.Only = func(work persistence.Work) bool { return b.resume(persistence.PlatformOf(work.Thread), work.Run) }
	}
	if err := b.store.Start(ctx, workers); err != nil {
		return err
	}
	// Platforms outlast ctx, so that draining work can still post.
	connected, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	defer disconnect()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	var platforms errgroup.Group
	for _, platform := range b.platforms {
		platforms.Go(func() error {
			h := &greeted{Handler: handler{b, platform}}
			err := platform.Run(connected, command.Specs(b.view.Book), h)
			if _, watched := platform.(chat.HealthReporter); watched && err != nil && h.connected.Load() {
				b.log.Error("a platform is off until the next start", "platform", platform.Traits().Name, "error", err)
				return nil
			}
			stop()
			return err
		})
	}
	for _, sweeper := range b.sweepers {
		platforms.Go(func() error { sweeper.Run(serving); return nil })
	}
	platforms.Go(func() error {
		if err := b.taker.Tools.Knowledge.Index(serving); err != nil && serving.Err() == nil {
			b.log.Error("indexing the knowledge folders", "error", err)
		}
		return nil
	})
	if b.retention > 0 {
		platforms.Go(func() error {
			b.expire(serving)
			return nil
		})
	}
	<-serving.Done()
	drain := b.drain
	if ctx.Err() == nil {
		drain = 0 // a platform has gone, and what is due to it would only wait
	}
	draining, cancel := context.WithTimeout(connected, drain)
	defer cancel()
	err := b.store.Stop(draining)
	disconnect()
	return errors.Join(platforms.Wait(), err)
}

// greeted notes whether a platform has ever connected.
type greeted struct {
	chat.Handler
	connected atomic.Bool
}

func (g *greeted) Handle(ctx context.Context, event chat.Event) (chat.Response, error) {
	if _, is := event.(chat.Connected); is {
		g.connected.Store(true)
	}
	return g.Handler.Handle(ctx, event)
}

func (b *Bot) remind(ctx context.Context, run collab.RunID, gate collab.GateID) error {
	err := b.store.Update(ctx, func(tx *persistence.Tx) error {
		// A job can run twice.
		if first, err := tx.First("remind " + runner.GateSubject(run, gate)); !first {
			return err
		}
		return b.runner.Apply(tx, run, collab.Remind{Gate: gate})
	})
	if runner.Refused(err) || errors.Is(err, persistence.ErrNotFound) { // the run may have been removed
		return nil
	}
	return err
}
