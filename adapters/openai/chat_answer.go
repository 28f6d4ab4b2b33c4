package openai

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/convene/convene/adapters/internal/modelcall"
	"github.com/convene/convene/bot/agent"
)

// chatAnswer assembles a Chat Completions stream. The SDK's accumulator fuses
// tool calls that lack an index, and drops the reasoning that must go back.
type chatAnswer struct {
	call    *modelcall.Call
	calls   []*partialCall
	replay  chatReplay
	refusal string
	reason  string
}

type partialCall struct {
	index     *int
	id, name  string
	arguments strings.Builder
	extra     *json.RawMessage
}

func (a *chatAnswer) add(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	var chunk chatChunk
	if err := json.Unmarshal(data, &chunk); err != nil {
		return fmt.Errorf("reading a chunk: %w", err)
	}
	if u := chunk.Usage; u != nil && u.PromptTokens+u.CompletionTokens > 0 { // a running total, if repeated
		a.call.Usage = agent.Usage{Input: u.PromptTokens, Cached: cmp.Or(u.Details.CachedTokens, u.CacheHitTokens), Output: u.CompletionTokens}
	}
	if chunk.Error != nil || chunk.Object == "error" {
		return modelcall.Reported(string(data))
	}
	for _, choice := range chunk.Choices {
		if choice.Error != nil {
			return modelcall.Reported(string(*choice.Error))
		}
		delta := choice.Delta
		a.call.Write(string(delta.Content))
		a.call.Think(a.replay.add(delta))
		a.refusal += delta.Refusal
		for _, fragment := range delta.ToolCalls {
			a.addFragment(fragment)
		}
		a.reason = cmp.Or(a.reason, choice.FinishReason)
	}
	return nil
}

func (a *chatAnswer) addFragment(fragment callFragment) {
	call := a.continued(fragment)
	if call == nil {
		call = &partialCall{index: fragment.Index}
		a.calls = append(a.calls, call)
	}
	call.id = cmp.Or(call.id, fragment.ID)
	call.name = cmp.Or(call.name, fragment.Function.Name)
	call.arguments.WriteString(string(fragment.Function.Arguments))
	call.extra = cmp.Or(fragment.ExtraContent, call.extra)
}

// continued returns the call that fragment belongs to, or nil if it starts
// one. The index alone will not do: some servers omit it or always send 0.
func (a *chatAnswer) continued(fragment callFragment) *partialCall {
	for _, call := range slices.Backward(a.calls) {
		if fragment.Index != nil && call.index != nil && *fragment.Index != *call.index {
			continue
		}
		if fragment.ID != "" && call.id != "" {
			if fragment.ID == call.id {
				return call
			}
			continue
		}
		// With no id to go by, a name and more arguments after complete ones start a call.
		if fragment.Function.Name != "" && fragment.Function.Arguments != "" && json.Valid([]byte(call.arguments.String())) {
			return nil
		}
		return call
	}
	return nil
}

func (a *chatAnswer) finish() error {
	if err := a.checkReason(); err != nil {
		return err
	}
	taken := map[string]bool{"": true}
	for _, call := range a.calls {
		if taken[call.id] {
			call.id = rand.Text()[:9] // the only shape that Mistral accepts
		}
		taken[call.id] = true
		a.call.Use(call.id, call.name, call.arguments.String())
		a.replay.addCallExtra(call.id, call.extra)
	}
	if len(a.replay.fields())+len(a.replay.CallExtras) == 0 {
		return nil
	}
	return modelcall.Keep(a.call, a.replay)
}

func (a *chatAnswer) checkReason() error {
	if a.refusal != "" {
		return modelcall.Refused(a.refusal)
	}
	switch strings.ToLower(a.reason) {
	case "stop", "tool_calls", "function_call", "eos", "eos_token", "end_turn", "stop_sequence", "tool_use":
		return nil
	case "length", "max_tokens":
		return modelcall.ErrTruncated
	case "model_length":
		return modelcall.ErrOverflow
	case "content_filter", "safety":
		return modelcall.ErrFiltered
	case "": // [DONE] alone vouches for the answer, unless it is plainly unfinished
		for _, call := range a.calls {
			if call.arguments.Len() > 0 && !json.Valid([]byte(call.arguments.String())) {
				return modelcall.ErrCut
			}
		}
		return nil
	}
	return modelcall.Stopped(a.reason)
}
