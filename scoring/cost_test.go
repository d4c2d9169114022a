package scoring_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func file(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "评分.yaml")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// billed gives every model call the same usage.
func billed(run step.Run, model string, usage step.Usage) step.Run {
	for i := range run.Steps {
		if run.Steps[i].Kind == step.KindLLM {
			run.Steps[i].Model, run.Steps[i].Usage = model, usage
		}
	}
	return run
}

func tokens(input, output int64) step.Usage {
	return step.Usage{InputTokens: &input, OutputTokens: &output}
}

func TestPrices(t *testing.T) {
	cached := tokens(100_000, 10_000)
	cached.CachedTokens, cached.CacheWriteTokens = new(int64(60_000)), new(int64(20_000))
	for _, c := range []struct {
		model string
		usage step.Usage
		usd   *float64
	}{
		{"gpt-4o", tokens(100_000, 10_000), new(0.35)},
		{"openai/GPT-4o-2024-08-06", tokens(100_000, 10_000), new(0.35)},
		{"gpt-4o-2024-05-13", tokens(100_000, 10_000), new(0.65)},
		{"us.anthropic.claude-sonnet-4-5-20250929-v1:0", cached, new(0.303)},
		{"models/gemini-2.5-pro", tokens(300_000, 0), new(0.75)},
		{"gpt-4o-audio", tokens(1, 1), nil},
		{"gpt-4o", step.Usage{}, nil},
	} {
		assert.Equal(t, c.usd, score(t, billed(script("U: Hi. | A: Hello."), c.model, c.usage), "").Cost.USD, c.model)
	}
}

func TestOwnPrices(t *testing.T) {
	prices, err := scoring.LoadPrices(file(t, "models: {House-7B: {input: 1, output: 2}}"))
	require.NoError(t, err)
	scorer := scoring.Scorer{Prices: prices}
	for model, usd := range map[string]float64{"house-7b": 3, "gpt-4o": 12.5} {
		assert.Equal(t, &usd, scorer.Score(billed(script("A: Hello."), model, tokens(1e6, 1e6)), nil).Scorecard.Cost.USD)
	}
	_, err = scoring.LoadPrices(file(t, "models: {m: {input: 1}}"))
	assert.ErrorContains(t, err, `"m" is incomplete`)
}

func TestAToolPaysForItsResultInEveryLaterCall(t *testing.T) {
	run := billed(script("U: Go.", "big {} -> "+strings.Repeat("x", 3998), "small {} -> ab", "A: Done."), "gpt-4o", tokens(2000, 10))
	assert.Equal(t, []scoring.ToolCost{
		{Tool: "big", Calls: 1, Tokens: new(int64(2010)), USD: new(0.0051)},
		{Tool: "small", Calls: 1, Tokens: new(int64(11)), USD: new(0.0001025)},
	}, score(t, run, "").Cost.ByTool)

	run.Steps[4].ContextChanges = []step.ContextChange{step.ChangeCompacted}
	assert.Equal(t, new(int64(1010)), score(t, run, "").Cost.ByTool[0].Tokens)
}

func TestBudgets(t *testing.T) {
	run := script("U: N7?", lookup, "A: 40.")
	card := score(t, run, "budget: {tokens: 100}")
	assert.Nil(t, card.Dimensions.Cost, "missing usage is not zero tokens")
	assert.Nil(t, card.Assertions[0].Held)

	run = billed(run, "gpt-4o", tokens(90, 10))
	assert.Equal(t, new(100.0), score(t, run, "budget: {tokens: 200}").Dimensions.Cost)
	assert.Equal(t, new(25.0), score(t, run, "budget: {tokens: 50, usd: 1}").Dimensions.Cost)

	card = score(t, script("U: Go.", times(3, `get {"n":$} -> $`)), "expected: {max_steps: 2}")
	assert.Equal(t, new(false), card.Succeeded)
	assert.Equal(t, new(75.0), card.Dimensions.Soundness)
}

func TestRubricVersionDependsOnValuesOnly(t *testing.T) {
	hash := func(content string) string {
		rubric, err := scoring.LoadRubric(file(t, content))
		require.NoError(t, err)
		return rubric.Hash()
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# 严格\r\nloops:\r\n  repeats: 4\r\n")
	require.NoError(t, err)
	assert.Equal(t, scoring.DefaultRubric().Hash(), hash("weights: {result: 0.40}"))
	assert.Equal(t, hash("loops: {repeats: 4}"), hash(wide))
	assert.NotEqual(t, scoring.DefaultRubric().Hash(), hash(wide))
}

func TestRubricChangesScores(t *testing.T) {
	rubric, err := scoring.LoadRubric(file(t, "loops: {repeats: 4}"))
	require.NoError(t, err)
	scorer := scoring.Scorer{Rubric: rubric}
	card := scorer.Score(script("U: N7?", times(3, lookup)), nil).Scorecard
	assert.Empty(t, card.Loops)
	assert.Equal(t, scorer.RubricHash(), card.Rubric)
}

func TestBadRubrics(t *testing.T) {
	for content, want := range map[string]string{
		"\nloops: {repeat: 4}":             "评分.yaml:2",
		"loops: {repeats: 1}":              "repeats",
		"weights: {process: 0, result: 0}": "both weights are 0",
		"credit: {reported: 2}":            "up to 1",
		"penalties: {loop: .inf}":          "评分.yaml",
	} {
		_, err := scoring.LoadRubric(file(t, content))
		assert.ErrorContains(t, err, want)
	}
}
