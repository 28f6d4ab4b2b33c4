package command

import (
	"regexp"
	"strings"

	"github.com/convene/convene/collab"
)

var (
	// A question mark is not closing punctuation: "approve?" asks.
	approval      = regexp.MustCompile(`(?i)^(?:approve|lgtm|确认)[\s.!。！…]*$`)
	changeRequest = regexp.MustCompile(`(?is)^(?:change|修改)\s*[:：](.*)$`)
)

// Verdict reads a typed decision: [collab.Approve], or [collab.Revise] with its
// feedback. Anything else gives no choice.
func Verdict(text string) (choice collab.Choice, feedback string) {
	text = strings.TrimSpace(text)
	if approval.MatchString(text) {
		return collab.Approve, ""
	}
	if m := changeRequest.FindStringSubmatch(text); m != nil {
		return collab.Revise, strings.TrimSpace(m[1])
	}
	return "", ""
}
