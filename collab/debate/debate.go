// Package debate has agents argue a question, and counts their votes.
package debate

import "github.com/convene/convene/collab"

// Kind names this flow.
const Kind collab.Kind = "debate"

// Settings is what config and flags can choose. A zero field means the default.
type Settings struct{}

// Debate is the state of a debate.
type Debate struct{ collab.Flow }
