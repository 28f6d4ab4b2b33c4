package persistence

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/collab/chain"
	"github.com/convene/convene/collab/debate"
	"github.com/convene/convene/collab/project"
	"github.com/convene/convene/collab/reply"
)

// stateFormat is the version of the JSON in a run's row.
const stateFormat = 1

func blankFlow(kind collab.Kind) (collab.Flow, bool) {
	switch kind {
	case reply.Kind:
		return &reply.Reply{}, true
	case chain.Kind:
		return &chain.Chain{}, true
	case debate.Kind:
		return &debate.Debate{}, true
	case project.Kind:
		return &project.Project{}, true
	}
	return nil, false
}

type runRow struct {
	ID        collab.RunID
	Kind      collab.Kind
	Room      string
	Channel   string
	ThreadID  collab.ThreadID
	Listed    bool
	Active    bool
	Waiting   bool
	StartedAt int64
	Format    int
	State     string
	Flow      string
	Status    collab.Status
	Words     string
	Confidant collab.UserID
	Starter   collab.UserID
}

func (runRow) TableName() string { return "runs" }

func encodeRun(run *collab.Run) (runRow, error) {
	state, err := json.Marshal(run)
	if err != nil {
		return runRow{}, err
	}
	flow, err := json.Marshal(run.Flow)
	return runRow{
		ID: run.ID, Kind: run.Flow.Kind(), Room: roomKey(run.Room), Channel: run.Room.Name(), ThreadID: run.Thread,
		Listed: run.Flow.Kind() != reply.Kind, Active: !run.Over(), Waiting: len(run.Gates) > 0,
		StartedAt: run.StartedAt.UnixNano(), Format: stateFormat, State: string(state), Flow: string(flow),
		Starter: starterOf(run), Status: run.Status, Words: strings.ToLower(string(run.ID) + " " + run.Title),
	}, err
}

const runColumns = "id, kind, format, state, flow"

func scanRun(from scanner) (*collab.Run, error) { return scanRunAnd(from) }

func scanRunAnd(from scanner, more ...any) (*collab.Run, error) {
	var row runRow
	var state, flow []byte
	if err := from.Scan(append([]any{&row.ID, &row.Kind, &row.Format, &state, &flow}, more...)...); err != nil {
		return nil, err
	}
	blank, known := blankFlow(row.Kind)
	if !known || row.Format > stateFormat {
		return nil, fmt.Errorf("run %s was saved by a newer Convene; upgrade this one", row.ID)
	}
	run := &collab.Run{Flow: blank}
	if err := errors.Join(json.Unmarshal(state, run), json.Unmarshal(flow, blank)); err != nil {
		return nil, fmt.Errorf("decoding run %s: %w", row.ID, err)
	}
	return run, nil
}

func findRuns(query *gorm.DB) ([]*collab.Run, error) {
	return gather(scanRun, query.Table("runs").Select(runColumns).Rows)
}

const runByID = "SELECT " + runColumns + " FROM runs WHERE id = ?"

// Run reads one run.
func (r Reader) Run(id collab.RunID) (*collab.Run, error) {
	return scanRun(r.row(runByID, id))
}

// RunQuery picks runs. Each field that is set narrows it.
type RunQuery struct {
	Platform string
	Room     collab.Room
	Channels []string // any of these rooms, as in "slack:C123"
	Thread   collab.ThreadID
	Kind     collab.Kind
	Listed   bool // not plain replies
	Active   bool
	Waiting  bool
	WaitsFor collab.UserID // as recorded by [Tx.SetWaits]
	Status   collab.Status
	Search   string // words that its id and title must all have
	Reach    *Reach
	Before   Position // only runs that are listed after this one
	Limit    int
}

// Position is a run's place in a list.
type Position struct {
	StartedAt int64 // in Unix nanoseconds
	Run       collab.RunID
}

var likeEscapes = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// Runs lists runs, newest first.
func (r Reader) Runs(q RunQuery) ([]*collab.Run, error) {
	return findRuns(q.on(r.db))
}

