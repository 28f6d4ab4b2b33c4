package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/convene/convene/adapters/internal/modelcall"
	"github.com/convene/convene/bot/agent"
)

// NewChat returns a model behind an OpenAI-compatible Chat Completions API.
func NewChat(options Options) agent.Model {
	model := &chatModel{options: options, header: http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {"Convene"},
	}}
	if options.APIKey != "" {
		model.header.Set("Authorization", "Bearer "+options.APIKey)
	}
	model.url, _ = url.JoinPath(options.baseURL(), "chat/completions") // without one, each call fails and says why
	return model
}

// chatModel does without the SDK, whose encoding costs more than all the rest
// of a call and has no place for what compatible servers add. A test holds its
// requests to the SDK's.
type chatModel struct {
	options Options
	url     string
	header  http.Header
}

func (m *chatModel) Complete(ctx context.Context, request agent.Request) (agent.Response, error) {
	return m.options.endpoint("chat").Complete(ctx, request, m.exchange)
}

func (m *chatModel) exchange(ctx context.Context, call *modelcall.Call, request agent.Request) error {
	if err := m.send(ctx, call, request); err != nil {
		return err
	}
	answer := chatAnswer{call: call}
	err := call.Read(answer.add)
	if err == nil || answer.reason != "" && errors.Is(err, modelcall.ErrCut) { // only the usage is lost
		return answer.finish()
	}
	return err
}

func (m *chatModel) send(ctx context.Context, call *modelcall.Call, request agent.Request) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(m.options.chatRequest(request)); err != nil {
		return &agent.Error{Failure: agent.Invalid, Message: "the request could not be written: " + err.Error()}
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, &body)
	if err != nil || m.url == "" {
		return &agent.Error{Failure: agent.Invalid, Message: "base_url is not an address"}
	}
	post.Header = m.header.Clone()
	response, err := call.Do(post)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
