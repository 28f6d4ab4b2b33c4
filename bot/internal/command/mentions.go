package command

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/convene/convene/bot/chat"
)

// Convene is the name under which the bot itself is mentioned.
const Convene = "Convene"

// Address is one @name in a text.
type Address struct {
	Start, End int
	Agent      string      // if it names an agent
	Bot        bool        // if it names Convene
	Person     chat.UserID // if the platform resolved it to a person
	Unknown    string      // if it is plain text that names nobody we know
}

// Directory resolves mentions to agents.
type Directory struct {
	Agents []string
	Groups map[chat.GroupID]string
}

// Addresses finds who a text speaks to, in order. What the platform resolved
// wins over plain text, so a colleague called Ben does not summon the agent Ben.
// Code, quotations, links and e-mail addresses speak to nobody.
func (d Directory) Addresses(text string, resolved []chat.Mention) []Address {
	inert := append(codeSpans(text), matchSpans(quotedOrLinked, text)...).merged()
	var found []Address
	var taken spans
	for _, m := range resolved {
		taken = append(taken, span{m.Start, m.End})
		if !inert.cover(m.Start) {
			found = append(found, Address{Start: m.Start, End: m.End, Bot: m.Bot, Person: m.User, Agent: d.Groups[m.Group]})
		}
	}
	taken = taken.merged()
	for start, r := range text {
		if r != '@' && r != '＠' || taken.cover(start) || inert.cover(start) {
			continue
		}
		if before, _ := utf8.DecodeLastRuneInString(text[:start]); inWord(before) || strings.ContainsRune("/\\@", before) {
			continue
		}
		if address, ok := d.read(text, start, start+utf8.RuneLen(r)); ok {
			found = append(found, address)
		}
	}
	slices.SortFunc(found, func(a, b Address) int { return a.Start - b.Start })
	return found
}

// Mentioned lists the agents among some addresses, once each.
func Mentioned(addresses []Address) []string {
	var agents []string
	for _, a := range addresses {
		if a.Agent != "" && !slices.Contains(agents, a.Agent) {
			agents = append(agents, a.Agent)
		}
	}
	return agents
}

// read takes the longest name that ends where a word does.
func (d Directory) read(text string, start, from int) (Address, bool) {
	rest, best := text[from:], ""
	for _, name := range append([]string{Convene}, d.Agents...) {
		if len(name) > len(best) && len(rest) >= len(name) && strings.EqualFold(rest[:len(name)], name) && endsWord(rest[len(name):]) {
			best = name
		}
	}
	switch best {
	case "":
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, inWord))]
		return Address{Start: start, End: from + len(word), Unknown: word}, word != "" && endsWord(rest[len(word):])
	case Convene:
		return Address{Start: start, End: from + len(best), Bot: true}, true
	}
	return Address{Start: start, End: from + len(best), Agent: best}, true
}

// inWord is false for scripts that put no space before or after a name.
func inWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced
}

// endsWord is false for what carries a name on, as in @writer.com, @pm-team or @ada/pkg.
func endsWord(rest string) bool {
	next, size := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune(".-_/", next) {
		next, _ = utf8.DecodeRuneInString(rest[size:])
	}
	return !inWord(next)
}

type span struct{ start, end int }

type spans []span

// merged puts spans in order, and joins those that overlap.
func (s spans) merged() (joined spans) {
	slices.SortFunc(s, func(a, b span) int { return a.start - b.start })
	for _, next := range s {
		if last := len(joined) - 1; last >= 0 && next.start < joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// cover needs spans that are in order and do not overlap.
func (s spans) cover(at int) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].end > at })
	return i < len(s) && s[i].start <= at
}

var (
	quotedOrLinked = regexp.MustCompile(`(?m)^ {0,3}>.*$|https?://[!-~]+|[\w.+-]+@[\w-]+\.[A-Za-z]`)
	backticks      = regexp.MustCompile("`+|(?m:^~~~+)")
)

func matchSpans(pattern *regexp.Regexp, text string) spans {
	var found spans
	for _, m := range pattern.FindAllStringIndex(text, -1) {
		found = append(found, span{m[0], m[1]})
	}
	return found
}

// codeSpans pairs runs of backticks as chat clients do: unlike in CommonMark, a
// fence may open and close anywhere in a line.
func codeSpans(text string) spans {
	var code spans
	marks := matchSpans(backticks, text)
	for i := 0; i < len(marks); i++ {
		opener := text[marks[i].start:marks[i].end]
		length := slices.IndexFunc(marks[i+1:], func(m span) bool { return text[m.start:m.end] == opener })
		if length >= 0 {
			code = append(code, span{marks[i].start, marks[i+1+length].end})
			i += 1 + length
		} else if len(opener) >= 3 {
			return append(code, span{marks[i].start, len(text)})
		}
	}
	return code
}
