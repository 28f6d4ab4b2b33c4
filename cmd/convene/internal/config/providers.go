package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/convene/convene/cmd/convene/internal/exit"
)

// provider is a well-known service, or a local server at its usual port.
type provider struct {
	api         API
	baseURL     string
	keyVariable string // empty if it needs no key
}

var providers = map[string]provider{
	"anthropic":  {Anthropic, "https://api.anthropic.com", "ANTHROPIC_API_KEY"},
	"deepseek":   {Chat, "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"},
	"gemini":     {Chat, "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"},
	"groq":       {Chat, "https://api.groq.com/openai/v1", "GROQ_API_KEY"},
	"llamacpp":   {Chat, "http://localhost:8080/v1", ""},
	"lmstudio":   {Chat, "http://localhost:1234/v1", ""},
	"mistral":    {Chat, "https://api.mistral.ai/v1", "MISTRAL_API_KEY"},
	"ollama":     {Chat, "http://localhost:11434/v1", ""},
	"openai":     {Responses, "https://api.openai.com/v1", "OPENAI_API_KEY"},
	"openrouter": {Chat, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
	"vllm":       {Chat, "http://localhost:8000/v1", ""},
	"xai":        {Chat, "https://api.x.ai/v1", "XAI_API_KEY"},
}

// ollamaWindow is Ollama's context on most machines. It drops what does not
// fit without saying so, so assuming more would lose the start of a thread.
const ollamaWindow = 4096

const modelFlag = "--model"

var errUnknownProvider = errors.New("unknown provider")

// chosenModel reads the value of --model or CONVENE_MODEL.
func (l *loader) chosenModel(origin, choice string) (Model, error) {
	if model, ok := l.Models[choice]; ok {
		return model, nil
	}
	if strings.EqualFold(choice, string(Rehearsal)) {
		return rehearsal(), nil
	}
	mistyped := fmt.Errorf
	if origin == modelFlag {
		mistyped = exit.Usage.Errorf
	}
	var model Model
	if model.Provider, model.Model, _ = strings.Cut(choice, "/"); model.Model == "" {
		return model, mistyped("%s: expected PROVIDER/NAME, such as ollama/qwen3", origin)
	}
	if err := l.applyProvider(&model); errors.Is(err, errUnknownProvider) {
		return model, mistyped("%s: %w", origin, err)
	} else if err != nil {
		return model, fmt.Errorf("%s: %w", origin, err)
	}
	model.ContextTokens = cmp.Or(model.ContextTokens, defaultContextTokens)
	return model, nil
}

// applyProvider fills in what m leaves out. It is the only place that reads a
// provider's key, and does so only for that provider's own address.
func (l *loader) applyProvider(m *Model) error {
	m.Provider = strings.ToLower(m.Provider)
	p, ok := providers[m.Provider]
	if !ok {
		return fmt.Errorf("%w; %s", errUnknownProvider, oneOf(m.Provider, slices.Sorted(maps.Keys(providers))))
	}
	m.API = cmp.Or(m.API, p.api)
	m.BaseURL = cmp.Or(m.BaseURL, p.baseURL)
	if m.APIKey == "" && p.keyVariable != "" && strings.TrimRight(m.BaseURL, "/") == p.baseURL {
		if m.APIKey = l.getenv(p.keyVariable); m.APIKey == "" {
			return fmt.Errorf("%s needs a key; set %s", m.Provider, p.keyVariable)
		}
	}
	if m.Provider == "ollama" && m.ContextTokens == 0 {
		m.ContextTokens = ollamaWindow
		if window, err := strconv.Atoi(l.getenv("OLLAMA_CONTEXT_LENGTH")); err == nil && window >= leastContextTokens {
			m.ContextTokens = window
		}
	}
	return nil
}
