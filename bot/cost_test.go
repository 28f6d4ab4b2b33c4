package bot_test

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/convene/convene/bot"
	"github.com/convene/convene/bot/agent"
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/internal/testdb"
	"github.com/convene/convene/persistence"
)

// void is a platform that keeps nothing.
type void struct {
	*stage
	posts atomic.Int64
}

func (v *void) Post(context.Context, chat.Post) (chat.Receipt, error) {
	return chat.Receipt{ID: chat.MessageID(fmt.Sprint("p", v.posts.Add(1))), At: time.Now()}, nil
}

func (v *void) Edit(context.Context, chat.Post, chat.MessageID) error { return nil }

type modelFunc func(agent.Request) string

func (f modelFunc) Complete(_ context.Context, request agent.Request) (agent.Response, error) {
	return agent.Response{Message: agent.Message{Role: agent.Assistant, Text: f(request)}, Usage: agent.Usage{Input: 10, Output: 10}}, nil
}

func terse(agent.Request) string { return "Here is the text that you asked for." }

// mill is a bot whose work costs nothing outside itself.
type mill struct {
	testing.TB
	store   *persistence.Store
	handler chat.Handler
	events  atomic.Int64
}

func newMill(t testing.TB, model bot.Model) *mill {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	store, err := persistence.Open(t.Context(), testdb.New(t), log)
	if err != nil {
		t.Fatal(err)
	}
	platform := &void{stage: &stage{traits: chat.Traits{Name: "slack"}, handlers: make(chan chat.Handler, 1)}}
	model.Name, model.ContextTokens = "instant", 1<<20
	b, err := bot.New(bot.Options{
		Store: store, Platforms: []chat.Platform{platform}, Log: log, Model: model,
		Budget: bot.Budget{RunTokens: 1 << 30, DayTokens: 1 << 30},
	})
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- b.Run(t.Context()) }()
	t.Cleanup(func() {
		for _, err := range []error{<-ended, store.Close()} {
			if err != nil {
				t.Error(err)
			}
		}
	})
	return &mill{TB: t, store: store, handler: <-platform.handlers}
}

func (m *mill) say(channel, text string) {
	origin := chat.Origin{
		Place: chat.Place{Room: chat.Room{Platform: "slack", Workspace: "team", Channel: channel}},
		From:  chat.Person{ID: "slack:alice", Name: "Alice", Standing: chat.Member},
	}
	said := chat.Said{Origin: origin, ID: chat.MessageID(strconv.FormatInt(m.events.Add(1), 10)), Text: text, At: time.Now()}
	if _, err := m.handler.Handle(m.Context(), said); err != nil {
		m.Error(err)
	}
}

func (m *mill) settle() {
	if err := m.store.Settle(m.Context()); err != nil {
		m.Fatal(err)
	}
}

func chainOf(steps int) string {
	return strings.Repeat("@Writer -> ", steps-1) + "@Editor: a launch note"
}

// BenchmarkCrowd is the cost of a three-step chain among 500, without the
// platform's client or the model's.
func BenchmarkCrowd(b *testing.B) {
	const crowd = 500
	m := newMill(b, bot.Model{Model: modelFunc(terse)})
	b.ReportAllocs()
	for left := b.N; left > 0; left -= crowd {
		var people sync.WaitGroup
		for range min(left, crowd) {
			people.Go(func() { m.say("general", chainOf(3)) })
		}
		people.Wait()
		m.settle()
	}
}

func BenchmarkChain(b *testing.B) {
	m := newMill(b, bot.Model{Model: modelFunc(terse)})
	b.ReportAllocs()
	for b.Loop() {
		m.say("general", chainOf(3))
		m.settle()
	}
}
