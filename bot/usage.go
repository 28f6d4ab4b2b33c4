package bot

import (
	"cmp"
	"slices"
	"time"

	"github.com/convene/convene/bot/internal/view"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Budget caps spending, in tokens. Zero means no cap.
type Budget struct {
	RunTokens int // for one run with its children
	DayTokens int // for all runs in one day, in UTC
}

// usageDays is how far back the usage command looks.
const usageDays = 14

func (r *request) showUsage() error {
	now := time.Now()
	today, err := r.tx.Balance(persistence.DayAccount(now))
	if err != nil {
		return err
	}
	report := view.UsageReport{Days: usageDays, Everywhere: r.who.Admin && r.seesOtherRooms(), Today: today.Spending, By: map[persistence.Facet][]persistence.Usage{}}
	if limit := r.runner.Caps.DayTokens; limit > 0 {
		report.DayCap = max(limit, today.RaisedTo)
	}
	reach := &persistence.Reach{Channels: []string{roomName(r.room)}}
	if report.Everywhere {
		reach = nil
	} else if r.Direct {
		reach.Users = []collab.UserID{r.who.ID}
	}
	for _, facet := range []persistence.Facet{persistence.PerAgent, persistence.PerRoom, persistence.PerDay} {
		if report.By[facet], err = r.tx.Usage(reach, facet, now.AddDate(0, 0, 1-usageDays)); err != nil {
			return err
		}
	}
	slices.SortFunc(report.By[persistence.PerDay], func(a, b persistence.Usage) int { return cmp.Compare(b.Name, a.Name) })
	return r.whisper(r.view.Usage(report))
}
