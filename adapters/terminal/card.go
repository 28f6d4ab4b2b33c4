package terminal

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/convene/convene/bot/chat"
)

// mostChanges is how many changed lines one edit prints.
const mostChanges = 12

// card is a message as it is printed.
type card struct {
	heading  string
	sections []section // the first is the message's own text
	footer   string
	offers   []string
}

type section struct {
	title string
	lines []string
}

func (p painter) card(message chat.Message, numbers map[chat.ActionID]int) card {
	c := card{
		heading:  p.heading(message),
		sections: []section{{lines: p.markdown(message.Text)}},
		footer:   p.label(dim, message.Footer),
		offers:   p.offers(message, numbers),
	}
	for _, s := range message.Sections {
		c.sections = append(c.sections, section{p.label(bold, s.Title), p.markdown(s.Text)})
	}
	return c
}

// body returns all below the heading. Notes on files go just above the buttons.
func (c card) body(files []string) []string {
	var lines []string
	for _, s := range c.sections {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = slices.Concat(lines, linesOf(s.title), s.lines)
	}
	return slices.Concat(lines, files, linesOf(c.footer), c.offers)
}

// changesSince returns the lines that are new, each under its section's title.
func (c card) changesSince(old card, w words) []string {
	type placed struct{ title, line string }
	seen := map[placed]bool{}
	for _, s := range old.sections {
		for _, line := range s.lines {
			seen[placed{s.title, line}] = true
		}
	}
	var lines []string
	for _, s := range c.sections {
		fresh := slices.DeleteFunc(slices.Clone(s.lines), func(line string) bool { return line == "" || seen[placed{s.title, line}] })
		if len(fresh) > 0 {
			lines = slices.Concat(lines, linesOf(s.title), fresh)
		}
	}
	if len(lines) > mostChanges {
		lines = append(lines[:mostChanges], fmt.Sprintf(w.moreChanges, len(lines)-mostChanges))
	}
	// A footer's counters tick on every edit, which is not worth a line.
	if withoutFigures(c.footer) != withoutFigures(old.footer) {
		lines = append(lines, linesOf(c.footer)...)
	}
	if !slices.Equal(c.offers, old.offers) {
		lines = append(lines, c.offers...)
	}
	return lines
}

func withoutFigures(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == ',' || r == '.' {
			return -1
		}
		return r
	}, text)
}
