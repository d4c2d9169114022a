package judge

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/step"
)

func TestFamilies(t *testing.T) {
	for _, c := range []struct {
		judge, agent string
		related      bool
	}{
		{"gpt-5", "o4-mini", true},
		{"claude-haiku-4-5", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", true},
		{"gemma3:27b", "models/gemini-2.5-pro", true},
		{"Qwen/Qwen3-32B", "DeepSeek-R1-Distill-Qwen-7B", true},
		{"acme-large", "acme-small", true},
		{"claude-haiku-4-5", "gpt-4o", false},
		{"openai/qwen3", "openai/llama-3.3", false},
		{"gpt-5", "", false},
	} {
		run := &step.Run{Steps: []step.Step{{LLM: step.LLM{Model: c.agent}}}}
		assert.Equal(t, c.related, Model{Endpoint: Endpoint{Model: c.judge}}.relativeIn(run) != "", "%+v", c)
	}
}

func TestEnvironmentReplacesAWholeEndpoint(t *testing.T) {
	t.Setenv("WIRESCORE_JUDGE_URL", "http://127.0.0.1:1/v1")
	t.Setenv("WIRESCORE_JUDGE_MODEL", "local")
	t.Setenv("WIRESCORE_JUDGE_KEY", "")
	config, err := Config{Judges: []Model{{Endpoint: Endpoint{URL: "https://example.com", Model: "m", KeyEnv: "PATH"}}}}.Resolve()
	require.NoError(t, err)
	assert.Equal(t, []Model{{Endpoint: Endpoint{URL: "http://127.0.0.1:1/v1", Model: "local"}}}, config.Judges, "a key stays with its URL")
}

func TestBadConfigurationQuotesNoSecret(t *testing.T) {
	t.Setenv("WIRESCORE_JUDGE_URL", "")
	for says, endpoint := range map[string]Endpoint{
		"base URL":        {URL: "https://me:s3cret@example.com", Model: "m"},
		"has no model":    {URL: "https://example.com"},
		"variable's name": {URL: "https://example.com", Model: "m", KeyEnv: "sk-s3cret"},
	} {
		_, err := Config{Judges: []Model{{Endpoint: endpoint}}}.Resolve()
		require.ErrorContains(t, err, says)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}

func FuzzParseAnswer(f *testing.F) {
	for _, seed := range []string{`{"reasoning":"r","verdict":"yes"}`, "```json\n{}\n```", "<think>", "null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		if a, err := parseAnswer(reply, []string{"yes", "no"}); err == nil {
			assert.Contains(t, []string{"yes", "no"}, a.Verdict)
			assert.NotEmpty(t, a.Reasoning)
		}
	})
}
