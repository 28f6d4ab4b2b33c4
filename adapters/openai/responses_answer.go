package openai

import (
	"encoding/json"

	"github.com/openai/openai-go/v3/responses"

	"github.com/convene/convene/adapters/internal/modelcall"
	"github.com/convene/convene/bot/agent"
)

// responsesAnswer assembles a Responses stream.
type responsesAnswer struct {
	call    *modelcall.Call
	items   []responses.ResponseOutputItemUnion
	written bool
	writing int64 // the position of the item whose text came last
}

// write adds an item's text. Each message item is a paragraph of the answer.
func (a *responsesAnswer) write(position int64, text string) {
	if a.written && position != a.writing {
		a.call.Write("\n\n")
	}
	a.written, a.writing = true, position
	a.call.Write(text)
}

func (a *responsesAnswer) finish(last responses.ResponseStreamEventUnion) error {
	response := last.Response
	a.call.Usage = agent.Usage{
		Input:  int(response.Usage.InputTokens),
		Cached: int(response.Usage.InputTokensDetails.CachedTokens),
		Output: int(response.Usage.OutputTokens),
	}
	switch reason := response.IncompleteDetails.Reason; {
	case last.Type == "response.failed" || response.Status == "failed":
		return modelcall.Reported(response.Error.RawJSON())
	case reason == "max_output_tokens":
		return modelcall.ErrTruncated
	case reason == "content_filter":
		return modelcall.ErrFiltered
	case reason != "":
		return modelcall.Stopped(reason)
	case last.Type == "response.incomplete" || response.Status == "incomplete":
		return modelcall.ErrCut
	}
	if len(a.items) == 0 {
		a.items = response.Output
	}
	return a.takeItems()
}

func (a *responsesAnswer) takeItems() error {
	streamed := a.written
	var replay []json.RawMessage
	for position, item := range a.items {
		if item.Status == "incomplete" {
			return modelcall.ErrTruncated
		}
		if item.Type == "function_call" {
			a.call.Use(item.CallID, item.Name, item.Arguments.OfString)
		}
		for _, part := range item.Content {
			switch {
			case part.Type == "refusal":
				return modelcall.Refused(part.Refusal)
			case part.Type == "output_text" && !streamed:
				a.write(int64(position), part.Text)
			}
		}
		replay = append(replay, json.RawMessage(item.RawJSON()))
	}
	if len(replay) == 0 {
		return nil
	}
	return modelcall.Keep(a.call, replay)
}
