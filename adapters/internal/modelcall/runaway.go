package modelcall

import (
	"fmt"
	"strings"

	"github.com/convene/convene/bot/agent"
)

const (
	maxAnswer = 4 << 20 // bytes of text, reasoning and tool calls together
	maxParts  = 256     // tool calls, or other blocks, in one answer

	// Text has run away if its last loopSpan bytes are one passage, at least
	// loopRepeats times over.
	loopSpan    = 32 << 10
	loopRepeats = 8
)

// Asking again at once would most likely be paid for in the same way, so none
// of these is Transient.
var (
	errTooLong      = fail(agent.Truncated, fmt.Sprintf("the answer passed the limit of %d MiB, so it was cut off", maxAnswer>>20))
	errTooManyParts = fail(agent.Truncated, fmt.Sprintf("the answer passed the limit of %d tool calls or blocks, so it was cut off", maxParts))
	errLooping      = fail(agent.Truncated, "the answer kept repeating itself, so it was cut off")
)

// Extend adds to a growing part of the answer, such as a tool call's
// arguments. If the answer runs away, [Call.Read] ends.
func (c *Call) Extend(part *strings.Builder, text string) {
	c.output.add(text)
	c.Copy(part, text)
}

// Copy is [Call.Extend] for text that was counted as output already.
func (c *Call) Copy(part *strings.Builder, text string) {
	const checkEvery = loopSpan / 8
	before := part.Len()
	part.WriteString(text)
	if c.Hold(len(text)); part.Len()/checkEvery > before/checkEvery && endsInLoop(part.String()) {
		c.runaway = errLooping
	}
}

// Hold counts bytes that an adapter keeps for the answer.
func (c *Call) Hold(size int) {
	if c.size += size; c.size > maxAnswer {
		c.runaway = errTooLong
	}
}

// Begin counts a new tool call or block.
func (c *Call) Begin() {
	if c.parts++; c.parts > maxParts {
		c.runaway = errTooManyParts
	}
}

func endsInLoop(text string) bool {
	if len(text) < loopSpan {
		return false
	}
	tail := text[len(text)-loopSpan:]
	period := 1 + strings.Index(tail[1:], tail[:loopSpan-loopSpan/loopRepeats])
	return period > 0 && tail[period:] == tail[:loopSpan-period]
}
