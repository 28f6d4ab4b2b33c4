package bot

import (
	"context"

	"github.com/convene/convene/persistence"
)

// Working lists the turns that are under way in a room such as "slack:C123",
// those of plain replies included. It goes by the room's newest active runs.
func (d Desk) Working(ctx context.Context, room string) ([]Activity, error) {
	read := d.bot.store.Read(ctx)
	runs, err := read.Runs(persistence.RunQuery{Reach: d.token.reach(), Channels: []string{room}, Active: true, Limit: listLimit})
	if err != nil {
		return nil, err
	}
	var working []Activity
	for _, run := range runs {
		if len(run.Turns) == 0 {
			continue
		}
		summary, err := d.summarise(read, run)
		if err != nil {
			return nil, err
		}
		working = append(working, summary.Working...)
	}
	return working, nil
}
