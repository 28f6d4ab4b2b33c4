package openai

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/shared"

	"github.com/convene/convene/adapters/internal/modelcall"
	"github.com/convene/convene/bot/agent"
)

// NewChat returns a model behind an OpenAI-compatible Chat Completions API.
func NewChat(options Options) agent.Model {
	return &chatModel{options, sdk.NewChatCompletionService(options.service()...)}
}

type chatModel struct {
	options Options
	service sdk.ChatCompletionService
}

func (m *chatModel) Complete(ctx context.Context, request agent.Request) (agent.Response, error) {
	return m.options.endpoint("chat").Complete(ctx, request, m.exchange)
}

func (m *chatModel) exchange(ctx context.Context, call *modelcall.Call, request agent.Request) error {
	params, err := m.params(request)
	if err != nil {
		return err
	}
	var response *http.Response
	stream := m.service.NewStreaming(ctx, params, option.WithHTTPClient(call), option.WithResponseInto(&response))
	defer stream.Close()
	if err := stream.Err(); err != nil {
		return err
	}

	// The events are read raw, since the SDK's typed stream ends in the same
	// way after [DONE] as after a cut.
	answer := chatAnswer{call: call}
	events := ssestream.NewDecoder(response)
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if string(data) == "[DONE]" {
			return answer.finish()
		}
		if err := answer.add(data); err != nil {
			return err
		}
	}
	switch {
	case answer.reason != "": // only the usage is lost
		return answer.finish()
	case events.Err() != nil:
		return events.Err()
	}
	return modelcall.ErrCut
}

func (m *chatModel) params(request agent.Request) (sdk.ChatCompletionNewParams, error) {
	params := sdk.ChatCompletionNewParams{
		Model:           m.options.Model,
		Messages:        chatMessages(request),
		Temperature:     m.options.temperature(),
		ReasoningEffort: shared.ReasoningEffort(m.options.ReasoningEffort),
		StreamOptions:   sdk.ChatCompletionStreamOptionsParam{IncludeUsage: sdk.Bool(true)},
	}
	if limit := optional(int64(m.options.MaxTokens)); m.options.UseMaxCompletionTokens {
		params.MaxCompletionTokens = limit
	} else {
		params.MaxTokens = limit
	}
	for _, tool := range request.Tools {
		schema, err := parameters(tool)
		if err != nil {
			return params, err
		}
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: optional(tool.Description), Parameters: schema,
		}))
	}
	return params, nil
}

func chatMessages(request agent.Request) []sdk.ChatCompletionMessageParamUnion {
	var messages []sdk.ChatCompletionMessageParamUnion
	if request.System != "" {
		messages = append(messages, sdk.SystemMessage(request.System))
	}
	for _, message := range alternate(request.Messages) {
		if message.Role == agent.Assistant {
			messages = append(messages, chatAssistantMessage(message))
			continue
		}
		for _, result := range message.Results {
			messages = append(messages, sdk.ToolMessage(resultText(result), result.CallID))
		}
		if len(message.Pictures) > 0 {
			messages = append(messages, sdk.UserMessage(chatParts(message)))
		} else if message.Text != "" { // as a string, which is all that some servers take
			messages = append(messages, sdk.UserMessage(message.Text))
		}
	}
	return messages
}

func chatParts(message agent.Message) []sdk.ChatCompletionContentPartUnionParam {
	var parts []sdk.ChatCompletionContentPartUnionParam
	for _, picture := range message.Pictures {
		parts = append(parts, sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: dataURL(picture)}))
	}
	if message.Text != "" {
		parts = append(parts, sdk.TextContentPart(message.Text))
	}
	return parts
}

// alternate joins neighbours of one role, which the chat templates of Mistral
// and Gemma refuse.
func alternate(messages []agent.Message) []agent.Message {
	var turns []agent.Message
	for _, message := range messages {
		last := len(turns) - 1
		if last < 0 || turns[last].Role != message.Role {
			turns = append(turns, message)
			continue
		}
		message.Text = strings.Trim(turns[last].Text+"\n\n"+message.Text, "\n")
		message.Pictures = slices.Concat(turns[last].Pictures, message.Pictures)
		message.Calls = slices.Concat(turns[last].Calls, message.Calls)
		message.Results = slices.Concat(turns[last].Results, message.Results)
		turns[last] = message
	}
	return turns
}

func chatAssistantMessage(message agent.Message) sdk.ChatCompletionMessageParamUnion {
	replay, _ := modelcall.Kept[chatReplay](message)
	var assistant sdk.ChatCompletionAssistantMessageParam
	assistant.Content.OfString = optional(message.Text)
	assistant.SetExtraFields(replay.fields())
	for _, call := range message.Calls {
		function := &sdk.ChatCompletionMessageFunctionToolCallParam{
			ID:       call.ID,
			Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.Arguments},
		}
		if extra, ok := replay.CallExtras[call.ID]; ok {
			function.SetExtraFields(map[string]any{"extra_content": extra})
		}
		assistant.ToolCalls = append(assistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: &assistant}
}
