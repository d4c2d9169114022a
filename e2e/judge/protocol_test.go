//go:build e2e

package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The model is far too small to be right. What is tested is that a real server takes each request, and that its reply is read.
func TestJudgeSpeaksToARealServer(t *testing.T) {
	t.Parallel()
	url := serve(t, "chat.gguf", "--ctx-size", "2048", "--parallel", "1")
	cards := score(t, object{
		"judges": []object{{"url": url, "model": "SmolLM2-135M-Instruct"}}, "max_output_tokens": 200, "timeout": "5m",
	}, []exchange{{object{"rubric": []string{"Gives the reason for the delay"}}, "The parcel is late because of snow."}})
	require.NotEmpty(t, cards[0].Opinions)
	verdict := cards[0].Opinions[0].Verdicts[0]
	t.Logf("%+v", verdict)
	assert.Empty(t, verdict.Error)
	assert.NotEmpty(t, verdict.Reasoning)
	assert.Contains(t, []string{"yes", "no", ""}, verdict.Choice)
}
