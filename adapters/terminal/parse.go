package terminal

import (
	"regexp"
	"strings"

	"github.com/convene/convene/bot/chat"
)

var (
	// commandPattern leaves a path such as /etc/hosts as talk.
	commandPattern = regexp.MustCompile(`(?s)^/([\pL\pN_-]+)(?:[\s\p{Zs}]+(.*))?$`)

	// wordPattern finds runs of backticks, and whole words that hold an @, so
	// that one in an e-mail or web address is seen with its surroundings.
	wordPattern = regexp.MustCompile("`+|" + `(?:\w[\w.+/-]*)?@\w+(?:[.-]\w+)*`)
)

func parseCommand(text string) (name, rest string, ok bool) {
	match := commandPattern.FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	return strings.ToLower(match[1]), match[2], true
}

// botMentions finds each "@Convene" outside code.
func botMentions(text string) []chat.Mention {
	var mentions []chat.Mention
	found := wordPattern.FindAllStringIndex(text, -1)
	word := func(i int) string { return text[found[i][0]:found[i][1]] }
	for i := 0; i < len(found); i++ {
		if strings.EqualFold(word(i), "@Convene") {
			mentions = append(mentions, chat.Mention{Start: found[i][0], End: found[i][1], Bot: true})
		}
		if word(i)[0] != '`' {
			continue
		}
		for closing := i + 1; closing < len(found); closing++ {
			if word(closing) == word(i) {
				i = closing
				break
			}
		}
	}
	return mentions
}
