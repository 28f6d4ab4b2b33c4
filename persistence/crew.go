package persistence

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/convene/convene/collab"
)

// firstPause follows a first failure, and doubles.
const firstPause = 50 * time.Millisecond

// Workers do the work that commits call for. Turn and Send must release their
// claim, or fail; after a failure or an interruption they are called again.
type Workers struct {
	Turn   func(context.Context, Claim) error
	Send   func(context.Context, Claim) error
	Remind func(context.Context, collab.RunID, collab.GateID) error

	// Only, if set, makes this a passing process. Of what dead processes left, it
	// takes up just the work that Only accepts, and it runs no jobs.
	Only func(Work) bool
}

// crew runs one goroutine for each claim that this process holds.
type crew struct {
	mu      sync.Mutex
	workers Workers
	ctx     context.Context // nil unless the store is started
	cancel  context.CancelFunc
	early   []Claim // made before the store was started
	shifts  map[string]*shift
	changed chan struct{} // closed and replaced when a shift starts or ends
	running sync.WaitGroup
}

type shift struct {
	wake      chan struct{}
	again     bool // it was claimed anew while it was running
	interrupt context.CancelFunc
}

// Start begins to take on work, including what a process that died left undone.
// Only [Store.Stop] ends it, so a signal during a start is no failure.
func (s *Store) Start(ctx context.Context, workers Workers) error {
	ctx = context.WithoutCancel(ctx)
	c := &s.crew
	c.mu.Lock()
	c.workers = workers
	c.ctx, c.cancel = context.WithCancel(ctx)
	early := c.early
	c.early = nil
	c.mu.Unlock()

	if err := s.beat(ctx); err != nil {
		return err
	}
	for _, claim := range early {
		claim.Resumed = true // so that it is checked: a replica may have taken it meanwhile
		s.start(claim)
	}
	if err := s.reap(ctx); err != nil {
		return err
	}
	if s.shared {
		c.running.Go(func() { s.keepAlive(c.ctx) })
		c.running.Go(func() { s.watch(c.ctx) })
	}
	if workers.Only != nil {
		return nil
	}
	return s.jobs.Start(ctx)
}

// Stop lets the work in hand go on until ctx ends, and leaves what remains to
// the next process.
func (s *Store) Stop(ctx context.Context) error {
	final, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	var err error
	if !s.crew.passing() {
		err = s.jobs.Stop(final)
	}
	for running, changed := s.crew.census(); running > 0 && ctx.Err() == nil; running, changed = s.crew.census() {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	s.crew.mu.Lock()
	s.crew.cancel()
	s.crew.mu.Unlock()
	s.crew.running.Wait()
	if s.shared {
		err = errors.Join(err, s.pulse.WithContext(final).Exec("DELETE FROM processes WHERE id = ?", s.id).Error)
	}
	return err
}

// Pending counts the turns to take and the threads with messages to send, in
// every process or, for a passing one, in itself. changed is closed when this
// process next starts or ends one.
func (s *Store) Pending(ctx context.Context) (count int, changed <-chan struct{}, err error) {
	running, changed := s.crew.census()
	var claims int64
	query := s.readers.WithContext(ctx).Table("claims")
	if s.crew.passing() {
		query = query.Where("owner = ?", s.id)
	}
	err = query.Count(&claims).Error
	return max(running, int(claims)), changed, err
}

// Settle returns once nothing is pending.
func (s *Store) Settle(ctx context.Context) error {
	for {
		count, changed, err := s.Pending(ctx)
		if count == 0 || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-time.After(heartbeat): // it may be another process's
		case <-ctx.Done():
		}
	}
}

func (c *crew) passing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.workers.Only != nil
}

func (c *crew) census() (running int, changed <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.shifts), c.changed
}

// announce needs the lock.
func (c *crew) announce() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// start begins on a claim, or tells the goroutine that has it that there is more.
func (s *Store) start(claim Claim) {
	c, key := &s.crew, claim.key()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx == nil {
		c.early = append(c.early, claim)
	}
	if c.ctx == nil || c.ctx.Err() != nil {
		return
	}
	if running, ok := c.shifts[key]; ok {
		running.again = true
		select {
		case running.wake <- struct{}{}:
		default:
		}
		return
	}
	c.announce()
	ctx, interrupt := context.WithCancel(c.ctx)
	sh := &shift{wake: make(chan struct{}, 1), interrupt: interrupt}
	c.shifts[key], claim.Wake = sh, sh.wake
	c.running.Go(func() { s.work(ctx, sh, claim) })
}

func (c *crew) has(key string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.shifts[key] != nil
}

func (c *crew) interrupt(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if sh, ok := c.shifts[key]; ok {
		sh.interrupt()
	}
}

func (s *Store) work(ctx context.Context, sh *shift, claim Claim) {
	// An outbox may have been sent, and claimed by a replica, since the commit that led here.
	certain := !claim.Resumed && (claim.Run != "" || !s.shared)
	for pause := firstPause; ctx != nil; ctx = s.crew.nextRound(sh, claim) {
		err := s.attempt(ctx, claim, certain)
		certain, claim.run = false, nil
		if claim.Resumed = err != nil && !errors.Is(err, ErrClaimLost); claim.Resumed && ctx.Err() == nil {
			s.report(claim, err)
			sleep(s.crew.ctx, pause)
			if pause = min(2*pause, 30*time.Second); outageOf(err) != nil {
				pause = min(pause, heartbeat)
			}
		}
	}
}

func (s *Store) report(claim Claim, err error) {
	write := func() {
		s.log.Error("work failed, and will be tried again", "run", claim.Run, "thread", claim.Thread, "error", err)
	}
	if outageOf(err) != nil {
		s.outages.Do(write)
	} else {
		write()
	}
}

// nextRound returns the context for a shift's next attempt, or ends it if it has no more to do.
func (c *crew) nextRound(sh *shift, claim Claim) (ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if sh.interrupt(); c.ctx.Err() == nil && (sh.again || claim.Resumed) {
		ctx, sh.interrupt = context.WithCancel(c.ctx)
		sh.again = false
		return ctx
	}
	delete(c.shifts, claim.key())
	c.announce()
	return nil
}

func (s *Store) attempt(ctx context.Context, claim Claim, certain bool) (err error) {
	defer contain(&err)
	if !certain {
		claim.since = time.Now()
		if claim.Note, err = s.Read(ctx).noteOf(claim.Work, ""); err != nil {
			return err
		}
	}
	if claim.Run == "" {
		return s.crew.workers.Send(ctx, claim)
	}
	return s.crew.workers.Turn(ctx, claim)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
