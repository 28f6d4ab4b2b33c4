// Package fakeslack is a strict stand-in for Slack on the loopback interface:
// the Web API, Socket Mode, and the people in one workspace. What Slack would
// refuse as malformed, it refuses too, and the test fails. Where Slack's
// behaviour is not documented, it takes the less convenient reading.
package fakeslack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/convene/convene/internal/chattest"
)

// The only tokens that the server accepts.
const (
	BotToken = "xoxb-0000-fakeslack-bot"
	AppToken = "xapp-1-fakeslack-app"
)

const (
	teamID    = "T0HOME"
	appID     = "A0CONVENE"
	botID     = "B0CONVENE"
	botUserID = "U0CONVENE"

	// patience bounds every wait, so that a broken test ends with a reason.
	patience = 30 * time.Second
	// window is the life of a trigger, and the time allowed for an acknowledgement.
	window = 3 * time.Second
)

// Server is one workspace with Convene installed.
type Server struct {
	t       testing.TB
	web     *httptest.Server
	running sync.WaitGroup

	mu      sync.Mutex
	changed chan struct{} // closed and replaced whenever the state may have changed
	faults  []string
	serial  int
	clock   time.Time

	scopes, events []string
	quirks         map[Quirk]bool
	mishaps        []chattest.Mishap
	answers        map[string][]Answer

	groups   []group
	messages []*message
	uploads  map[string]*upload
	triggers map[string]*trigger
	forms    map[chattest.Actor]*view

	sockets   []*socket
	envelopes map[string]*envelope
	latest    *envelope // the last thing that a person did
}

var _ chattest.Stage = (*Server)(nil)

// New starts a server, which stops and reports its faults when the test ends.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{
		t:         t,
		changed:   make(chan struct{}),
		scopes:    allScopes(),
		events:    []string{"message.channels", "message.im"},
		quirks:    map[Quirk]bool{},
		answers:   map[string][]Answer{},
		uploads:   map[string]*upload{},
		triggers:  map[string]*trigger{},
		forms:     map[chattest.Actor]*view{},
		envelopes: map[string]*envelope{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{method}", s.serveAPI)
	mux.HandleFunc("POST /upload/{file}", s.serveUpload)
	mux.HandleFunc("GET /files-pri/{file}", s.serveDownload)
	mux.HandleFunc("POST /respond/{trigger}", s.serveResponseURL)
	mux.HandleFunc("GET /socket", s.serveSocket)
	s.web = httptest.NewServer(mux)
	t.Cleanup(s.close)
	return s
}

// APIURL is the base address of the Web API.
func (s *Server) APIURL() string { return s.web.URL + "/api/" }

func (s *Server) close() {
	s.web.Close()
	s.Disconnect()
	s.running.Wait()
	defer s.lock()()
	for _, fault := range s.faults {
		s.t.Errorf("fakeslack: %s", fault)
	}
}

// lock takes the state. The function that it returns releases it and wakes all who wait.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return func() {
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
}

// await blocks until a condition on the state holds.
func (s *Server) await(what string, holds func() bool) {
	s.t.Helper()
	s.watch(what, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return holds()
	})
}

// watch is await for a condition that does its own locking.
func (s *Server) watch(what string, holds func() bool) {
	s.t.Helper()
	deadline := time.After(patience)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if holds() {
			return
		}
		select {
		case <-changed:
		case <-deadline:
			s.t.Fatalf("fakeslack: gave up waiting for %s\n%s", what, s.transcript())
		}
	}
}

func (s *Server) fault(format string, args ...any) {
	s.faults = append(s.faults, fmt.Sprintf(format, args...))
}

func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%06d", prefix, s.serial)
}

// tick returns a timestamp later than every one before it.
func (s *Server) tick() (ts string, at time.Time) {
	now := time.Now().Truncate(time.Microsecond).UTC()
	if !now.After(s.clock) {
		now = s.clock.Add(time.Microsecond)
	}
	s.clock = now
	return fmt.Sprintf("%d.%06d", now.Unix(), now.Nanosecond()/1000), now
}

// Install grants the scopes and events of an app manifest, and no others.
func (s *Server) Install(manifest []byte) {
	s.t.Helper()
	var app struct {
		OAuth struct {
			Scopes struct{ Bot []string }
		} `json:"oauth_config"`
		Settings struct {
			SocketMode    bool `json:"socket_mode_enabled"`
			Subscriptions struct {
				Events []string `json:"bot_events"`
			} `json:"event_subscriptions"`
		}
	}
	if err := json.Unmarshal(manifest, &app); err != nil || !app.Settings.SocketMode {
		s.t.Fatalf("fakeslack: not the manifest of a Socket Mode app (%v)", err)
	}
	defer s.lock()()
	s.scopes, s.events = app.OAuth.Scopes.Bot, app.Settings.Subscriptions.Events
}

// Revoke takes a scope from the bot token.
func (s *Server) Revoke(scope string) {
	defer s.lock()()
	s.scopes = slices.DeleteFunc(s.scopes, func(granted string) bool { return granted == scope })
}

// DenyPersonas implements [chattest.Stage].
func (s *Server) DenyPersonas() { s.Revoke(personaScope) }

// FailNextPost implements [chattest.Stage].
func (s *Server) FailNextPost(mishap chattest.Mishap) {
	defer s.lock()()
	s.mishaps = append(s.mishaps, mishap)
}

// Quirk is a way in which Slack is reported, but not promised, to behave.
type Quirk int

// The quirks.
const (
	IgnoresPersonas  Quirk = iota + 1 // without the scope a persona is dropped, not refused
	KeepsPersonaPost                  // a message under a persona cannot be deleted
	StripsMetadata                    // history has no metadata payloads
)

// Adopt turns a quirk on.
func (s *Server) Adopt(quirk Quirk) {
	defer s.lock()()
	s.quirks[quirk] = true
}

// Answer is a scripted reply to one call.
type Answer struct {
	Status     int // 0 for 200
	Header     http.Header
	Body       string
	TookEffect bool // the call is carried out first
}

// AnswerNext scripts the reply to the next call of a Web API method.
func (s *Server) AnswerNext(method string, answer Answer) {
	defer s.lock()()
	s.answers[method] = append(s.answers[method], answer)
}
