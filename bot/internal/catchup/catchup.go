// Package catchup takes up, from a platform's history, what was said while
// Convene was not listening. A gap is kept in the database until all of it has
// been read, and a message that is read twice is passed over as any repeat is.
package catchup

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/convene/convene/bot/chat"
	"github.com/convene/convene/bot/internal/pace"
	"github.com/convene/convene/persistence"
)

const (
	// watchEvery is how often a process looks for gaps that others have left.
	watchEvery = 2 * time.Second
	// atOnce is how many workspaces are read at a time, since a platform also limits an app as a whole.
	atOnce = 4
	// sweepAgain is the pause, in beats, after a sweep that left something unread.
	sweepAgain = 15
)

// Listener is what is done with the messages that were missed.
type Listener interface {
	// Known reports whether a message is sure to have been handled.
	Known(context.Context, chat.Room, chat.MessageID) bool
	Missed(context.Context, chat.Said) error
}

// Sweeper catches up on one platform.
type Sweeper struct {
	store    *persistence.Store
	platform chat.Platform
	archive  chat.Archive
	traits   chat.Traits
	listener Listener
	log      *slog.Logger
	beat     time.Duration // the first pause after a failure
	pacer    pace.Pacer
	wake     chan struct{}

	mu         sync.Mutex
	workspaces map[string]bool // those in reach, and whether each is being read
}

// New returns nil for a platform on which nothing can be missed.
func New(store *persistence.Store, platform chat.Platform, listener Listener, log *slog.Logger, beat time.Duration) *Sweeper {
	archive, ok := platform.(chat.Archive)
	if !ok {
		return nil
	}
	return &Sweeper{
		store: store, platform: platform, archive: archive, traits: platform.Traits(), listener: listener, log: log, beat: beat,
		pacer: pace.Pacer{Ledger: store}, wake: make(chan struct{}, 1), workspaces: map[string]bool{},
	}
}

// Connected notes that a workspace's messages may have been missed until now,
// and with them those that are in no workspace. It waits out a database outage.
func (s *Sweeper) Connected(ctx context.Context, workspace string) error {
	workspaces := slices.Compact([]string{"", workspace})
	if err := s.store.Record(ctx, func(tx *persistence.Tx) error { return s.openGaps(tx, workspaces) }); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, workspace := range workspaces {
		if _, known := s.workspaces[workspace]; !known {
			s.workspaces[workspace] = false
		}
	}
	s.nudge()
	return nil
}

func (s *Sweeper) openGaps(tx *persistence.Tx, workspaces []string) error {
	for _, workspace := range workspaces {
		if err := tx.OpenGap(s.traits.Name, workspace); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sweeper) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run reads gaps until ctx ends.
func (s *Sweeper) Run(ctx context.Context) {
	var reading sync.WaitGroup
	defer reading.Wait()
	for {
		select {
		case <-s.wake:
		case <-time.After(watchEvery):
		case <-ctx.Done():
			return
		}
		gaps, err := s.gaps(ctx)
		if err != nil && ctx.Err() == nil && !persistence.IsOutage(err) {
			s.log.Error("looking for messages that were missed", "error", err)
		}
		for _, workspace := range s.pick(gaps) {
			reading.Go(func() {
				defer s.finished(workspace)
				s.close(ctx, workspace)
			})
		}
	}
}

// gaps first opens one for whatever a replica that died may have been given.
func (s *Sweeper) gaps(ctx context.Context) ([]string, error) {
	s.mu.Lock()
	workspaces := slices.Sorted(maps.Keys(s.workspaces))
	s.mu.Unlock()
	if len(workspaces) == 0 {
		return nil, nil
	}
	lost, err := s.store.Read(ctx).ListenerLost(s.traits.Name)
	if lost {
		err = s.store.Update(ctx, func(tx *persistence.Tx) error {
			if err := tx.ForgetLostListeners(s.traits.Name); err != nil {
				return err
			}
			return s.openGaps(tx, workspaces)
		})
	}
	if err != nil {
		return nil, err
	}
	return s.store.Read(ctx).Gaps(s.traits.Name)
}

// pick marks as being read as many of the gaps as there is room for.
func (s *Sweeper) pick(gaps []string) (picked []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := atOnce
	for _, reading := range s.workspaces {
		if reading {
			room--
		}
	}
	for _, workspace := range gaps {
		if reading, inReach := s.workspaces[workspace]; inReach && !reading && len(picked) < room {
			s.workspaces[workspace], picked = true, append(picked, workspace)
		}
	}
	return picked
}

func (s *Sweeper) finished(workspace string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workspaces[workspace] = false
	s.nudge()
}

// close reads a gap, unless another process has it. After a failure it pauses
// before the gap can be picked again.
func (s *Sweeper) close(ctx context.Context, workspace string) {
	w := &sweep{Sweeper: s}
	err := s.store.Update(ctx, func(tx *persistence.Tx) (err error) {
		w.gap, err = tx.TakeGap(s.traits.Name, workspace)
		return err
	})
	if errors.Is(err, persistence.ErrNotFound) {
		return
	}
	if err == nil {
		err = w.run(ctx)
	}
	if err != nil && !errors.Is(err, persistence.ErrGapMoved) && ctx.Err() == nil {
		s.log.Warn("catching up is unfinished, and will be tried again", "workspace", workspace, "error", err)
		sleep(ctx, sweepAgain*s.beat)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
