package config

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// DefaultModel is the entry of Config.Models for agents that name none.
const DefaultModel = "default"

const (
	defaultContextTokens = 32000
	leastContextTokens   = 1000
)

// API is the protocol that a model is reached by.
type API string

// The APIs.
const (
	Chat      API = "chat"
	Responses API = "responses"
	Anthropic API = "anthropic"
	Rehearsal API = "rehearsal" // the built-in stand-in
)

var apis = []string{string(Chat), string(Responses), string(Anthropic), string(Rehearsal)}

// Model is one model at one provider. Where MaxTokens, Timeout or Silence is
// zero, the adapter's default applies.
type Model struct {
	Provider      string        `yaml:"provider"` // already applied to API, BaseURL and APIKey
	API           API           `yaml:"api"`
	BaseURL       string        `yaml:"base_url"`
	APIKey        string        `yaml:"api_key"`
	Model         string        `yaml:"model"`
	MaxTokens     int           `yaml:"max_tokens"`
	ContextTokens int           `yaml:"context_tokens"`
	Timeout       time.Duration `yaml:"timeout"`
	Silence       time.Duration `yaml:"silence"`

	ReasoningEffort        string   `yaml:"reasoning_effort"`
	Temperature            *float64 `yaml:"temperature"`               // not for Anthropic
	UseMaxCompletionTokens bool     `yaml:"use_max_completion_tokens"` // for Chat
	AnthropicVersion       string   `yaml:"anthropic_version"`         // for Anthropic

	Vision      bool   `yaml:"vision"`
	Prices      Prices `yaml:"prices"`
	Concurrency int    `yaml:"concurrency"` // calls at once; 0 for no limit
	Fallback    string `yaml:"fallback"`    // another key of Config.Models
}

// Prices are in dollars for a million tokens.
type Prices struct {
	Input  float64 `yaml:"input"`
	Cached float64 `yaml:"cached"`
	Output float64 `yaml:"output"`
}

func (l *loader) modelNames() []string { return slices.Sorted(maps.Keys(l.Models)) }

func (l *loader) settleModels() error {
	if l.Models == nil {
		l.Models = map[string]Model{}
	}
	origin, choice := modelFlag, strings.TrimSpace(l.source.Model)
	if choice == "" {
		origin, choice = "CONVENE_MODEL", l.getenv("CONVENE_MODEL")
	}
	if choice != "" && choice != DefaultModel {
		delete(l.Models, DefaultModel) // so that its provider's key is not needed
	}

	for _, name := range l.modelNames() {
		model := l.Models[name]
		if err := l.settleModel("models."+name, &model); err != nil {
			return err
		}
		l.Models[name] = model
	}

	var err error
	if choice != "" {
		l.Models[DefaultModel], err = l.chosenModel(origin, choice)
	} else {
		l.Models[DefaultModel], err = l.defaultModel()
	}
	return err
}

// defaultModel does not fall back to the stand-in if a real model is given.
func (l *loader) defaultModel() (Model, error) {
	if model, ok := l.Models[DefaultModel]; ok {
		return model, nil
	}
	switch names := l.modelNames(); {
	case len(names) == 0:
		return rehearsal(), nil
	case len(names) == 1:
		return l.Models[names[0]], nil
	case len(l.Agents) > 0 && !slices.ContainsFunc(l.Agents, func(a Agent) bool { return cmp.Or(a.Model, DefaultModel) == DefaultModel }):
		return l.Models[l.Agents[0].Model], nil // an unknown name is reported with its agent
	}
	return Model{}, l.places.Errorf("models", "name one of these entries %q, for the agents that name no model", DefaultModel)
}

func rehearsal() Model {
	return Model{API: Rehearsal, Model: string(Rehearsal), ContextTokens: defaultContextTokens}
}

// endpointPath is what the adapters add to a base URL, and people paste with it.
var endpointPath = regexp.MustCompile(`(/chat/completions|/responses|/messages)?/*$`)

func (l *loader) settleModel(path string, m *Model) error {
	if m.Provider != "" {
		if err := l.applyProvider(m); err != nil {
			return l.places.Errorf(path+".provider", "%w", err)
		}
	}
	if *m == (Model{}) || *m == (Model{Model: string(Rehearsal)}) {
		m.API = Rehearsal
	}
	m.API = API(strings.ToLower(string(cmp.Or(m.API, Chat))))
	m.ContextTokens = cmp.Or(m.ContextTokens, defaultContextTokens)
	switch m.API {
	case Rehearsal:
		m.Model = string(Rehearsal)
		return l.checkLimits(path, *m)
	case Responses:
		m.BaseURL = cmp.Or(m.BaseURL, providers["openai"].baseURL)
	case Anthropic:
		m.BaseURL = cmp.Or(m.BaseURL, providers["anthropic"].baseURL)
	case Chat: // too many servers speak it to guess which one a key is meant for
	default:
		return l.places.Errorf(path+".api", "unknown API; %s", oneOf(string(m.API), apis))
	}
	m.BaseURL = endpointPath.ReplaceAllString(m.BaseURL, "")
	return cmp.Or(l.checkEndpoint(path, *m), l.checkLimits(path, *m))
}

func (l *loader) checkEndpoint(path string, m Model) error {
	switch {
	case m.Model == "":
		return l.places.Errorf(path, "add model, the name that the provider gives it")
	case m.BaseURL == "":
		return l.places.Errorf(path, "add base_url, such as http://localhost:11434/v1, or a provider, such as openai")
	case strings.ContainsAny(m.BaseURL, "?#"):
		return l.places.Errorf(path+".base_url", "a query is not sent; remove it, and put any key in api_key")
	case m.Temperature != nil && m.API == Anthropic:
		return l.places.Errorf(path+".temperature", "the anthropic API takes none; remove it")
	case m.UseMaxCompletionTokens && m.API != Chat:
		return l.places.Errorf(path+".use_max_completion_tokens", "applies only to api: chat; remove it")
	case m.AnthropicVersion != "" && m.API != Anthropic:
		return l.places.Errorf(path+".anthropic_version", "applies only to api: anthropic; remove it")
	}
	return cmp.Or(l.checkURL(path+".base_url", m.BaseURL), l.checkToken(path+".api_key", m.APIKey))
}

func (l *loader) checkLimits(path string, m Model) error {
	const negative = "must not be negative; remove it for the default"
	switch {
	case m.MaxTokens < 0:
		return l.places.Errorf(path+".max_tokens", negative)
	case m.Concurrency < 0:
		return l.places.Errorf(path+".concurrency", negative)
	case min(m.Prices.Input, m.Prices.Cached, m.Prices.Output) < 0:
		return l.places.Errorf(path+".prices", negative)
	case m.Timeout < 0:
		return l.places.Errorf(path+".timeout", negative)
	case m.Silence < 0:
		return l.places.Errorf(path+".silence", negative)
	case m.ContextTokens < leastContextTokens:
		return l.places.Errorf(path+".context_tokens", "must be at least %d; write it in full, such as %d", leastContextTokens, defaultContextTokens)
	case m.Temperature != nil && (*m.Temperature < 0 || *m.Temperature > 2):
		return l.places.Errorf(path+".temperature", "must be between 0 and 2")
	}
	return nil
}
