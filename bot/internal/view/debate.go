package view

import "github.com/convene/convene/collab/debate"

func (v *View) debateView(Scene, *debate.Debate) flowView { return replyView{v} }
