package bot

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

// Erasure asks for a room's or a person's data to be removed.
type Erasure struct {
	Room   string `json:"room,omitempty" doc:"Such as slack:C123. Give this or person."`
	Person string `json:"person,omitempty" doc:"Such as slack:U123."`
	DryRun bool   `json:"dry_run,omitempty" doc:"Count, and remove nothing."`
}

// Erased is what an erasure removed, or would remove.
type Erased struct {
	Runs     int64          `json:"runs"`
	Active   int            `json:"active" doc:"How many of those runs had not ended."`
	Messages int64          `json:"messages" doc:"That were kept for agents to read."`
	Rows     int64          `json:"rows" doc:"Everything, counted in database rows."`
	Shared   []collab.RunID `json:"shared,omitempty" doc:"Other people's runs, which stay and may hold the person's name or words."`
}

var platformID = regexp.MustCompile(`^[a-z]+:[^\s/]+$`)

// Erase removes data for good, runs that are still active included. It is the operator's alone.
func (d Desk) Erase(ctx context.Context, e Erasure) (Erased, error) {
	switch {
	case !d.token.isOperator():
		return Erased{}, d.refuse(onlyOperator, "")
	case e.Room != "" && e.Person != "", !platformID.MatchString(e.Room + e.Person):
		return Erased{}, d.refuse(badErasure, "")
	}
	done, err := d.bot.store.Erase(ctx, persistence.Erasure{Room: e.Room, Person: collab.UserID(e.Person), DryRun: e.DryRun})
	if err != nil {
		return Erased{}, err
	}
	erased := Erased{Runs: done.Rows["runs"], Active: done.Active, Messages: done.Rows["lines"], Shared: done.Shared}
	for _, rows := range done.Rows {
		erased.Rows += rows
	}
	if erased.Rows == 0 {
		platform, _, _ := strings.Cut(e.Room+e.Person, ":")
		if _, err := d.workspaces(d.bot.store.Read(ctx), platform); err != nil {
			return Erased{}, err
		}
	}
	if !e.DryRun {
		d.bot.log.Info("data was erased", "of", e.Room+e.Person, "runs", erased.Runs, "rows", erased.Rows)
	}
	return erased, nil
}

// Parked is a message that a platform would not take.
type Parked struct {
	ID       int64           `json:"id"`
	Thread   collab.ThreadID `json:"thread"`
	Run      collab.RunID    `json:"run,omitempty"`
	Edit     bool            `json:"edit,omitempty" doc:"The message is showing, but out of date."`
	QueuedAt time.Time       `json:"queued_at"`
	Reason   string          `json:"reason"`
}

const mostParked = 1000

// Parked lists the oldest parked messages, without their text. It is the operator's alone.
func (d Desk) Parked(ctx context.Context) ([]Parked, error) {
	if !d.token.isOperator() {
		return nil, d.refuse(onlyOperator, "")
	}
	items, err := d.bot.store.Read(ctx).Parked(mostParked)
	parked := make([]Parked, len(items))
	for i, item := range items {
		parked[i] = Parked{ID: int64(item.ID), Thread: item.Thread, Run: item.Run, Edit: item.Edit, QueuedAt: item.CreatedAt.UTC(), Reason: item.Reason}
	}
	return parked, err
}

// Resending picks parked messages.
type Resending struct {
	IDs []int64 `json:"ids,omitempty"`
	All bool    `json:"all,omitempty" doc:"Every parked message, in order."`
}

// Resend queues parked messages again, and counts them. It is the operator's alone.
func (d Desk) Resend(ctx context.Context, which Resending) (queued int, _ error) {
	if !d.token.isOperator() {
		return 0, d.refuse(onlyOperator, "")
	}
	err := d.bot.store.Update(ctx, func(tx *persistence.Tx) (err error) {
		if which.All {
			queued, err = tx.RequeueAll()
			return err
		}
		for _, id := range which.IDs {
			if err := tx.Requeue(persistence.ItemID(id)); errors.Is(err, persistence.ErrNotFound) {
				return d.refuse(notParked, fmt.Sprint(id))
			} else if err != nil {
				return err
			}
		}
		queued = len(which.IDs)
		return nil
	})
	if err != nil {
		return 0, err
	}
	return queued, nil
}
