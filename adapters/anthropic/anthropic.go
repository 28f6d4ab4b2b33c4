// Package anthropic reaches models through Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"strings"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/convene/convene/adapters/internal/modelcall"
	"github.com/convene/convene/bot/agent"
)

// defaultMaxTokens leaves room for a long report after some thinking. The API
// has no default of its own.
const defaultMaxTokens = 16000

// Options describe one model. Only Model is required, and nothing is taken
// from the environment.
type Options struct {
	BaseURL string // with or without /v1; Anthropic's by default
	APIKey  string // if empty, no credentials are sent
	Model   string

	MaxTokens       int    // the limit on an answer, thinking included; 16000 by default
	ReasoningEffort string // such as "low"; not sent if empty

	// Version replaces the SDK's API version, for a gateway that knows only
	// 2023-06-01. The key then goes in x-api-key, and caching is not asked for.
	Version string

	Timeout time.Duration // for a whole call; 10 minutes by default
	Silence time.Duration // the longest wait for the next chunk; 3 minutes by default
}

// New returns a model behind the Messages API.
func New(options Options) agent.Model {
	// A bare service, unlike the SDK's Client, looks for no ambient credentials.
	return &model{options, sdk.NewMessageService(options.service()...)}
}

func (o Options) service() []option.RequestOption {
	base := strings.TrimRight(cmp.Or(o.BaseURL, "https://api.anthropic.com"), "/")
	options := []option.RequestOption{
		option.WithBaseURL(strings.TrimSuffix(base, "/v1")),
		option.WithMaxRetries(0),
		option.WithoutOpenTelemetry(),
	}
	if o.Version != "" {
		options = append(options, option.WithHeader("anthropic-version", o.Version))
	}
	switch {
	case o.APIKey == "":
		return options
	case o.Version != "":
		return append(options, option.WithHeader("x-api-key", o.APIKey))
	}
	return append(options, option.WithAPIKey(o.APIKey))
}

type model struct {
	options Options
	service sdk.MessageService
}

func (m *model) Complete(ctx context.Context, request agent.Request) (agent.Response, error) {
	o := m.options
	endpoint := modelcall.Endpoint{Protocol: "anthropic", Model: o.Model, APIKey: o.APIKey, Timeout: o.Timeout, Silence: o.Silence}
	return endpoint.Complete(ctx, request, m.exchange)
}

func (m *model) exchange(ctx context.Context, call *modelcall.Call, request agent.Request) error {
	// The SDK only sends the request: its stream takes long over each event.
	if err := m.service.NewStreaming(ctx, m.params(request), option.WithHTTPClient(call)).Err(); err != nil {
		return err
	}
	answer := answer{call: call, byIndex: map[int64]*block{}}
	return call.Read(answer.add)
}
