package command

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
)

// controlFormat is the version of the ids on buttons, which outlive the program
// that posted them.
const controlFormat = "1"

// Deed is what a button, menu choice or form does.
type Deed string

// The deeds. Their letters are stored in messages.
const (
	DecideGate Deed = "d" // Number is the gate; Arg stands for the decision's target
	UseReply   Deed = "u" // Number is the gate; Arg is the message that becomes feedback
	StopRun    Deed = "s"
	OnDebate   Deed = "b" // the debate's view gives the rest their meaning
	EditTask   Deed = "t" // Number is the task; in a form, Arg is the board's revision
	ReadStep   Deed = "o" // Number is the step of a chain
	RerunFrom  Deed = "r" // Number is the step of a chain
	PickRerun  Deed = "h" // asks from which step
	TakeUp     Deed = "l" // Arg is a message that was missed, sent at Number in Unix seconds; Choice is empty at the top level
)

// Control is what a button, menu choice or form stands for.
type Control struct {
	Deed   Deed
	Run    collab.RunID
	Number int
	Choice collab.Choice
	Arg    string
}

// ID encodes the control.
func (c Control) ID() chat.ActionID {
	return chat.ActionID(fmt.Sprintf("%s:%s:%s:%d:%s:%s", controlFormat, c.Deed, c.Run, c.Number, c.Choice, c.Arg))
}

// ParseControl decodes an id. One that this program did not write counts as stale.
func ParseControl(id chat.ActionID) (Control, error) {
	if parts := strings.SplitN(string(id), ":", 6); len(parts) == 6 && parts[0] == controlFormat {
		if number, err := strconv.Atoi(parts[3]); err == nil {
			return Control{Deed: Deed(parts[1]), Run: collab.RunID(parts[2]), Number: number, Choice: collab.Choice(parts[4]), Arg: parts[5]}, nil
		}
	}
	return Control{}, collab.Refusal{Reason: collab.Stale}
}
