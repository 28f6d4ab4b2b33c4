package slack

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// cache remembers successful look-ups. The zero value is ready to use.
type cache[V any] struct {
	entries  sync.Map // of cached[V]
	fetching singleflight.Group
}

type cached[V any] struct {
	value V
	at    time.Time
}

func (c *cache[V]) put(key string, value V) { c.entries.Store(key, cached[V]{value, time.Now()}) }

func (c *cache[V]) load(key string) (entry cached[V], known bool) {
	stored, _ := c.entries.Load(key)
	entry, known = stored.(cached[V])
	return entry, known
}

// get fetches an entry that is past maxAge, once for all who ask. One that is
// past it by less than staleness is returned meanwhile.
func (c *cache[V]) get(ctx context.Context, key string, maxAge, staleness time.Duration, fetch func(context.Context) (V, error)) (value V, err error) {
	entry, known := c.load(key)
	age := time.Since(entry.at)
	if known && age < maxAge {
		return entry.value, nil
	}
	fetched := c.fetching.DoChan(key, func() (any, error) {
		if newer, _ := c.load(key); newer.at.After(entry.at) {
			return newer.value, nil
		}
		value, err := fetch(context.WithoutCancel(ctx)) // others may be waiting for it
		if err == nil {
			c.put(key, value)
		}
		return value, err
	})
	if known && age < maxAge+staleness {
		return entry.value, nil
	}
	select {
	case result := <-fetched:
		return result.Val.(V), result.Err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}
