package terminal

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/convene/convene/adapters/internal/markdown"
)

// keyboard is a source of lines.
type keyboard interface {
	readLine(prompt string) (string, error)
}

// openKeyboard gives a person at a terminal a line editor, and routes output
// through it until release. With Settle there is none: nobody would be reading
// keys during the wait, and Ctrl-C has to work.
func (p *Platform) openKeyboard() (_ keyboard, release func(), _ error) {
	in, typed := terminalOf(p.options.In)
	out, watched := terminalOf(p.options.Out)
	if !typed || !watched || p.options.Settle != nil {
		return &pipe{in: bufio.NewReader(p.options.In), echo: !typed || !watched, say: p.say}, func() {}, nil
	}
	state, err := term.MakeRaw(in)
	if err != nil {
		return nil, nil, fmt.Errorf("setting up the terminal: %w", err)
	}
	editor := newEditor(p.options.In, p.options.Out, func() (int, int, error) { return term.GetSize(out) })
	p.mu.Lock()
	defer p.mu.Unlock()
	p.out = editor
	return editor, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.out = p.options.Out
		editor.close()
		_ = term.Restore(in, state) // it fails only if the terminal is gone
	}, nil
}

func terminalOf(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

// pipe reads plain lines. It echoes them unless a terminal does, so that the
// output reads as a conversation.
type pipe struct {
	in   *bufio.Reader
	echo bool
	say  func(lines ...string) error
}

func (k *pipe) readLine(prompt string) (string, error) {
	line, err := k.in.ReadString('\n')
	if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
		return "", err
	}
	line = strings.TrimRight(line, "\r\n")
	if !k.echo {
		return line, nil
	}
	return line, k.say(strings.TrimSpace(prompt + markdown.Printable(line)))
}
