package persistence

import (
	"github.com/convene/convene/collab"
)

// Start is what was asked for under an idempotency key.
type Start struct {
	Digest string       // of the request
	RunID  collab.RunID // empty if the key is new
}

// ReserveStart returns the first use of a key. A second request with the same
// key waits here until the first has committed.
func (tx *Tx) ReserveStart(key, digest string) (Start, error) {
	const reserve = `INSERT INTO start_keys (key, digest, run_id) VALUES (?, ?, '')
		ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING digest, run_id`
	var start Start
	err := tx.db.Raw(reserve, key, digest).Scan(&start).Error
	return start, err
}

// CompleteStart records the run that a reserved key led to.
func (tx *Tx) CompleteStart(key string, run collab.RunID) error {
	return tx.db.Exec("UPDATE start_keys SET run_id = ? WHERE key = ?", run, key).Error
}

// AddWorkspace records that a platform has reached a workspace.
func (tx *Tx) AddWorkspace(platform, workspace string) error {
	return tx.db.Exec("INSERT INTO workspaces (platform, workspace) VALUES (?, ?) ON CONFLICT DO NOTHING", platform, workspace).Error
}

// Workspaces lists those that a platform has ever reached.
func (r Reader) Workspaces(platform string) ([]string, error) {
	var workspaces []string
	err := r.db.Table("workspaces").Where("platform = ?", platform).Order("workspace").Pluck("workspace", &workspaces).Error
	return workspaces, err
}

// ThreadIn finds a thread of a channel whose workspace is not known.
func (r Reader) ThreadIn(platform, channel string) (Thread, error) {
	pattern := likeEscapes.Replace(platform) + "/%/" + likeEscapes.Replace(channel)
	return findThread(r.db.Where("room LIKE ? ESCAPE '!'", pattern))
}
