package router

import (
	"strconv"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
)

// longestText is for all that a person sends at once, in bytes.
const longestText = 512 << 10

// The reasons for refusing what is over a limit. Name is the limit.
const (
	textTooLong collab.Reason = "text_too_long"
	tooManyRuns collab.Reason = "too_many_runs"
)

// CheckText refuses texts that are too long together.
func CheckText(texts ...string) error {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if size > longestText {
		return collab.Refusal{Reason: textTooLong, Name: strconv.Itoa(longestText >> 10)}
	}
	return nil
}

// checkSize comes before an event is parsed or stored.
func checkSize(event chat.Event) error {
	var texts []string
	switch event := event.(type) {
	case chat.Said:
		return CheckText(event.Text)
	case chat.Edited:
		return CheckText(event.Text)
	case chat.Command:
		return CheckText(event.Text)
	case chat.Suggest:
		return CheckText(event.Typed)
	case chat.Submit:
		for _, value := range event.Values {
			texts = append(texts, value)
		}
	}
	return CheckText(texts...)
}
