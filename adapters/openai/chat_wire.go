package openai

import "encoding/json"

// chatChunk is a streamed chunk, with the additions of compatible servers
// that the SDK's type has no place for.
type chatChunk struct {
	Object  string           `json:"object"`
	Error   *json.RawMessage `json:"error"`
	Choices []struct {
		Delta        chatDelta        `json:"delta"`
		FinishReason string           `json:"finish_reason"`
		Error        *json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage *struct {
		PromptTokens     int `json:"prompt_tokens"`
		CompletionTokens int `json:"completion_tokens"`
		CacheHitTokens   int `json:"prompt_cache_hit_tokens"`
		Details          struct {
			CachedTokens int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
}

type chatDelta struct {
	Content          content           `json:"content"`
	Refusal          string            `json:"refusal"`
	ToolCalls        []callFragment    `json:"tool_calls"`
	Reasoning        string            `json:"reasoning"`
	ReasoningContent *string           `json:"reasoning_content"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ExtraContent     *json.RawMessage  `json:"extra_content"`
}

type callFragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	ExtraContent *json.RawMessage `json:"extra_content"`
}

// content is a string, or a list of parts of which those with text count.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		if part.Type == "text" {
			*c += content(part.Text)
		}
	}
	return err
}

// arguments is JSON in a string, or the bare object that some servers send.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = arguments(data)
	return nil
}

// chatReplay is what compatible servers want back on an assistant message,
// each under the name that it came with.
type chatReplay struct {
	Reasoning        string                     `json:"reasoning,omitempty"`
	ReasoningContent *string                    `json:"reasoning_content,omitempty"` // DeepSeek, even when empty
	ReasoningDetails []json.RawMessage          `json:"reasoning_details,omitempty"` // OpenRouter
	ExtraContent     *json.RawMessage           `json:"extra_content,omitempty"`     // Gemini's thought signature
	CallExtras       map[string]json.RawMessage `json:"call_extras,omitempty"`       // the same, by tool call id
}

// add keeps a delta's reasoning, and returns its text.
func (r *chatReplay) add(delta chatDelta) string {
	r.Reasoning += delta.Reasoning
	r.ReasoningDetails = append(r.ReasoningDetails, delta.ReasoningDetails...)
	if delta.ExtraContent != nil {
		r.ExtraContent = delta.ExtraContent
	}
	if delta.ReasoningContent == nil {
		return delta.Reasoning
	}
	if r.ReasoningContent == nil {
		r.ReasoningContent = new(string)
	}
	*r.ReasoningContent += *delta.ReasoningContent
	return *delta.ReasoningContent
}

func (r *chatReplay) addCallExtra(id string, extra *json.RawMessage) {
	if extra == nil {
		return
	}
	if r.CallExtras == nil {
		r.CallExtras = map[string]json.RawMessage{}
	}
	r.CallExtras[id] = *extra
}

// fields returns the message's extra fields in the form that the SDK takes.
func (r *chatReplay) fields() map[string]any {
	fields := map[string]any{}
	if r.Reasoning != "" {
		fields["reasoning"] = r.Reasoning
	}
	if r.ReasoningContent != nil {
		fields["reasoning_content"] = *r.ReasoningContent
	}
	if len(r.ReasoningDetails) > 0 {
		fields["reasoning_details"] = r.ReasoningDetails
	}
	if r.ExtraContent != nil {
		fields["extra_content"] = *r.ExtraContent
	}
	return fields
}
