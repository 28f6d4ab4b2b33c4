package persistence

import (
	"gorm.io/gorm"

	"github.com/convene/convene/collab"
)

// Reach is the runs that someone may read. A nil Reach is all of them.
type Reach struct {
	AllChannels bool            // every room but direct conversations
	Channels    []string        // as in "slack:C123"
	Users       []collab.UserID // whose direct conversations
	Platform    string          // on which even direct conversations are in reach, if any
}

func (reach *Reach) narrow(query *gorm.DB) *gorm.DB {
	if reach == nil {
		return query
	}
	const within = "(confidant = '' AND (? OR channel IN ?) OR confidant IN ? OR channel LIKE ?)"
	return query.Where(within, reach.AllChannels, reach.Channels, reach.Users, reach.Platform+":%")
}

// RunIn reads a run if it is in reach, with its revision: how often it has been saved.
func (r Reader) RunIn(reach *Reach, id collab.RunID) (*collab.Run, int, error) {
	var revision int
	read := func(row scanner) (*collab.Run, error) { return scanRunAnd(row, &revision) }
	query := reach.narrow(r.db.Table("runs").Where("id = ?", id))
	run, err := one(gather(read, query.Select(runColumns+", revision").Rows))
	return run, revision, err
}

// Pulse differs from an earlier one if a run has started or changed since.
type Pulse struct{ Newest, Active, Revisions int64 }

// Pulse is cheap however many runs have ended, so it can be polled.
func (r Reader) Pulse(reach *Reach) (Pulse, error) {
	var pulse Pulse
	newest := reach.narrow(r.db.Table("runs")).Select("started_at").Order("started_at DESC").Limit(1)
	const sums = "coalesce((?), 0) AS newest, count(*) AS active, CAST(coalesce(sum(revision), 0) AS BIGINT) AS revisions"
	err := reach.narrow(r.db.Table("runs").Where("active")).Select(sums, newest).Scan(&pulse).Error
	return pulse, err
}

// Stirred is closed when this process next takes up or finishes some work, which
// is a good moment to look for changes. Other processes' changes give no sign.
func (s *Store) Stirred() <-chan struct{} {
	_, changed := s.crew.census()
	return changed
}
