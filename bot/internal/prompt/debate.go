package prompt

import "github.com/convene/convene/collab/debate"

func forDebate(Setting, *debate.Debate) (Prompt, error) { return Prompt{}, nil }
