package tty_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/convene/convene/cmd/convene/internal/tty"
)

const hostile = "a\x1b[2J\u009b2J\u202e\rb\x7f\n\t你好"

func TestTextKeepsOnlyWhatATerminalShows(t *testing.T) {
	if got, want := tty.Text(hostile), "a\uFFFD[2J\uFFFD2J\uFFFD\uFFFDb\uFFFD\n\t你好"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONIsInertAndExact(t *testing.T) {
	var out strings.Builder
	var back string
	if err := errors.Join(tty.JSON(&out, hostile), json.Unmarshal([]byte(out.String()), &back)); err != nil {
		t.Fatal(err)
	}
	if back != hostile || tty.Text(out.String()) != out.String() {
		t.Errorf("wrote %q", &out)
	}
}

func TestPipedAnswersMayComeFromWindows(t *testing.T) {
	asker := tty.NewAsker(strings.NewReader("\uFEFFslack\r\nlast"), io.Discard)
	for _, want := range []string{"slack", "last"} {
		if got, err := asker.Secret(t.Context(), "?"); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if _, err := asker.Ask(t.Context(), "?"); !errors.Is(err, io.EOF) {
		t.Errorf("got %v after the last answer", err)
	}
}

func TestAnAbandonedQuestionLosesNoLine(t *testing.T) {
	in, keyboard := io.Pipe()
	asker := tty.NewAsker(in, io.Discard)
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := asker.Ask(ended, "?"); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := io.WriteString(keyboard, "yes\n"); err != nil {
		t.Fatal(err)
	}
	if got, err := asker.Ask(t.Context(), "?"); got != "yes" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
