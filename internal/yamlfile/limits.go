package yamlfile

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// The parser's time grows with the square of a mapping's length and of a line's
// tabs, and its memory with each value's path, so these are checked before it runs.
const (
	mostTokens = 20_000
	mostMarks  = 100_000 // in text too; it bounds the tokens before they are made
	deepest    = 20
	longestKey = 200 // bytes
	mostTabs   = 200 // in a line
)

// mostDecoded bounds what aliases can multiply, in bytes.
const (
	mostDecoded = 8 << 20
	valueCost   = 64 // besides its text
)

var errTooManyAliases = fmt.Errorf("with its aliases written out, the file is over the limit of %d MiB", mostDecoded>>20)

func checkLines(name, text string) error {
	number, marks := 0, 0
	for line := range strings.Lines(text) {
		number++
		for _, r := range line {
			if strings.ContainsRune("\n[]{},:-?&*!\"'", r) {
				marks++
			}
		}
		switch {
		case strings.Count(line, "\t") > mostTabs:
			return errorAt(name, number, "this line is over the limit of %d tabs", mostTabs)
		case marks > mostMarks:
			return errorAt(name, number, "the file is over the limit of %d lines and punctuation marks", mostMarks)
		}
	}
	return nil
}

func checkShape(name string, tokens token.Tokens) error {
	var indents []int // of the blocks that are open
	brackets := 0
	open := func(column int) {
		for len(indents) > 0 && indents[len(indents)-1] >= column {
			indents = indents[:len(indents)-1]
		}
		indents = append(indents, column)
	}
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType:
			open(t.Position.Column)
		}
		isKey := t.NextType() == token.MappingValueType || t.PreviousType() == token.MappingKeyType
		if isKey && brackets == 0 {
			open(t.Position.Column)
		}
		switch line := t.Position.Line; {
		case i == mostTokens:
			return errorAt(name, line, "the file is over the limit of %d keys, values and marks", mostTokens)
		case len(indents)+brackets > deepest:
			return errorAt(name, line, "this is nested past the limit of %d levels", deepest)
		case t.Type == token.DoubleQuoteType && strings.Contains(strings.TrimSpace(t.Origin), "\t"):
			// For each, the lexer would skip a character after the closing quote.
			return errorAt(name, line, `inside double quotes, write a tab as \t`)
		case isKey && len(t.Value) > longestKey:
			return errorAt(name, line, `a key is over the limit of %d bytes; if this is text that contains ": ", put it in quotes`, longestKey)
		}
	}
	return nil
}

// spend counts a value against [mostDecoded].
func (d *decoder) spend(path string, text int) error {
	if d.decoded += valueCost + text; d.decoded > mostDecoded {
		return d.places.Errorf(path, "%w", errTooManyAliases)
	}
	return nil
}