func (q RunQuery) on(db *gorm.DB) *gorm.DB {
	like := runRow{ThreadID: q.Thread, Kind: q.Kind, Status: q.Status}
	if q.Room != (collab.Room{}) {
		like.Room, like.Channel = roomKey(q.Room), q.Room.Name()
	}
	query := q.Reach.narrow(db.Where(&like)).Order("started_at DESC, id DESC")
	// A partial index serves only a query that spells out its condition.
	if q.Listed || q.Kind != "" && q.Kind != reply.Kind {
		query = query.Where("listed")
	}
	if q.Active || q.Waiting || q.Status == collab.Active {
		query = query.Where("active")
	}
	if q.Waiting {
		query = query.Where("waiting")
	}
	if q.Platform != "" {
		query = query.Where("room LIKE ?", q.Platform+"/%")
	}
	if len(q.Channels) > 0 {
		query = query.Where("channel IN ?", q.Channels)
	}
	if q.WaitsFor != "" {
		query = query.Where("id IN (SELECT run_id FROM waits WHERE user_id = ?)", q.WaitsFor)
	}
	for _, word := range strings.Fields(strings.ToLower(q.Search)) {
		query = query.Where(`words LIKE ? ESCAPE '!'`, "%"+likeEscapes.Replace(word)+"%")
	}
	if q.Before != (Position{}) {
		query = query.Where("(started_at, id) < (?, ?)", q.Before.StartedAt, string(q.Before.Run))
	}
	if q.Limit > 0 {
		query = query.Limit(q.Limit)
	}
	return query
}

// LockRun reads a run, and keeps others from changing it until the commit.
func (tx *Tx) LockRun(id collab.RunID) (*collab.Run, error) {
	run, err := scanRun(tx.row(runByID+forUpdate, id))
	if err == nil {
		tx.standings[id] = standingOf(run)
	}
	return run, err
}

// standing is what the indexes know of a run that can change.
type standing struct {
	status  collab.Status
	waiting bool
}

func standingOf(run *collab.Run) standing { return standing{run.Status, len(run.Gates) > 0} }

// AddRun saves a new run. After the commit it belongs to its turn, if it has one.
func (tx *Tx) AddRun(run *collab.Run) error {
	row, err := encodeRun(run)
	if err != nil {
		return err
	}
	thread, err := tx.Thread(run.Thread)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if thread.Direct {
		row.Confidant = run.Owner.ID
	}
	tx.saved[run.ID] = run
	const insert = `INSERT INTO runs (id, kind, room, channel, thread_id, listed, active, waiting, status, words, confidant, starter, started_at, format, state, flow)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	return tx.run(insert, row.ID, row.Kind, row.Room, row.Channel, row.ThreadID, row.Listed, row.Active, row.Waiting,
		row.Status, row.Words, row.Confidant, row.Starter, row.StartedAt, row.Format, row.State, row.Flow)
}

// SaveRun saves a run that [Tx.LockRun] read, and gives it up as [Tx.AddRun] does.
func (tx *Tx) SaveRun(run *collab.Run) error {
	row, err := encodeRun(run)
	if err != nil {
		return err
	}
	tx.saved[run.ID] = run
	// SQLite rewrites the indexes on every column that is set, even to the same value.
	if tx.standings[run.ID] == standingOf(run) {
		return tx.run("UPDATE runs SET format = ?, state = ?, flow = ?, revision = revision + 1 WHERE id = ?", row.Format, row.State, row.Flow, row.ID)
	}
	tx.standings[run.ID] = standingOf(run)
	const save = "UPDATE runs SET active = ?, waiting = ?, status = ?, format = ?, state = ?, flow = ?, revision = revision + 1 WHERE id = ?"
	return tx.run(save, row.Active, row.Waiting, row.Status, row.Format, row.State, row.Flow, row.ID)
}

// SetWaits records the people for whom a run may be waiting.
func (tx *Tx) SetWaits(run collab.RunID, users []collab.UserID) error {
	if err := tx.run("DELETE FROM waits WHERE run_id = ?", run); err != nil {
		return err
	}
	for _, user := range users {
		if err := tx.run("INSERT INTO waits (run_id, user_id) VALUES (?, ?) ON CONFLICT DO NOTHING", run, user); err != nil {
			return err
		}
	}
	return nil
}
