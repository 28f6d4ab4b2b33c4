package bot

import (
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

func (r *request) debate(command.Debate) error { return nil }

// debateControl handles a control whose deed is [command.OnDebate].
func (r *request) debateControl(*collab.Run, command.Control) error { return nil }

// interject passes a message that addresses no agent to the thread's debates.
func (r *request) interject(persistence.Thread) (handled bool, err error) { return false, nil }
