package view

import (
	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/reply"
)

type replyView struct {
	*View
	Scene
}

func (replyView) panel() chat.Message                             { return chat.Message{} }
func (replyView) gate(collab.Gate) chat.Message                   { return chat.Message{} }
func (replyView) buttons(collab.Gate) []chat.Button               { return nil }
func (replyView) form(collab.Gate, collab.Choice, int) *chat.Form { return nil }
func (replyView) result() string                                  { return "" }
func (v replyView) export() []string                              { return []string{"# " + Literal(v.Run.Title)} }
func (v replyView) activity(collab.Turn) string                   { return v.Say("job.reply") }
func (v replyView) stage() string                                 { return v.Say("job.reply") }

func (v replyView) note(note collab.Note) chat.Message {
	spent, _ := note.(reply.HopsSpent)
	return Text(v.Fill("reply.hops_spent", args{"Name": Literal(spent.To), "Hops": reply.MaxHops}))
}
