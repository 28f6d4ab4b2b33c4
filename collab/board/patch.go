package board

import (
	"errors"
	"fmt"
	"strings"
)

// Patch is a change to an entry. A nil field keeps its value.
type Patch struct {
	TaskName *string
	Title    *string
	Content  *string
	Status   *string
	Progress *int
	Assignee *string
	Private  *bool
}

// What a patch may set, in bytes.
const (
	longestContent = 512 << 10
	longestLine    = 2000
	longestKey     = 200
)

// Apply returns the changed entry, or an error that says what a valid value is.
func (p Patch) Apply(entry Entry) (Entry, error) {
	before := entry
	if err := p.checkSize(entry); err != nil {
		return before, err
	}
	set(&entry.TaskName, p.TaskName, oneLine)
	set(&entry.Title, p.Title, oneLine)
	set(&entry.Content, p.Content, strings.TrimSpace)
	set(&entry.Status, p.Status, oneLine)
	set(&entry.Assignee, p.Assignee, oneLine)
	if p.Private != nil {
		entry.Private = *p.Private
	}
	switch {
	case p.Progress != nil && (*p.Progress < 0 || *p.Progress > 100):
		return before, errors.New("progress must be from 0 to 100")
	case p.Progress != nil:
		entry.Progress = p.Progress
	case ParseChecklist(entry.Content).Percent() != ParseChecklist(before.Content).Percent():
		// Fresh ticks outdate the figure that an earlier update stated.
		entry.Progress = nil
	}
	if entry.Type != Task {
		if entry.Assignee != "" {
			return before, errors.New("only a task has an assignee")
		}
		return entry, nil
	}
	if entry.Private {
		return before, errors.New(`a task cannot be private; keep private notes under item_type "discussion"`)
	}
	status, ok := taskStatus(entry.Status)
	if !ok {
		return before, fmt.Errorf("a task's status is pending, doing, done, blocked or skipped, not %q", entry.Status)
	}
	entry.Status = status
	return entry, nil
}

func (p Patch) checkSize(entry Entry) error {
	if p.Content != nil && len(*p.Content) > longestContent {
		return fmt.Errorf("content is over the limit of %d KiB", longestContent>>10)
	}
	if entry.ID == 0 && len(entry.Key) > longestKey {
		return fmt.Errorf("item_key is over the limit of %d bytes", longestKey)
	}
	for _, line := range []*string{p.TaskName, p.Title, p.Status, p.Assignee} {
		if line != nil && len(*line) > longestLine {
			return fmt.Errorf("a title, name or status is over the limit of %d bytes; put the rest in content", longestLine)
		}
	}
	return nil
}

func set(field, value *string, tidy func(string) string) {
	if value != nil {
		*field = tidy(*value)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// taskStatus also takes the words that models commonly use instead.
func taskStatus(word string) (string, bool) {
	switch strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(word)) {
	case Pending, "todo", "to do":
		return Pending, true
	case Doing, "in progress":
		return Doing, true
	case Done, "complete", "completed":
		return Done, true
	case Blocked:
		return Blocked, true
	case Skipped, "dropped", "cancelled", "canceled":
		return Skipped, true
	}
	return "", false
}
