// Package tty asks questions on a terminal or a pipe, and keeps what others
// wrote from acting on a terminal.
package tty

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Text replaces the characters that a terminal would obey, but for tabs and line ends.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if obeyed(r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Line is [Text] on one line.
func Line(text string) string { return Text(strings.Join(strings.Fields(text), " ")) }

// JSON writes a value with every character that a terminal would obey as an
// escape, so that it decodes unchanged.
func JSON[T any](out io.Writer, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, r := range string(data) {
		if obeyed(r) {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	_, err = fmt.Fprintln(out, &text)
	return err
}

func obeyed(r rune) bool {
	reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
	return reorders || unicode.IsControl(r) && r != '\n' && r != '\t'
}
