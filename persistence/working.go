package persistence

import "github.com/convene/convene/collab"

// starterOf is whom a run counts against in [Reader.Working].
func starterOf(run *collab.Run) collab.UserID {
	if run.Parent != "" {
		return ""
	}
	return run.Owner.ID
}

// Working counts the runs that a person started and that are neither over nor
// at a gate. Its index holds no others.
func (r Reader) Working(person collab.UserID) (count int, err error) {
	err = r.db.Raw("SELECT count(*) FROM runs WHERE starter = ? AND active AND NOT waiting", person).Row().Scan(&count)
	return count, err
}
