package debate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/convene/convene/collab"
)

// Quote is a blockquote that was checked against the transcript.
type Quote struct {
	Text   collab.OutputID `json:"text"`
	Source collab.OutputID `json:"source,omitempty"` // zero if nobody said it
}

// minQuote is the length, in folded bytes, below which a match proves nothing:
// about three words, or four Chinese characters.
const minQuote = 12

// passage is something that has been said, ready to be matched.
type passage struct {
	id     collab.OutputID
	folded string
	others bool // it is not the speaker's own, nor the question
}

// citation is a quote before it is kept.
type citation struct {
	text   string
	source collab.OutputID
}

// sources lists what a speaker could be quoting, newest first. An argument
// counts for its own words alone, so a quote is credited to whoever first said
// it, and an invented one does not become real by being repeated.
func (d *Debate) sources(records collab.Records, speaker string) []passage {
	var passages []passage
	for _, a := range slices.Backward(d.Arguments) {
		if a.Stage == Posted && a.Text != 0 {
			_, prose := splitQuotes(records.Output(a.Text).Text)
			passages = append(passages, passage{id: a.Text, folded: d.fold(prose), others: a.Speaker != speaker})
		}
	}
	for _, remark := range d.Remarks {
		passages = append(passages, passage{id: remark.Text, folded: d.fold(records.Output(remark.Text).Text), others: true})
	}
	return append(passages, passage{folded: d.fold(d.Topic)}, passage{folded: d.fold(d.Settings.Description)})
}

// fold makes a name and its label the same, since models are shown one and people the other.
func (d *Debate) fold(text string) string { return fold(d.unmask(strings.ReplaceAll(text, "@", ""))) }

// cite checks an answer's blockquotes. It leaves out those that are real but
// engage with nobody: the speaker's own words, the question, and mere scraps.
func (d *Debate) cite(body string, sources []passage) (citations []citation) {
	blocks, _ := splitQuotes(body)
	for _, lines := range blocks {
		// Lines with no gap between them are one wrapped quote, or several quotes.
		if _, found := d.trace(strings.Join(lines, " "), sources); found || !d.eachReal(lines, sources) {
			lines = []string{strings.Join(lines, " ")}
		}
		for _, text := range lines {
			switch source, found := d.trace(text, sources); {
			case !found:
				citations = append(citations, citation{text: bare(text)})
			case source.others && len(d.fold(text)) >= minQuote:
				citations = append(citations, citation{text: bare(text), source: source.id})
			}
		}
	}
	return citations
}

func (d *Debate) eachReal(lines []string, sources []passage) bool {
	return !slices.ContainsFunc(lines, func(line string) bool {
		_, found := d.trace(line, sources)
		return !found || len(d.fold(line)) < minQuote
	})
}

// trace finds who said a text, and prefers another's words to the speaker's own.
func (d *Debate) trace(text string, sources []passage) (source passage, found bool) {
	folded := d.fold(text)
	for _, p := range sources {
		if strings.Contains(p.folded, folded) {
			if source, found = p, true; p.others {
				break
			}
		}
	}
	return source, found
}

func quotable(sources []passage) bool {
	return slices.ContainsFunc(sources, func(p passage) bool { return p.others && len(p.folded) >= minQuote })
}

const speakerLabel = `[*_]*(?:Speaker|发言[人者]|辩手) ?[A-Z]\b[*_]*`

// attribution is a speaker's label before or after the words that are quoted.
var attribution = regexp.MustCompile(`^` + speakerLabel + `(?: said| wrote|说)?[*_]*[:：][*_]*|(?:[-–—]+ *` + speakerLabel + `[^"“”]{0,20}|[(（]` + speakerLabel + `[^)）]*[)）])$`)

// splitQuotes separates a text's blockquotes, as paragraphs of lines, from its
// own words. A ">" in a code block is not a quote.
func splitQuotes(text string) (blocks [][]string, prose string) {
	var own strings.Builder
	inCode, inBlock := false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			inCode = !inCode
		}
		quoted := ""
		if inCode || !strings.HasPrefix(trimmed, ">") {
			own.WriteString(line)
		} else {
			quoted = strings.TrimSpace(attribution.ReplaceAllString(strings.TrimLeft(trimmed, "> "), ""))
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
