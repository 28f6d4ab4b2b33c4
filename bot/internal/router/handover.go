package router

import (
	"slices"
	"strings"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/collab"
)

// cannotDecide is the reason for refusing to hand a gate to someone whose clicks would not count.
const cannotDecide collab.Reason = "cannot_decide"

func (r *request) handOver(cmd command.HandOver, mentions []chat.Mention) error {
	i := slices.IndexFunc(r.addresses, func(a command.Address) bool { return a.Person != "" })
	if i < 0 {
		return collab.Refusal{Reason: needsPerson}
	}
	to := r.addresses[i]
	colleague := collab.Person{ID: collab.UserID(to.Person), Name: strings.TrimPrefix(r.text[to.Start:to.End], "@")}
	asIf := r.Origin
	asIf.From = chat.Person{ID: to.Person, Standing: chat.Member}
	if slices.ContainsFunc(mentions, func(m chat.Mention) bool { return m.User == to.Person && m.Barred }) {
		asIf.From.Standing = chat.Guest
	}
	if !r.admits(asIf) {
		return collab.Refusal{Reason: cannotDecide, Name: colleague.Name}
	}
	return r.onWaiting(cmd.Run, func(run *collab.Run) error {
		return r.Runner.Apply(r.tx, run.ID, collab.HandOver{By: r.who, To: colleague})
	})
}

// mentions are those of the request's message, if it has one.
func (r *request) mentions() []chat.Mention {
	if r.message == nil {
		return nil
	}
	return r.message.Mentions
}
