package command

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/internal/nearest"
)

// args is what follows a command's name.
type args struct {
	Input
	verb string
}

// syntax folds a word that is part of the grammar. Prose never goes through it.
func syntax(word string) string {
	return strings.Trim(strings.ToLower(width.Fold.String(word)), "`*.,:;!?。")
}

func (a args) words() []string {
	var words []string
	for word := range strings.FieldsSeq(a.Text) {
		if word = syntax(word); word != "" {
			words = append(words, word)
		}
	}
	return words
}

func (a args) usage() error { return collab.Refusal{Reason: Usage, Name: a.verb} }

// stray answers a word that has no place in the command. In a message, that
// makes the whole of it talk.
func (a args) stray(word string) error {
	switch {
	case isFlag(word):
		return collab.Refusal{Reason: UnknownFlag, Name: word}
	case a.Spoken:
		return ErrTalk
	}
	return a.usage()
}

// allAgents reports whether a message's words are all meant as agents' names.
func (a args) allAgents(names []string) bool {
	return !a.Spoken || !slices.ContainsFunc(names, func(name string) bool {
		_, near := nearest.Match(strings.TrimPrefix(name, "@"), a.Agents)
		return !near && !strings.HasPrefix(name, "@")
	})
}

// A run's id has a digit in second place, so no word is taken for one.
var runID = regexp.MustCompile(`^#?([a-z][0-9][a-z0-9]{2,6}(?:-[0-9]+)*)$`)

func takeRun(words []string) (collab.RunID, []string) {
	for i, word := range words {
		if m := runID.FindStringSubmatch(word); m != nil {
			return collab.RunID(m[1]), slices.Delete(slices.Clone(words), i, i+1)
		}
	}
	return "", words
}

// splitList splits at commas, of either width.
func splitList(value string) []string {
	var items []string
	for _, item := range listItem.FindAllString(value, -1) {
		if item = unquote(strings.TrimRightFunc(item, isComma)); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Only quotes that cannot be apostrophes keep an item's commas.
const quotedItem = `\s*(?:"[^"]*"|“[^”]*”|「[^」]*」|[` + quotes + `][^,，、]*[` + quotes + `])\s*`

var (
	listItem    = regexp.MustCompile(quotedItem + `(?:[,，、]|$)|[^,，、]+`)
	quotedFirst = regexp.MustCompile(`^` + quotedItem + `[,，、]`)
)

func isComma(r rune) bool { return r == ',' || r == '，' || r == '、' }

const quotes = "\"'“”„‘’「」«»＂"

func unquote(value string) string {
	value = strings.TrimSpace(value)
	if runes := []rune(value); len(runes) >= 2 && strings.ContainsRune(quotes, runes[0]) && strings.ContainsRune(quotes, runes[len(runes)-1]) {
		return strings.TrimSpace(string(runes[1 : len(runes)-1]))
	}
	return value
}
