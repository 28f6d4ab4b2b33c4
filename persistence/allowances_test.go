package persistence_test

import (
	"testing"
	"time"
)

// drawThrice spends an allowance of two turns, one every ten hours, through any two stores.
func drawThrice(t *testing.T, a, b *rig) {
	t.Helper()
	const every = 10 * time.Hour
	draw := func(r *rig, name string) time.Duration {
		return must(r.Draw(t.Context(), name, every, 2*every)).Round(time.Hour)
	}
	equal(t, draw(a, "edits"), 0)
	equal(t, draw(b, "edits"), 0)
	equal(t, draw(a, "edits"), every)
	equal(t, draw(b, "edits"), every) // being refused costs nothing
	equal(t, draw(b, "reads"), 0)

	check(t, a.Withhold(t.Context(), "edits", 5*every))
	check(t, a.Withhold(t.Context(), "edits", every))
	equal(t, draw(b, "edits"), 4*every)
}

func TestAllowanceRunsOut(t *testing.T) {
	r := fresh(t)
	drawThrice(t, r, r)
}

func TestReplicasShareAnAllowance(t *testing.T) {
	a, b := replicas(t)
	drawThrice(t, a, b)
}
