package lanes_test

import (
	"slices"
	"testing"
	"testing/synctest"

	"github.com/convene/convene/adapters/internal/lanes"
)

func TestALaneKeepsItsOrder(t *testing.T) {
	var group lanes.Group
	var want []int
	got := make([][]int, 3) // unguarded, so that the race detector sees any overlap
	for i := range 500 {
		want = append(want, i)
		for lane, key := range []string{"a", "b", "c"} {
			group.Go(key, func() { got[lane] = append(got[lane], i) })
		}
	}
	group.Wait()
	for lane := range got {
		if !slices.Equal(got[lane], want) {
			t.Errorf("lane %d ran %v", lane, got[lane])
		}
	}
}

func TestABlockedLaneHoldsUpOnlyItselfAndWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group lanes.Group
		var behind, beside, waited bool
		release := make(chan struct{})
		group.Go("a", func() { <-release })
		group.Go("a", func() { behind = true })
		group.Go("b", func() { beside = true })
		go func() {
			group.Wait()
			waited = true
		}()

		synctest.Wait()
		if behind || !beside || waited {
			t.Errorf("while blocked: behind %t, beside %t, waited %t", behind, beside, waited)
		}
		close(release)
		synctest.Wait()
		if !behind || !waited {
			t.Errorf("once released: behind %t, waited %t", behind, waited)
		}
	})
}

func TestWorkCanQueueMoreAndAnEmptyLaneStartsAgain(t *testing.T) {
	var group lanes.Group
	var got []string
	for range 2 {
		group.Go("a", func() {
			group.Go("a", func() { got = append(got, "inner") })
			got = append(got, "outer")
		})
		group.Wait()
	}
	if want := []string{"outer", "inner", "outer", "inner"}; !slices.Equal(got, want) {
		t.Errorf("ran %v, want %v", got, want)
	}
}
