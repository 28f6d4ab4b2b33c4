package persistence

import (
	"errors"
	"time"

	"gorm.io/gorm"
)

// urgency is a change's place in the queue for SQLite's one writer.
type urgency int

const (
	awaited urgency = iota // by a person who has clicked
	routine
	idle // it keeps out of the others' way
	urgencies
)

const (
	// share is how many changes of each urgency one commit takes, so that none starves.
	share = 48
	// Idle changes wait until the writer has had nothing else to do for lull,
	// but not much longer than patience.
	lull     = 2 * time.Millisecond
	patience = 20 * time.Millisecond
)

var errClosed = errors.New("the database is closed")

// group makes one commit of the changes that arrive together, each under a
// savepoint. A commit costs more than most changes, and none of them is
// reported done before it.
type group struct {
	db      *gorm.DB
	queues  [urgencies]chan *member
	closing chan struct{}
	closed  chan struct{}

	idlers []*member
}

type member struct {
	change func(*gorm.DB) error
	since  time.Time
	then   func() // once it is committed
	err    error
	done   chan struct{}
}

func startGroup(db *gorm.DB) *group {
	g := &group{db: db, closing: make(chan struct{}), closed: make(chan struct{})}
	for u := range g.queues {
		g.queues[u] = make(chan *member)
	}
	go func() {
		defer close(g.closed)
		for members := g.gather(); len(members) > 0; members = g.gather() {
			err := g.commit(members)
			for _, m := range members {
				if err != nil {
					m.err = err // even a refusal may rest on what another member wrote
				}
				if m.err == nil {
					m.then()
				}
				close(m.done)
			}
		}
	}()
	return g
}

func (g *group) close() error {
	close(g.closing)
	<-g.closed
	return nil
}

// transact returns once change has been committed, or undone.
func (g *group) transact(u urgency, change func(*gorm.DB) error, then func()) error {
	m := &member{change: change, then: then, since: time.Now(), done: make(chan struct{})}
	select {
	case g.queues[u] <- m:
		<-m.done
		return m.err
	case <-g.closing:
		return errClosed
	}
}

// gather waits for what the next commit should hold. It returns nothing once the group is closing.
func (g *group) gather() (members []*member) {
	var quiet <-chan time.Time
	lulled := false
	for len(members) == 0 && !lulled && len(g.idlers) < share {
		if quiet == nil && len(g.idlers) > 0 {
			quiet = time.After(lull)
		}
		select {
		case m := <-g.queues[awaited]:
			members = append(members, m)
		case m := <-g.queues[routine]:
			members = append(members, m)
		case m := <-g.queues[idle]:
			g.idlers = append(g.idlers, m)
		case <-quiet:
			lulled = true
		case <-g.closing:
			lulled = true
		}
	}
	members = appendWaiting(appendWaiting(members, g.queues[awaited]), g.queues[routine])
	g.idlers = appendWaiting(g.idlers, g.queues[idle])
	if lulled || len(g.idlers) >= share || len(g.idlers) > 0 && time.Since(g.idlers[0].since) > patience {
		members, g.idlers = append(members, g.idlers...), nil
	}
	return members
}

func appendWaiting(members []*member, queue <-chan *member) []*member {
	for range share {
		select {
		case m := <-queue:
			members = append(members, m)
		default:
			return members
		}
	}
	return members
}

// commit fails only for what dooms every member.
func (g *group) commit(members []*member) error {
	return g.db.Transaction(func(db *gorm.DB) error {
		if len(members) == 1 {
			return members[0].change(db)
		}
		run := func(statement string) error {
			_, err := db.Statement.ConnPool.ExecContext(db.Statement.Context, statement)
			return err
		}
		for _, m := range members {
			if err := run("SAVEPOINT member"); err != nil {
				return err
			}
			if m.err = m.change(db); m.err != nil {
				if err := run("ROLLBACK TO member"); err != nil {
					return err
				}
			}
			if err := run("RELEASE member"); err != nil {
				return err
			}
		}
		return nil
	})
}
