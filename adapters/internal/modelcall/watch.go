package modelcall

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/convene/convene/bot/agent"
)

// The defaults are long because a reasoning model, or a local one that is
// still loading, can work for minutes without sending a byte.
const (
	defaultTimeout = 10 * time.Minute
	defaultSilence = 3 * time.Minute
)

// watch ends a call at its timeout, or when nothing is heard for too long.
type watch struct {
	overall, idle *time.Timer
	silence       time.Duration
	cancel        context.CancelCauseFunc
}

// watch derives the call's context, whose cause says which wait ran out.
func (e Endpoint) watch(ctx context.Context) (context.Context, *watch) {
	timeout, silence := cmp.Or(e.Timeout, defaultTimeout), cmp.Or(e.Silence, defaultSilence)
	watched, cancel := context.WithCancelCause(ctx)
	return watched, &watch{
		overall: time.AfterFunc(timeout, func() {
			cancel(fail(agent.Transient, fmt.Sprintf("the answer took more than %s; raise timeout if this model is slow", timeout)))
		}),
		idle: time.AfterFunc(silence, func() {
			cancel(fail(agent.Transient, fmt.Sprintf("nothing arrived for %s; raise silence if this model is slow", silence)))
		}),
		silence: silence,
		cancel:  cancel,
	}
}

func (w *watch) heard() { w.idle.Reset(w.silence) }

func (w *watch) hurry(left time.Duration) { w.overall.Reset(left) }

func (w *watch) stop() {
	w.overall.Stop()
	w.idle.Stop()
	w.cancel(nil)
}
