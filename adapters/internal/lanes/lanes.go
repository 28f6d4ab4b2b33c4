// Package lanes runs work in order for each key, and different keys side by side.
package lanes

import "sync"

// Group is a set of lanes. The zero value is ready to use.
type Group struct {
	mu      sync.Mutex
	queues  map[string][]func()
	running sync.WaitGroup
}

// Go queues work behind whatever the key's lane holds. It never blocks.
func (g *Group) Go(key string, work func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.queues == nil {
		g.queues = map[string][]func(){}
	}
	queue, busy := g.queues[key]
	g.queues[key] = append(queue, work)
	if !busy {
		g.running.Go(func() { g.drain(key) })
	}
}

// Wait returns when every lane is empty.
func (g *Group) Wait() { g.running.Wait() }

func (g *Group) drain(key string) {
	for work := g.next(key); work != nil; work = g.next(key) {
		work()
	}
}

func (g *Group) next(key string) func() {
	g.mu.Lock()
	defer g.mu.Unlock()
	queue := g.queues[key]
	if len(queue) == 0 {
		delete(g.queues, key)
		return nil
	}
	g.queues[key] = queue[1:]
	return queue[0]
}
