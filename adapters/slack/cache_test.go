package slack

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStaleEntryIsRefreshedWithoutAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c cache[int]
		var fetches atomic.Int32
		get := func(want int, wantWait time.Duration) {
			t.Helper()
			began := time.Now()
			got, err := c.get(t.Context(), "key", memory, staleness, func(context.Context) (int, error) {
				time.Sleep(time.Second)
				return int(fetches.Add(1)), nil
			})
			if got != want || err != nil || time.Since(began) != wantWait {
				t.Errorf("got %d (%v) after %s, want %d after %s", got, err, time.Since(began), want, wantWait)
			}
		}
		get(1, time.Second)
		time.Sleep(memory)
		get(1, 0)
		get(1, 0)
		time.Sleep(2 * time.Second)
		get(2, 0)
		time.Sleep(memory + staleness)
		get(3, time.Second)
	})
}
