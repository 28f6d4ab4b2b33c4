package persistence

import (
	"context"
	"strings"
	"time"

	"github.com/convene/convene/collab"
)

// Call is one call to a model.
type Call struct {
	Agent     string    `json:"agent,omitempty"`
	Model     string    `json:"model"`
	At        time.Time `json:"at"`
	Input     int       `json:"input"` // cached tokens included
	Cached    int       `json:"cached,omitempty"`
	Output    int       `json:"output"`
	Cost      float64   `json:"cost,omitempty"`
	Estimated bool      `json:"estimated,omitempty"`
}

type callRow struct {
	ID                    int64
	RunID                 collab.RunID
	Room                  string
	Agent, Model, Day     string
	At                    int64
	Input, Cached, Output int
	Cost                  float64
	Estimated             bool
}

func (callRow) TableName() string { return "calls" }

// Account names a running total that a cap applies to.
type Account string

// RunAccount covers a run's parent and children too.
func RunAccount(run collab.RunID) Account { return Account("run " + run.Root()) }

// DayAccount covers every run on one day, in UTC.
func DayAccount(at time.Time) Account { return Account("day " + dayOf(at)) }

func dayOf(at time.Time) string { return at.UTC().Format(time.DateOnly) }

// Balance is the state of an account.
type Balance struct {
	collab.Spending
	RaisedTo int // the cap that a person raised it to, if one did
}

// Balance reads an account.
func (r Reader) Balance(account Account) (Balance, error) {
	balances, err := r.Balances(account)
	return balances[account], err
}

// Balances reads one or more accounts at once.
func (r Reader) Balances(accounts ...Account) (map[Account]Balance, error) {
	balances, names := map[Account]Balance{}, make([]any, len(accounts))
	for i, account := range accounts {
		names[i] = account
	}
	read := func(row scanner) (account Account, err error) {
		var b Balance
		err = row.Scan(&account, &b.Tokens, &b.Cost, &b.Estimated, &b.RaisedTo)
		balances[account] = b
		return account, err
	}
	// IN would cost SQLite a temporary table.
	const one = "SELECT name, tokens, cost, estimated, raised_to FROM accounts WHERE name = ?"
	_, err := rows(r, read, one+strings.Repeat(" UNION ALL "+one, len(accounts)-1), names...)
	return balances, err
}

// InFlight is the tokens that calls which have not been recorded may cost.
type InFlight struct{ Run, All int }

// Declare tells other processes that a turn is about to make a call of so many
// tokens, and returns what they have declared. Since each speaks before it
// looks, two never overlook each other. A declaration lasts until the
// next, or the end of the turn.
func (s *Store) Declare(ctx context.Context, claim Claim, tokens int) (elsewhere InFlight, err error) {
	if !s.shared {
		return elsewhere, nil
	}
	r := s.Read(ctx) // which can write, on PostgreSQL
	if err := owned(r.exec("UPDATE claims SET reserved = ? WHERE "+ours, tokens, claim.key(), s.id)); err != nil || tokens == 0 {
		return elsewhere, err
	}
	const sums = `SELECT coalesce(sum(reserved) FILTER (WHERE key SIMILAR TO ?), 0), coalesce(sum(reserved), 0)
		FROM claims WHERE reserved > 0 AND owner <> ?`
	err = r.row(sums, "turn "+claim.Run.Root()+"[ -]%", s.id).Scan(&elsewhere.Run, &elsewhere.All)
	return elsewhere, err
}

// AddCalls records calls, and charges them to their run and day.
func (tx *Tx) AddCalls(run *collab.Run, calls []Call) error {
	for _, c := range calls {
		const insert = `INSERT INTO calls (run_id, room, agent, model, day, at, input, cached, output, cost, estimated)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
		err := tx.run(insert, run.ID, roomKey(run.Room), c.Agent, c.Model, dayOf(c.At), c.At.UnixNano(), c.Input, c.Cached, c.Output, c.Cost, c.Estimated)
		if err != nil {
			return err
		}
		const charge = `INSERT INTO accounts (name, tokens, cost, estimated, raised_to) VALUES (?, ?, ?, ?, 0), (?, ?, ?, ?, 0)
			ON CONFLICT (name) DO UPDATE SET tokens = accounts.tokens + excluded.tokens, cost = accounts.cost + excluded.cost,
			estimated = accounts.estimated OR excluded.estimated`
		tokens := c.Input + c.Output
		if err := tx.run(charge, RunAccount(run.ID), tokens, c.Cost, c.Estimated, DayAccount(c.At), tokens, c.Cost, c.Estimated); err != nil {
			return err
		}
	}
	return nil
}

// Raise lets an account spend some tokens more than it has so far.
func (tx *Tx) Raise(account Account, tokens int) error {
	return tx.run("UPDATE accounts SET raised_to = tokens + ? WHERE name = ?", tokens, account)
}

// Calls returns a run's calls in order.
func (r Reader) Calls(run collab.RunID) ([]Call, error) {
	var rows []callRow
	err := r.db.Where("run_id = ?", run).Order("id").Find(&rows).Error
	calls := make([]Call, len(rows))
	for i, c := range rows {
		calls[i] = Call{Agent: c.Agent, Model: c.Model, At: time.Unix(0, c.At), Input: c.Input, Cached: c.Cached, Output: c.Output, Cost: c.Cost, Estimated: c.Estimated}
	}
	return calls, err
}

// Facet is something that usage can be broken down by.
type Facet string

// The facets.
const (
	PerAgent Facet = "agent"
	PerRoom  Facet = "room"
	PerDay   Facet = "day"
)

// Usage is the spending of one agent, room or day.
type Usage struct {
	Name  string
	Calls int
	collab.Spending
}

// Usage sums the calls of the runs in reach since a day began, largest first. It
// names a room as config does, and sums direct conversations under the empty name.
func (r Reader) Usage(reach *Reach, facet Facet, since time.Time) ([]Usage, error) {
	rooms := reach.narrow(r.db.Table("runs")).Select("id, CASE WHEN confidant = '' THEN channel ELSE '' END AS room")
	calls := r.db.Table("calls").Joins("JOIN (?) AS runs ON runs.id = calls.run_id", rooms).
		Select("runs.room, agent, day, input, output, cost, estimated").Where("day >= ?", dayOf(since))
	const sums = ` AS name, count(*) AS calls, CAST(sum(input + output) AS BIGINT) AS tokens, sum(cost) AS cost,
		max(CASE WHEN estimated THEN 1 ELSE 0 END) = 1 AS estimated`
	var usage []Usage
	err := r.db.Table("(?) AS calls", calls).Select(string(facet) + sums).Group(string(facet)).Order("tokens DESC, name").Scan(&usage).Error
	return usage, err
}

// Spent is what the run has spent, with its parent and children.
func (r *Records) Spent() collab.Spending {
	balance, err := r.from.Balance(RunAccount(r.run))
	r.fail("the spending", err)
	return balance.Spending
}
