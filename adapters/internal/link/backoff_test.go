package link_test

import (
	"testing"
	"time"

	"github.com/convene/convene/adapters/internal/link"
)

func TestRedialsSlowDownUntilAConnectionLasts(t *testing.T) {
	firsts := map[time.Duration]bool{}
	for range 20 {
		backoff := link.Backoff{Least: time.Second, Most: 8 * time.Second}
		for range 2 {
			if wait := backoff.Redial(time.Minute); wait != 0 {
				t.Fatalf("waits %s after a steady connection", wait)
			}
			for i, most := range []time.Duration{1, 2, 4, 8, 8} {
				wait := backoff.Redial(time.Millisecond)
				if most *= time.Second; wait < most/2 || wait > most {
					t.Fatalf("wait %d is %s, want half to all of %s", i, wait, most)
				}
				if i == 0 {
					firsts[wait] = true
				}
			}
		}
	}
	if len(firsts) == 1 {
		t.Error("every process would return at the same moment")
	}
}
