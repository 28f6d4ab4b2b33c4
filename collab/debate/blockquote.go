package debate

import (
	"iter"
	"regexp"
	"strings"
)

const (
	speakerLabel = `[*_\[]*(?:Speaker|发言[人者]|辩手) ?[A-Z]\b[*_\]]*`
	inRound      = `(?:[ ,，(（]*(?:(?:in )?[Rr]ound \d+|第 ?\d+ ?轮)[)）]?)?`
	saying       = `(?: ?(?:said|says|wrote|writes|argued|argues|claimed|claims|说|认为|指出))?`
)

var (
	// attribution is a speaker's label before or after the words that are quoted.
	// It has no room for other words, which would pass unchecked.
	attribution = regexp.MustCompile(`^` + speakerLabel + inRound + saying + `[*_]*[:：][*_]*|(?:[-–—]+ *|[(（])` + speakerLabel + inRound + `[)）]?[*_.]*$`)
	quoteMark   = regexp.MustCompile(`^(?:(?:[-*+]|\d+[.)]) +)*[>＞][>＞\s]*`)
	fenceMark   = regexp.MustCompile("^(?:(`{3,})[^`]*|(~{3,}).*)$")
)

// quoteLines yields each line of a text, and whether it is in a blockquote. A
// ">" in a code block is not a quote.
func quoteLines(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		fence := ""
		for line := range strings.Lines(text) {
			trimmed := strings.TrimSpace(line)
			if m := fenceMark.FindStringSubmatch(trimmed); m != nil && fence == "" {
				fence = m[1] + m[2]
			} else if m != nil && strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
			if !yield(line, fence == "" && quoteMark.MatchString(trimmed)) {
				return
			}
		}
	}
}

// splitQuotes separates a text's blockquotes, as paragraphs of lines, from its own words.
func splitQuotes(text string) (blocks [][]string, prose string) {
	var own strings.Builder
	inBlock := false
	for line, isQuote := range quoteLines(text) {
		quoted := ""
		if isQuote {
			quoted = strings.TrimSpace(attribution.ReplaceAllString(quoteMark.ReplaceAllString(strings.TrimSpace(line), ""), ""))
		} else {
			own.WriteString(line)
		}
		if quoted != "" {
			if !inBlock {
				blocks = append(blocks, nil)
			}
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], quoted)
		}
		inBlock = quoted != ""
	}
	return blocks, strings.TrimSpace(own.String())
}

// closeQuotes leaves a gap after each blockquote. Without one, Markdown shows
// the speaker's next words as part of what was verified.
func closeQuotes(text string) string {
	var closed strings.Builder
	open := false
	for line, isQuote := range quoteLines(text) {
		if open && !isQuote && strings.TrimSpace(line) != "" {
			closed.WriteByte('\n')
		}
		closed.WriteString(line)
		open = isQuote
	}
	return closed.String()
}
