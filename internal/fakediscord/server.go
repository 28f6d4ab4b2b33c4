// Package fakediscord is a strict stand-in for Discord on the loopback
// interface: one server, its gateway and the routes that a bot needs.
//
// It refuses what Discord's documentation says Discord refuses. A refusal that
// a correct client never meets, such as for an oversized message or a late
// acknowledgement, also fails the test. One that depends on the state of the
// server, such as for a missing permission, does not.
package fakediscord

import (
	"context"
	"fmt"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/convene/convene/internal/chattest"
)

// Token is the bot token that a Server accepts. As in a real one, its first
// part is the bot's id in base64.
const Token = "OTAw.fake.not-a-real-secret"

// patience bounds every wait. Only a failing test reaches it.
const patience = 30 * time.Second

// Server is a fake Discord. It implements [chattest.Stage].
type Server struct {
	t       testing.TB
	web     *httptest.Server
	sockets sync.WaitGroup
	life    context.Context // of the sockets, which the HTTP server does not close
	end     context.CancelFunc

	mu      sync.Mutex
	changed chan struct{} // closed and replaced whenever the lock is released after a change
	faults  []string
	clock   time.Time // of the latest id

	roles        []*role
	channels     map[string]*channel
	messages     []*message // oldest first
	webhooks     map[string]*webhook
	commands     []command
	interactions map[string]*interaction // by token
	forms        map[chattest.Actor]*form

	sessions  map[string]*session
	lastEvent frame
	greetings []greeting
	closeCode int // with which every client is turned away, if any

	mishaps  []chattest.Mishap
	replies  []scripted
	requests []string
}

var _ chattest.Stage = (*Server)(nil)

// New starts a Server that lasts until the test ends.
func New(t testing.TB) *Server {
	s := &Server{
		t:            t,
		changed:      make(chan struct{}),
		webhooks:     map[string]*webhook{},
		interactions: map[string]*interaction{},
		forms:        map[chattest.Actor]*form{},
		sessions:     map[string]*session{},
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.furnish()
	s.web = httptest.NewServer(s.routes())
	t.Cleanup(s.close)
	return s
}

// APIURL is what stands in for "https://discord.com".
func (s *Server) APIURL() string { return s.web.URL }

func (s *Server) close() {
	s.web.Close()
	s.end()
	s.sockets.Wait()

	s.lock()
	defer s.unlock()
	for _, i := range s.interactions {
		if i.thinking {
			s.fault("a command was left thinking")
		}
	}
	for _, fault := range s.faults {
		s.t.Errorf("Discord objects: %s", fault)
	}
}

func (s *Server) lock() { s.mu.Lock() }

// unlock wakes whoever is waiting for a change.
func (s *Server) unlock() {
	close(s.changed)
	s.changed = make(chan struct{})
	s.mu.Unlock()
}

// within reports whether a condition came true in time.
func (s *Server) within(limit time.Duration, holds func() bool) bool {
	deadline := time.After(limit)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if holds() {
			return true
		}
		select {
		case <-changed:
		case <-deadline:
			return false
		}
	}
}

// locked makes a condition safe to check.
func (s *Server) locked(holds func() bool) func() bool {
	return func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return holds()
	}
}

// await blocks until a condition holds. It is checked under the lock.
func (s *Server) await(what string, holds func() bool) {
	s.t.Helper()
	if !s.within(patience, s.locked(holds)) {
		s.giveUp(what)
	}
}

func (s *Server) giveUp(what string) {
	s.t.Helper()
	var transcript strings.Builder
	for _, m := range s.Shown() {
		fmt.Fprintf(&transcript, "\n\t[%s] %.200q %q", m.Author, m.Text, m.Buttons)
	}
	s.t.Fatalf("waited in vain for %s; Discord shows:%s", what, &transcript)
}

// fault records something that fails the test when it ends.
func (s *Server) fault(format string, args ...any) {
	s.faults = append(s.faults, fmt.Sprintf(format, args...))
}

// snowflake returns a new id and the time that it encodes. No two share a millisecond.
func (s *Server) snowflake() (string, time.Time) {
	const epoch = 1420070400000
	s.clock = time.UnixMilli(max(time.Now().UnixMilli(), s.clock.UnixMilli()) + 1).UTC()
	return strconv.FormatInt((s.clock.UnixMilli()-epoch)<<22, 10), s.clock
}

func (s *Server) newID() string {
	id, _ := s.snowflake()
	return id
}
