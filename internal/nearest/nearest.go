// Package nearest guesses which known word a mistyped one was meant to be.
package nearest

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Match returns the known word that is closest to word, ignoring case, and
// reports whether any was close enough to suggest. Of equals, the first wins.
func Match(word string, known []string) (string, bool) {
	word = strings.ToLower(word)
	best, least, found := "", 0, false
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		if !isSlip(word, lower, distance) && !isPart(word, lower) && !isPart(lower, word) {
			continue
		}
		if !found || distance < least {
			best, least, found = candidate, distance, true
		}
	}
	return best, found
}

// Fold gives one spelling to names that differ only in case, spaces and underscores.
func Fold(name string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(name), "_", " ")), "-")
}

// isSlip allows about one edit in three letters. Swapping two letters takes
// two edits, so a word of four letters is allowed that many.
func isSlip(word, candidate string, distance int) bool {
	length := utf8.RuneCountInString(word)
	return distance < length && distance <= (length+2)/3 && distance < utf8.RuneCountInString(candidate)
}

// isPart finds "token" in "bot_token", however many edits lie between them.
func isPart(part, whole string) bool {
	return utf8.RuneCountInString(part) >= 3 && strings.Contains(whole, part)
}
