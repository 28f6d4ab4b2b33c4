// Package tty asks questions on a terminal or a pipe, and keeps what others
// wrote from acting on a terminal.
package tty

import (
	"strings"
	"unicode"
)

// Text replaces the characters that a terminal would obey, but for tabs and line ends.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
		if reorders || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Line is [Text] on one line.
func Line(text string) string { return Text(strings.Join(strings.Fields(text), " ")) }
