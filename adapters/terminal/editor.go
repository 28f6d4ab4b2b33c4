package terminal

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

const (
	// term.Terminal counts one column for each rune. So that it draws Chinese
	// properly, a wide rune is followed by a filler of no width, and Backspace
	// reaches it as a key that it leaves to editWide.
	filler       = "\u200b"
	keyBackspace = 0x7f
	keyErase     = 0x1f

	clearLine = "\r\x1b[K"
)

// editor keeps the line being typed below whatever is written through it.
type editor struct {
	*term.Terminal
	out  io.Writer
	size func() (columns, rows int, err error)
}

func newEditor(in io.Reader, out io.Writer, size func() (int, int, error)) *editor {
	e := &editor{out: out, size: size}
	e.Terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys{in}, out}, "")
	e.AutoCompleteCallback = editWide
	e.SetBracketedPasteMode(true)
	return e
}

func (e *editor) readLine(prompt string) (line string, more bool, err error) {
	e.resize()
	e.SetPrompt(prompt)
	line, err = e.ReadLine()
	switch {
	case errors.Is(err, term.ErrPasteIndicator):
		more, err = true, nil
	case errors.Is(err, io.EOF): // Ctrl-C or Ctrl-D, which must not send a half-written entry
		err = errQuit
	}
	return strings.ReplaceAll(line, filler, ""), more, err
}

// Write clears the line itself first: pasted text has no fillers, and would be
// only partly erased.
func (e *editor) Write(lines []byte) (int, error) {
	e.resize()
	if _, err := e.Terminal.Write(append([]byte(clearLine), lines...)); err != nil {
		return 0, err
	}
	return len(lines), nil
}

// resize follows the window. A failure here shows in the next read or write.
func (e *editor) resize() {
	if columns, rows, err := e.size(); err == nil && columns > 0 {
		_ = e.SetSize(columns, rows)
	}
}

func (e *editor) close() {
	e.SetBracketedPasteMode(false)
	_, _ = io.WriteString(e.out, clearLine)
}

type keys struct{ in io.Reader }

func (k keys) Read(buffer []byte) (int, error) {
	n, err := k.in.Read(buffer)
	for i, key := range buffer[:n] {
		if key == keyBackspace {
			buffer[i] = keyErase
		}
	}
	return n, err
}

// editWide types and erases a wide rune together with its filler.
func editWide(line string, cursor int, key rune) (newLine string, newCursor int, handled bool) {
	before, after := line[:cursor], line[cursor:]
	if rest, between := strings.CutPrefix(after, filler); between {
		before, after = before+filler, rest
	}
	switch kind := width.LookupRune(key).Kind(); {
	case key == keyErase:
		before = strings.TrimSuffix(before, filler)
		_, size := utf8.DecodeLastRuneInString(before)
		before = before[:len(before)-size]
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		before += string(key) + filler
	default:
		return "", 0, false
	}
	return before + after, len(before), true
}
