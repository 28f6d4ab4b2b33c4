package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/convene/convene/cmd/convene/internal/config"
)

func TestWhichModelIsTheDefault(t *testing.T) {
	const two = "models: {a: {provider: vllm, model: one}, b: {provider: vllm, model: two}}\n"
	for name, c := range map[string]struct {
		file, flag string
		env        env
		want       string // api, model, key and context, or a part of the error
	}{
		"none named":          {want: "rehearsal rehearsal <> 32000"},
		"a provider":          {flag: "OpenAI/gpt-5", want: "responses gpt-5 <found> 32000"},
		"the flag first":      {flag: "ollama/qwen3:8b", env: env{"CONVENE_MODEL": "vllm/x"}, want: "chat qwen3:8b <> 4096"},
		"then the variable":   {file: "models: {default: {provider: groq, model: m}}", env: env{"CONVENE_MODEL": "rehearsal"}, want: "rehearsal"},
		"Ollama's window":     {flag: "ollama/q", env: env{"OLLAMA_CONTEXT_LENGTH": "16000"}, want: "chat q <> 16000"},
		"an entry by name":    {file: two, flag: "b", want: "chat two"},
		"the only entry":      {file: "models: {a: {provider: vllm, model: one}}", want: "chat one"},
		"the first agent's":   {file: two + "agents: [{name: A, model: b}]", want: "chat two"},
		"no provider, no key": {file: "models: {default: {api: responses, model: m}}", want: "responses m <>"},
		"another address":     {file: "models: {default: {provider: openai, base_url: 'http://localhost/v1', model: m}}", want: "responses m <>"},
		"a bare name":         {flag: "gpt-5", want: "--model: expected PROVIDER/NAME"},
		"a misspelt provider": {env: env{"CONVENE_MODEL": "olama/q"}, want: `CONVENE_MODEL: unknown provider; did you mean "ollama"?`},
		"a missing key":       {flag: "anthropic/claude", want: "--model: anthropic needs a key; set ANTHROPIC_API_KEY"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"config.yaml": c.file})
			loaded, err := config.Load(config.Source{Model: c.flag, Getenv: func(name string) (string, bool) {
				if name == "OPENAI_API_KEY" {
					return "found", true
				}
				return c.env.lookup(name)
			}})
			m := loaded.Models[config.DefaultModel]
			got := fmt.Sprintf("%s %s <%s> %d", m.API, m.Model, m.APIKey, m.ContextTokens)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAPastedEndpointBecomesItsBase(t *testing.T) {
	got := mustLoad(t, "models: {default: {base_url: 'http://localhost/v1/chat/completions/', model: m}}", nil)
	if base := got.Models[config.DefaultModel].BaseURL; base != "http://localhost/v1" {
		t.Errorf("got %s", base)
	}
}
