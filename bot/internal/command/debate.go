package command

// Debate starts a debate.
type Debate struct{}

func (Debate) command() {}

func debateVerb() verb { return verb{name: "debate", parse: bare(Debate{})} }
