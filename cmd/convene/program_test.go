// These tests run the program as people do, in a process of its own: the test
// binary becomes Convene when it is called by that name.
package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const programName = "convene"

// patience bounds every wait. Only a failing test reaches it.
const patience = time.Minute

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == programName {
		main()
		return
	}
	m.Run()
}

// home is a folder to run the program in. Its environment has only env.
type home struct {
	t   *testing.T
	dir string
	env []string
}

func newHome(t *testing.T, env ...string) home { return home{t, t.TempDir(), env} }

func (h home) configure(yaml string) home {
	h.t.Helper()
	check(h.t, os.WriteFile(filepath.Join(h.dir, "config.yaml"), []byte(yaml), 0o600))
	return h
}

// process is the program, running or ended.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

func (h home) start(input string, args ...string) *process {
	h.t.Helper()
	binary, err := os.Executable()
	check(h.t, err)
	p := &process{t: h.t, cmd: exec.CommandContext(h.t.Context(), binary, args...), ended: make(chan struct{})}
	p.stderr.grew = make(chan struct{}, 1)
	p.cmd.Args[0], p.cmd.Dir = programName, h.dir
	p.cmd.Env = append([]string{"GORACE=atexit_sleep_ms=0"}, h.env...)
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = strings.NewReader(input), &p.stdout, &p.stderr
	check(h.t, p.cmd.Start())
	go func() {
		defer close(p.ended)
		_ = p.cmd.Wait() // the exit code tells
	}()
	h.t.Cleanup(func() {
		<-p.ended
		// A process that is killed cannot report a race by its exit code.
		if log := p.stderr.String(); h.t.Failed() || strings.Contains(log, "DATA RACE") {
			h.t.Errorf("convene %s logged:\n%s", strings.Join(args, " "), log)
		}
	})
	return p
}

// succeeds runs the program to its end, and returns what it printed.
func (h home) succeeds(input string, args ...string) string {
	h.t.Helper()
	p := h.start(input, args...)
	if p.exits(0); p.stderr.String() != "" {
		h.t.Error("the program complained")
	}
	return p.stdout.String()
}

// fails runs the program to its end, and returns the line that says why. Only
// routine lines of the log may come before it.
func (h home) fails(args ...string) string {
	h.t.Helper()
	p := h.start("", args...)
	p.exits(1)
	reason := routine.ReplaceAllString(p.stderr.String(), "")
	if !strings.HasPrefix(reason, "convene: ") || strings.Count(reason, "\n") != 1 || p.stdout.String() != "" {
		h.t.Errorf("want one line on standard error; standard output has %q", &p.stdout)
	}
	return p.stderr.String()
}

var routine = regexp.MustCompile(`(?m)^time=\S+ level=INFO .*\n`)

func (p *process) exits(want int) {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatal("the program did not end")
	}
	if p.cmd.ProcessState.ExitCode() != want {
		p.t.Fatalf("the program ended with %v, want the code %d", p.cmd.ProcessState, want)
	}
}

// terminate ends the program once it has done the work in hand.
func (p *process) terminate() {
	p.t.Helper()
	check(p.t, p.cmd.Process.Signal(syscall.SIGTERM))
	p.exits(0)
}

func (p *process) kill() {
	p.t.Helper()
	check(p.t, p.cmd.Process.Kill())
	p.exits(-1)
}

// logs waits for the log to match a pattern, and returns the pattern's last group.
func (p *process) logs(pattern string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), patience)
	defer cancel()
	for wanted := regexp.MustCompile(pattern); ; {
		if match := wanted.FindStringSubmatch(p.stderr.String()); match != nil {
			return match[len(match)-1]
		}
		select {
		case <-p.stderr.grew:
		case <-ctx.Done():
			p.t.Fatalf("the log never matched %s", pattern)
		}
	}
}

// output can be read while it is being written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
	grew chan struct{}
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	select {
	case o.grew <- struct{}{}:
	default:
	}
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// has checks that a text has some parts, in order.
func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%.5000s", part, text)
		}
	}
}

func lacks(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q should not be in:\n%.5000s", part, text)
	}
}
