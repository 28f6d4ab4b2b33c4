package terminal

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
)

func window() (columns, rows int, err error) { return 80, 24, nil }

func TestEditing(t *testing.T) {
	for typed, want := range map[string]string{
		"abx\x7fc\r":            "abc",
		"\x7f你坏\x7f好\r":         "你好",
		"你好\x1b[D\x7f们\r":       "你们",
		"\x1b[200~a\x1b[201~\r": "a",
		"/collab \x1b[200~one\r\n二\rthree\x1b[201~!\r": "/collab one\n二\nthree!",
	} {
		got, err := newEditor(iotest.OneByteReader(strings.NewReader(typed)), io.Discard, window).readLine("> ")
		if got != want || err != nil {
			t.Errorf("typing %q gave %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestCtrlCQuits(t *testing.T) {
	if _, err := newEditor(strings.NewReader("half\x03"), io.Discard, window).readLine("> "); !errors.Is(err, errQuit) {
		t.Errorf("got %v", err)
	}
}

func TestOutputGoesAboveTheLineBeingTyped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in, keyboard := io.Pipe()
		defer keyboard.Close()
		var screen strings.Builder
		e := newEditor(in, &screen, window)
		go func() { _, _ = e.readLine("> ") }()
		if _, err := io.WriteString(keyboard, "a你"); err != nil {
			t.Fatal(err)
		}
		synctest.Wait()

		screen.Reset()
		if _, err := io.WriteString(e, "news\n"); err != nil {
			t.Fatal(err)
		}
		// Back five columns, clear them, print, and draw the line again.
		if want := "\x1b[5D\x1b[Knews\r\n> a你" + filler; screen.String() != want {
			t.Errorf("got %q, want %q", screen.String(), want)
		}
	})
}
