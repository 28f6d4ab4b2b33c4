package discord

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/convene/convene/bot/chat"
)

const (
	longestPause = 5 * time.Second // a longer wait is the caller's to schedule
	everyRoute   = "*"
)

// pace holds back requests that Discord has said it would refuse. Too many
// refusals get the whole address banned.
type pace struct {
	mu    sync.Mutex
	until map[string]time.Time // by route
}

// route names the allowance that a request draws on: there is one for each
// kind of call in each channel, guild or webhook.
func (r request) route() string {
	owner := r.path[:min(len(r.path), 3)]
	if r.secret != "" {
		owner = r.path[:2]
	}
	return fmt.Sprint(r.method, owner, len(r.path))
}

func (p *pace) await(ctx context.Context, r request) error {
	wait := p.remaining(r)
	if wait > longestPause {
		err := r.failed(chat.Throttled, errors.New("the rate limit has been reached"))
		err.RetryAfter = wait
		return err
	}
	if wait > 0 {
		sleep(ctx, wait)
	}
	if ctx.Err() != nil {
		return r.failed(chat.Unavailable, ctx.Err())
	}
	return nil
}

func (p *pace) remaining(r request) time.Duration {
	if r.unpaced {
		return 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(time.Until(p.until[r.route()]), time.Until(p.until[everyRoute]))
}

// observe notes an allowance that has just been used up.
func (p *pace) observe(r request, header http.Header) {
	if !r.unpaced && header.Get("X-RateLimit-Remaining") == "0" {
		p.hold(r.route(), seconds(header.Get("X-RateLimit-Reset-After")))
	}
}

// obey notes the wait that a refusal asks for.
func (p *pace) obey(r request, refused *refusal) {
	switch {
	case r.unpaced || refused.retryAfter == 0:
	case refused.global:
		p.hold(everyRoute, refused.retryAfter)
	default:
		p.hold(r.route(), refused.retryAfter)
	}
}

func (p *pace) hold(route string, wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until == nil {
		p.until = map[string]time.Time{}
	}
	now := time.Now()
	maps.DeleteFunc(p.until, func(_ string, until time.Time) bool { return until.Before(now) })
	if until := now.Add(wait); until.After(p.until[route]) {
		p.until[route] = until
	}
}

// insist repeats a call while it fails in a way that may pass, for work that
// has no caller to try it again.
func insist(ctx context.Context, attempts int, call func() error) error {
	for wait := time.Second; ; wait = min(2*wait, time.Minute) {
		err := call()
		if attempts--; attempts == 0 || !passing(err) || !sleep(ctx, wait) {
			return err
		}
	}
}
