package console

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/convene/convene/collab/debate"
)

type debateView struct {
	debate.Record
	Rounds []roundView
	Chart  positionChart
}

type roundView struct {
	Number    int
	Arguments []argumentView
	Remarks   []utterance
}

type argumentView struct {
	debate.Entry
	Anchor string
	Blocks []block
}

// utterance is something said in a debate, which a quote can link to.
type utterance struct {
	debate.Passage
	Anchor string
	Round  int
}

// block is a stretch of an argument's own words, or of what it quotes.
type block struct {
	Text    string
	Quoted  bool
	Sources []utterance // of each quote in it, and zero for one that nobody said
}

func viewDebate(record debate.Record) *debateView {
	view := &debateView{Record: record, Chart: chartPositions(record)}
	var said []utterance
	hear := func(round int, words debate.Passage) utterance {
		said = append(said, utterance{Passage: words, Anchor: fmt.Sprint("said-", len(said)+1), Round: round})
		return said[len(said)-1]
	}
	for _, round := range record.Rounds {
		shown := roundView{Number: round.Number}
		for _, remark := range round.Remarks {
			shown.Remarks = append(shown.Remarks, hear(round.Number, remark))
		}
		for _, entry := range round.Turns {
			argument := argumentView{Entry: entry, Blocks: blocksOf(entry, said)}
			argument.Anchor = hear(round.Number, debate.Passage{By: entry.Speaker, Text: entry.Prose()}).Anchor
			shown.Arguments = append(shown.Arguments, argument)
		}
		view.Rounds = append(view.Rounds, shown)
	}
	return view
}

// Hue is the colour of an option, the same all over the page.
func (v *debateView) Hue(option string) string {
	if i := slices.Index(v.Options, option); i >= 0 {
		return fmt.Sprint("hue", i%hues)
	}
	return "neutral"
}

// blocksOf sets an argument's quotes apart, each with where it came from.
func blocksOf(entry debate.Entry, said []utterance) (blocks []block) {
	fenced := false
	for line := range strings.Lines(entry.Text) {
		trimmed := strings.TrimSpace(line)
		fenced = fenced != (strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"))
		if quoted := !fenced && strings.HasPrefix(trimmed, ">"); len(blocks) == 0 || blocks[len(blocks)-1].Quoted != quoted {
			blocks = append(blocks, block{Quoted: quoted})
		}
		blocks[len(blocks)-1].Text += line
	}
	for _, cited := range entry.Quotes {
		i := slices.IndexFunc(blocks, func(b block) bool { return b.Quoted && strings.Contains(letters(b.Text), letters(cited.Text)) })
		if i < 0 {
			i, blocks = len(blocks), append(blocks, block{Text: cited.Text, Quoted: true})
		}
		blocks[i].Sources = append(blocks[i].Sources, sourceOf(cited, said))
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return strings.TrimSpace(b.Text) == "" })
}

// sourceOf finds where a quote's author said it. The debate has checked that they
// did, and allows for cuts, so the turn that has most of its pieces is the one.
func sourceOf(quote debate.Passage, said []utterance) (source utterance) {
	pieces, most := strings.FieldsFunc(quote.Text, unicode.IsPunct), 0
	for _, candidate := range said {
		if candidate.By != quote.By {
			continue
		}
		found, words := 0, letters(candidate.Text)
		for _, piece := range pieces {
			if strings.Contains(words, letters(piece)) {
				found += len(piece)
			}
		}
		if found >= most {
			source, most = candidate, found
		}
	}
	return source
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}
