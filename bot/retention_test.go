package bot_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/convene/convene/persistence"
)

// logLines passes on what is logged.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "old data") {
		l <- string(line)
	}
	return len(line), nil
}

func TestRetentionSparesARunThatWaits(t *testing.T) {
	t.Parallel()
	p, logged := newPlay(t, &txtar.Archive{}), make(logLines, 1)
	p.perform("> alice: @Writer a poem\n> alice: @Writer -> [pause] -> @Editor: a memo\n> stop\n")
	p.options.Retention, p.options.Log = time.Nanosecond, slog.New(slog.NewTextHandler(logged, nil))
	p.start()
	select {
	case line := <-logged:
		if !strings.Contains(line, "runs=1 messages=2") {
			t.Errorf("got %s", line)
		}
	case <-time.After(time.Minute):
		t.Fatal("nothing was removed")
	}
	p.direct("alice clicks Continue")
	p.settle()
	if runs := must(p.store.Read(t.Context()).Runs(persistence.RunQuery{})); len(runs) != 1 || !runs[0].Over() {
		t.Errorf("got the runs %+v, want the chain, finished", runs)
	}
}
