package debate

import (
	"regexp"
	"slices"
)

// Grade is a score in a word.
type Grade string

// The grades.
const (
	StrongCase   Grade = "strong"
	ModerateCase Grade = "moderate"
	WeakCase     Grade = "weak"
	Fallacious   Grade = "fallacious"
)

// Score rates the form of an argument, not its truth, and never changes a vote.
// Total is the sum of the parts, kept within 0 and 100.
type Score struct {
	Total int   `json:"total"`
	Grade Grade `json:"grade"`

	Ballot     int `json:"ballot"`
	Substance  int `json:"substance"`
	Support    int `json:"support"`
	Engagement int `json:"engagement"`
	Persuaded  int `json:"persuaded,omitempty"`
	Invented   int `json:"invented,omitempty"`
	Flags      int `json:"flags,omitempty"`
}

// merit is the part of a score that rates the case itself. By the total, a bare
// "that persuades me" could outrank the argument that did the persuading.
func (s Score) merit() int { return s.Substance + s.Support + s.Invented + s.Flags }

// The formula, which docs/debates.md explains.
const (
	ballotPoints    = 20
	substancePoints = 30 // at most
	wordsPerPoint   = 2
	reasonPoints    = 10
	evidencePoints  = 10
	quotePoints     = 30
	unopposedPoints = 20 // in place of those, when there was nothing to quote
	persuadedPoints = 10
	inventedPoints  = -30
	fallacyPoints   = -20
	ownRulePoints   = -10

	strongFrom   = 75
	moderateFrom = 50
)

var (
	givesReason   = regexp.MustCompile(`(?i)\b(?:because|since|therefore|thus|hence|so that|which means|as a result)\b|, so\b|因为|所以|因此|由于|意味着`)
	givesEvidence = regexp.MustCompile(`(?i)\d|https?://|\bfor (?:example|instance)\b|例如|比如`)
	listNumber    = regexp.MustCompile(`(?m)^\s*\d+[.)、]`)
)

// score rates an argument whose own words are prose.
func score(a *Argument, prose string) Score {
	prose = listNumber.ReplaceAllString(prose, "")
	s := Score{Substance: min(substancePoints, wordCount(prose)/wordsPerPoint)}
	if !slices.Contains(a.Faults, NoBallot) {
		s.Ballot = ballotPoints
	}
	if givesReason.MatchString(prose) {
		s.Support += reasonPoints
	}
	if givesEvidence.MatchString(prose) {
		s.Support += evidencePoints
	}
	switch {
	case slices.Contains(a.Faults, InventedQuote):
		s.Invented = inventedPoints
	case len(a.Quotes) > 0:
		s.Engagement = quotePoints
	case prose != "" && !slices.Contains(a.Faults, NoQuote):
		s.Engagement = unopposedPoints
	}
	if a.MovedBy != 0 {
		s.Persuaded = persuadedPoints
	}
	fallacious := false
	for _, flag := range a.Flags {
		if slices.Contains(Fallacies(), flag.Rule) {
			s.Flags, fallacious = s.Flags+fallacyPoints, true
		} else {
			s.Flags += ownRulePoints
		}
	}
	s.Total = max(0, min(100, s.Ballot+s.Substance+s.Support+s.Engagement+s.Persuaded+s.Invented+s.Flags))
	s.Grade = grade(s.Total, fallacious)
	return s
}

func grade(total int, fallacious bool) Grade {
	switch {
	case fallacious:
		return Fallacious
	case total >= strongFrom:
		return StrongCase
	case total >= moderateFrom:
		return ModerateCase
	}
	return WeakCase
}
