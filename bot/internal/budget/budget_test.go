package budget_test

import (
	"log/slog"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/convene/convene/bot/internal/budget"
	"github.com/convene/convene/collab"
	"github.com/convene/convene/persistence"
)

func turnOf(run collab.RunID) persistence.Claim {
	return persistence.Claim{Work: persistence.Work{Run: run}}
}

func TestACallWaitsForThoseInFlightThatCouldReachTheCap(t *testing.T) {
	for name, c := range map[string]struct {
		caps    budget.Caps
		second  collab.RunID
		used    int
		stopped collab.Purpose
	}{
		"they cost less":          {budget.Caps{RunTokens: 1000}, "k2aaaa", 999, ""},
		"a child meets its cap":   {budget.Caps{RunTokens: 1000}, "k2aaaa-3", 1000, collab.RunCap},
		"another run meets today": {budget.Caps{DayTokens: 1000}, "k3bbbb", 1200, collab.DayCap},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				// A connection to PostgreSQL would keep the bubble from ever being idle.
				store, err := persistence.Open(t.Context(), filepath.Join(t.TempDir(), "convene.db"), slog.New(slog.DiscardHandler))
				if err != nil {
					t.Fatal(err)
				}
				defer store.Close()
				ledger := &budget.Ledger{Caps: c.caps, Store: store}
				release, snag, err := ledger.Reserve(t.Context(), turnOf("k2aaaa"), 1500)
				if snag != nil || err != nil {
					t.Fatalf("the first call met %v, %v", snag, err)
				}
				stopped := make(chan collab.Purpose, 1)
				go func() {
					_, snag, err := ledger.Reserve(t.Context(), turnOf(c.second), 10)
					if snag == nil {
						snag = &collab.Snag{}
					}
					if stopped <- snag.Purpose; err != nil {
						t.Error(err)
					}
				}()
				if synctest.Wait(); len(stopped) > 0 {
					t.Fatal("the second call did not wait")
				}
				err = store.Update(t.Context(), func(tx *persistence.Tx) error {
					return tx.AddCalls(&collab.Run{ID: "k2aaaa"}, []persistence.Call{{At: time.Now(), Input: c.used}})
				})
				release()
				if got := <-stopped; got != c.stopped || err != nil {
					t.Errorf("the second call met %q, %v; want %q", got, err, c.stopped)
				}
			})
		})
	}
}
