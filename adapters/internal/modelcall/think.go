package modelcall

import "strings"

const (
	openThought  = "<think>"
	closeThought = "</think>"
)

// visible removes the reasoning that some servers leave at the start of an
// answer. Either tag may be missing: a chat template can supply the first, and
// a cut can take the second. Tags that the answer merely mentions are kept.
func visible(text string) string {
	text = strings.TrimSpace(text)
	before, after, closed := strings.Cut(text, closeThought)
	switch {
	case strings.HasPrefix(text, openThought):
		return visible(after)
	case closed && !strings.Contains(before, openThought) && !endsInCode(before) && !isMidSentence(before, after):
		return strings.TrimSpace(after)
	}
	return text
}

// preview is visible for unfinished text, which may end inside the first tag.
func preview(text string) string {
	if text = visible(text); strings.HasPrefix(openThought, text) {
		return ""
	}
	return text
}

func endsInCode(text string) bool {
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Count(text, "```")%2 == 1 || strings.Count(strings.ReplaceAll(lastLine, "```", ""), "`")%2 == 1
}

func isMidSentence(before, after string) bool {
	return strings.TrimRight(before, ` "'(`) != before && !strings.HasPrefix(after, "\n")
}
