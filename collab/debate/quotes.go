package debate

import (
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

// maxCitations bounds the real quotes that one answer keeps, and the invented ones.
const maxCitations = 20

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
			passages = append(passages, newPassage(a.Text, d.named(prose), a.Speaker != speaker))
		}
	}
	for _, remark := range d.Remarks {
		passages = append(passages, newPassage(remark.Text, d.named(records.Output(remark.Text).Text), true))
	}
	return append(passages, newPassage(0, d.named(d.Topic), false), newPassage(0, d.named(d.Settings.Description), false))
}

var atSigns = strings.NewReplacer("@", "", "＠", "")

// named makes a name and its label the same, since models are shown one and people the other.
func (d *Debate) named(text string) string {
	return d.unmask(atSigns.Replace(text))
}

func (d *Debate) fold(text string) string { return fold(d.named(text)) }

// cite checks an answer's blockquotes. It leaves out those that are real but
// engage with nobody: the speaker's own words, the question, and mere scraps.
func (d *Debate) cite(body string, sources []passage) (citations []citation) {
	blocks, _ := splitQuotes(body)
	var verified, invented int
	for _, lines := range blocks {
		// Lines with no gap between them are one wrapped quote, or several quotes.
		if _, found := d.trace(strings.Join(lines, " "), sources); found || !d.eachReal(lines, sources) {
			lines = []string{strings.Join(lines, " ")}
		}
		for _, text := range lines {
			switch source, found := d.trace(text, sources); {
			case !found && invented < maxCitations:
				invented++
				citations = append(citations, citation{text: bare(text)})
			case source.others && verified < maxCitations && len(d.fold(text)) >= minQuote:
				verified++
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
		if p.has(folded) {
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
