package slack

// Slack's limits, in UTF-16 units after escaping.
const (
	maxSection    = 3000
	maxHeader     = 150
	maxCaption    = 2000 // a footer, or a field's label or hint
	maxLabel      = 75   // of a button or an option, and an option's value
	maxOptions    = 100
	maxModalTitle = 24
	maxInput      = 3000
	maxUsername   = 80
	maxMarkdown   = 12000
)

// Sizes that Convene chooses, in the same units.
const (
	// maxBody is the text of one message. Slack caps the total size of a
	// message's blocks at a figure that it does not publish.
	maxBody = 9000
	// maxPreview is far enough below maxBody that a preview seldom runs past
	// the point where a long answer is split.
	maxPreview = 6000
	// maxSummary keeps a notification's text, even when all of it is escaped,
	// under the 4,000 bytes that chat.update takes.
	maxSummary = 300
)
