package debate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/convene/convene/collab"
)

// Source is where a debate's options came from.
type Source string

// The sources.
const (
	Given        Source = "given"
	FromTopic    Source = "topic"
	FromOpenings Source = "openings"
)

// Open reports whether a speaker may name a position of its own, as it must
// while there is nothing to choose between.
func (d *Debate) Open() bool { return len(d.Options) < 2 }

var (
	clauseEnd    = regexp.MustCompile(`[:?] |[：？]`)
	alternative  = regexp.MustCompile(`(?i),? (?:or|vs\.?|versus) |，?还是`)
	listComma    = regexp.MustCompile(`, |、`)
	sentenceLike = regexp.MustCompile(`(?i)\b(?:should|shall|is|are|do|does|can|will|would|which|what|who|how|why|when|whether|we|i|use|pick|choose|for|in|on|to|not|better)\b|[我该用选是哪吗好，]`)
	yesOrNo      = regexp.MustCompile(`(?i)^(?:should|shall|is|are|do|does|can|will|would|must)\b[^?]*\?$`)
	yesOrNoZH    = regexp.MustCompile(`^[^？?]*(?:吗|(?:是否|要不要|该不该|应不应该)[^？?]*)[？?]?$`)
	openEndedZH  = regexp.MustCompile(`如何|怎[么样]|什么|哪|为何`)
)

// optionsIn reads options from a topic only where it is plain: a short list, as
// in "Tabs or spaces?", or a question that takes yes or no. A wrong guess would
// spoil the debate, and the openings can always supply them.
func optionsIn(topic string) []string {
	topic = oneLine(topic)
	switch {
	case alternative.MatchString(topic):
		return listedIn(topic)
	case yesOrNo.MatchString(topic):
		return []string{"Yes", "No"}
	case yesOrNoZH.MatchString(topic) && !openEndedZH.MatchString(topic):
		return []string{"是", "否"}
	}
	return nil
}

func listedIn(topic string) (options []string) {
	clauses := clauseEnd.Split(strings.TrimRight(topic, "?？.。 "), -1)
	list, ok := only(clauses, alternative.MatchString)
	if !ok {
		return nil
	}
	parts := alternative.Split(list, -1)
	for _, option := range slices.Concat(listComma.Split(parts[0], -1), parts[1:]) {
		if wordCount(option) > 3 || sentenceLike.MatchString(option) {
			return nil
		}
		options = append(options, bare(option))
	}
	if checkOptions(options) != nil {
		return nil
	}
	return options
}

// drawOptions makes the options of the blind round's positions. The shortest
// go first, so that "Use SQLite" is counted under "SQLite".
func (d *Debate) drawOptions(s *collab.Step) {
	var voted []*Argument
	for i := range d.Arguments {
		if d.Arguments[i].Position != "" {
			voted = append(voted, &d.Arguments[i])
		}
	}
	slices.SortStableFunc(voted, func(a, b *Argument) int { return cmp.Compare(len(a.Position), len(b.Position)) })
	for _, a := range voted {
		a.Position = d.adopt(a.Position)
	}
	if len(d.Options) > 0 {
		s.Tell(OptionsDrawn{})
	}
}

// adopt returns the option that a position names, and adds one if none fits.
// It is stricter than a ballot's match: "Postgres on RDS" may be a rival to
// "Postgres", and to merge rivals would fake agreement.
func (d *Debate) adopt(position string) string {
	core := func(text string) string { return filler.ReplaceAllString(optionKey(text), "") }
	for _, option := range d.Options {
		if core(option) == core(position) || abbreviates(core(option), core(position)) || abbreviates(core(position), core(option)) {
			return option
		}
	}
	d.Options = append(d.Options, position)
	return position
}

var (
	filler   = regexp.MustCompile(`^(?:(?:we should|use|choose|pick|adopt|go with|option|the|an?) |(?:选择|使用|采用|支持) ?)+`)
	negation = regexp.MustCompile(`\b(?:not|no|never|neither|nor|but|than|against|without|avoid|except|drop|dont|cannot|unless)\b|[不非别没无]|反对|放弃`)
	aside    = regexp.MustCompile(`[,;:] |\. | [-–] |[(（，；。—]`)
)

// optionKey is what two spellings of an option share. It keeps the signs that
// tell C from C++ and C#.
func optionKey(option string) string {
	plain := strings.Map(func(r rune) rune {
		if isDecoration(r) {
			return -1
		}
		return r
	}, lower(option))
	return strings.Trim(oneLine(plain), " .,;:!?。[]")
}

func exactOption(position string, options []string) (string, bool) {
	return only(options, func(option string) bool { return optionKey(option) == optionKey(position) })
}

// matchOption finds the one option that a position is for. It would rather have
// the speaker asked again than guess: "SQLite is a toy" names an option too.
func matchOption(position string, options []string) (string, bool) {
	if option, ok := exactOption(position, options); ok {
		return option, true
	}
	if option, ok := exactOption(headOf(position), options); ok {
		listsAnother := slices.ContainsFunc(aside.Split(position, -1)[1:], func(part string) bool {
			other, ok := exactOption(strings.TrimPrefix(part, "or "), options)
			return ok && other != option
		})
		return option, !listsAnother
	}
	key := optionKey(position)
	option, ok := only(options, func(option string) bool { return backs(key, optionKey(option)) })
	rest := strings.Replace(key, optionKey(option), " ", 1)
	namesAnother := slices.ContainsFunc(options, func(other string) bool {
		return other != option && len(other) > 3 && len(wordIndexes(rest, optionKey(other))) > 0
	})
	return option, ok && !namesAnother && !negation.MatchString(rest)
}

// The words that may stand before and after an option, in a vote for it.
var (
	backing = regexp.MustCompile(`^(?:(?:i|id|we|am|would|should|will|still|now|support|favou?r|prefer|back|recommend|vote|for|in|of|go|with|use|choose|pick|adopt|stay|stick|keep|switch|move|to|option|the|an?) ` +
		`|(?:我们?|仍然?|依然|应该|建议|坚持|改为|转向|倾向于?|选择?|使用|采用|支持|赞成) ?)*`)
	qualifier = regexp.MustCompile(`^(?:的?$|[,;:.(]| [-–(]| ?—| (?:for|with|as|because|since|it is|is (?:the )?(?:best|better|right))\b)`)
)

func backs(key, name string) bool {
	return abbreviates(backing.ReplaceAllString(headOf(key), ""), name) || slices.ContainsFunc(wordIndexes(key, name), func(at int) bool {
		return backing.FindString(key[:at]) == key[:at] && qualifier.MatchString(key[at+len(name):])
	})
}

// headOf is a position without the reason or the aside that follows it.
func headOf(position string) string { return strings.TrimSpace(aside.Split(position, 2)[0]) }

// abbreviates reports whether one word is another less a few last letters, as
// "postgres" is of "postgresql".
func abbreviates(short, long string) bool {
	rest, ok := strings.CutPrefix(long, short)
	return ok && len(short) >= 6 && len(rest) <= 2 && !strings.ContainsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
}

func only(options []string, match func(string) bool) (string, bool) {
	matches := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !match(option) })
	if len(matches) != 1 {
		return "", false
	}
	return matches[0], true
}
