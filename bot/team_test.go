package bot_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/convene/convene/bot"
	"github.com/convene/convene/bot/agent"
)

type slowModel struct {
	begun  atomic.Int32
	finish chan struct{}
}

func (m *slowModel) Complete(context.Context, agent.Request) (agent.Response, error) {
	m.begun.Add(1)
	<-m.finish
	return agent.Response{}, nil
}

func TestLimitHoldsCallsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &slowModel{finish: make(chan struct{})}
		limited := bot.Limit(model, 2)
		for range 4 {
			go func() {
				if _, err := limited.Complete(t.Context(), agent.Request{}); err != nil {
					t.Error(err)
				}
			}()
		}
		for _, want := range []int32{2, 3, 4, 4} {
			if synctest.Wait(); model.begun.Load() != want {
				t.Errorf("%d calls have begun, want %d", model.begun.Load(), want)
			}
			model.finish <- struct{}{}
		}
	})
}
