package bot

import (
	"slices"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/command"
	"github.com/convene/convene/bot/internal/view"
)

// delayed answers a message that could not be saved. The adapter passes it
// again, so its author is asked to wait, and only if they asked for something.
// It reads nothing, since the database may be what failed.
func (h handler) delayed(said chat.Said) chat.Response {
	addresses := command.Directory{Agents: h.view.Team.Names()}.Addresses(said.Text, said.Mentions)
	addressed := slices.ContainsFunc(addresses, func(a command.Address) bool { return a.Bot || a.Agent != "" })
	if !addressed && !said.Direct || !h.serves(said.Origin) || !h.admits(said.Origin) {
		return chat.Response{}
	}
	return chat.Response{Private: new(view.Text(h.view.Say("delayed")))}
}
