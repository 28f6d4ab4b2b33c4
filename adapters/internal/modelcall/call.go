// Package modelcall holds what the model adapters share: deadlines, the
// sorting of failures, and the judgement of whether an answer is finished.
// An adapter is left with its wire format.
package modelcall

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/convene/convene/bot/agent"
)

// The defaults are long because a reasoning model, or a local one that is
// still loading, can work for minutes without sending a byte.
const (
	defaultTimeout = 10 * time.Minute
	defaultSilence = 3 * time.Minute
)

// Endpoint is one model behind one protocol.
type Endpoint struct {
	Protocol string
	Model    string
	APIKey   string
	Timeout  time.Duration
	Silence  time.Duration
}

// Call is one attempt in progress. An adapter hands it to its SDK as the HTTP
// client, and reports to it what the stream brings.
type Call struct {
	// Usage is what the provider has counted so far.
	Usage agent.Usage

	endpoint Endpoint
	onText   func(string)
	heard    func() // restarts the wait for the next chunk
	accepted bool   // the provider began to stream, so tokens were spent
	text     strings.Builder
	shown    string
	thought  tally
	calls    []agent.ToolCall
	replay   *agent.Replay
}

// Exchange sends a request and reads the stream. It returns nil only if the
// provider said that the answer is finished.
type Exchange func(ctx context.Context, call *Call, request agent.Request) error

// Complete runs exchange under the contract of [agent.Model]. The request that
// exchange sees has been through [Endpoint.prepare].
func (e Endpoint) Complete(ctx context.Context, request agent.Request, exchange Exchange) (agent.Response, error) {
	watched, heard, stop := e.watch(ctx)
	defer stop()

	request = e.prepare(request)
	call := &Call{endpoint: e, onText: request.OnText, heard: heard}
	err := exchange(watched, call, request)
	if err == nil {
		err = call.checkAnswer()
	}
	response := agent.Response{Usage: call.usage(request)}
	switch {
	case err == nil:
		response.Message = agent.Message{Role: agent.Assistant, Text: visible(call.text.String()), Calls: call.calls, Replay: call.replay}
		return response, nil
	case ctx.Err() != nil:
		return response, ctx.Err()
	}
	if _, sorted := errors.AsType[*agent.Error](err); !sorted && watched.Err() != nil {
		err = context.Cause(watched)
	}
	return response, e.present(err)
}

// watch derives a context that ends at the timeout, or when heard is not
// called for too long. Its cause says which.
func (e Endpoint) watch(ctx context.Context) (watched context.Context, heard, stop func()) {
	timeout, silence := cmp.Or(e.Timeout, defaultTimeout), cmp.Or(e.Silence, defaultSilence)
	watched, cancel := context.WithCancelCause(ctx)
	overall := time.AfterFunc(timeout, func() {
		cancel(fail(agent.Transient, fmt.Sprintf("the answer took more than %s; raise timeout if this model is slow", timeout)))
	})
	idle := time.AfterFunc(silence, func() {
		cancel(fail(agent.Transient, fmt.Sprintf("nothing arrived for %s; raise silence if this model is slow", silence)))
	})
	return watched, func() { idle.Reset(silence) }, func() {
		overall.Stop()
		idle.Stop()
		cancel(nil)
	}
}

// Write adds to the answer's text, and previews it.
func (c *Call) Write(text string) {
	c.text.WriteString(text)
	if c.onText == nil {
		return
	}
	if now := preview(c.text.String()); now != c.shown {
		c.shown = now
		c.onText(now)
	}
}

// Think notes reasoning, which is paid for but never shown.
func (c *Call) Think(text string) { c.thought.add(text) }

// Use adds a complete tool call to the answer.
func (c *Call) Use(id, name, arguments string) {
	if strings.TrimSpace(arguments) == "" {
		arguments = "{}"
	}
	c.calls = append(c.calls, agent.ToolCall{ID: id, Name: name, Arguments: arguments})
}

func (c *Call) checkAnswer() error {
	for _, call := range c.calls {
		if call.Name == "" || call.ID == "" {
			return fail(agent.Transient, "the answer held an incomplete tool call")
		}
	}
	switch {
	case len(c.calls) > 0 || visible(c.text.String()) != "":
		return nil
	case c.thought > 0 || strings.Contains(c.text.String(), openThought):
		return fail(agent.Transient, "the answer held only reasoning; if this repeats, check the server's reasoning parser")
	}
	return fail(agent.Transient, "the answer was empty")
}
