package modelcall

import (
	"strings"
	"unicode"
)

const (
	openThought  = "<think>"
	closeThought = "</think>"
)

// visible removes the reasoning that some servers leave at the start of an
// answer. Either tag may be missing: a chat template can supply the first, and
// a cut can take the second. Tags that the answer merely mentions are kept.
func visible(text string) string {
	if text = strings.TrimSpace(afterThoughts(text)); strings.HasPrefix(text, openThought) {
		return ""
	}
	return text
}

// afterThoughts returns what follows the reasoning that is closed.
func afterThoughts(text string) string {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		before, after, closed := strings.Cut(text, closeThought)
		switch {
		case closed && strings.HasPrefix(text, openThought):
			text = after
		case closed && !strings.Contains(before, openThought) && !endsInCode(before) && !isMidSentence(before, after):
			return after
		default:
			return text
		}
	}
}

// preview is the visible part of unfinished text.
type preview struct {
	text  string
	start int // in the whole text
	tags  int // closing tags so far
}

// maxTags bounds how often a preview reads the whole text again.
const maxTags = 16

// update takes the text after some bytes were added, and reports whether the
// preview changed. Only a closing tag can move its start, so most updates read
// no more than what is new.
func (p *preview) update(whole string, added int) bool {
	before := p.text
	if p.tags < maxTags && strings.Contains(whole[max(0, len(whole)-added-len(closeThought)+1):], closeThought) {
		p.tags++
		p.start = len(whole) - len(afterThoughts(whole))
	}
	if isBlank(whole[len(whole)-added:]) && len(before) > 0 {
		return false
	}
	rest := strings.TrimLeftFunc(whole[p.start:], unicode.IsSpace)
	p.start = len(whole) - len(rest)
	if p.text = ""; !strings.HasPrefix(rest, openThought) && !strings.HasPrefix(openThought, rest) {
		p.text = strings.TrimSpace(rest)
	}
	return p.text != before
}

func endsInCode(text string) bool {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Count(text, "```")%2 == 1 || strings.Count(strings.ReplaceAll(lastLine, "```", ""), "`")%2 == 1
}

func isMidSentence(before, after string) bool {
	return strings.TrimRight(before, ` "'(`) != before && !strings.HasPrefix(after, "\n")
}
