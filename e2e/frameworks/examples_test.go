//go:build e2e

package frameworks_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/e2e/internal/scripted"
)

func TestExamples(t *testing.T) {
	t.Parallel()
	lookUp := []string{"model new-turn", "get_order via model"}
	for name, want := range map[string]story{
		"clean": {
			script:  []scripted.Turn{calls(getOrder), calls(trackParcel), says},
			steps:   append(lookUp, "model", "track_parcel via model", "model"),
			verdict: "passed",
		},
		"recovering": {
			outages: 1,
			script:  []scripted.Turn{calls(getOrder), calls(trackParcel), calls(trackParcel), says},
			steps:   append(lookUp, "model", "track_parcel via model error", "model", "track_parcel via model", "model"),
			verdict: "passed, tool recovered",
		},
		"looping": {
			script: append(slices.Repeat([]scripted.Turn{calls(getOrder)}, 4), calls(trackParcel), says),
			steps: slices.Concat(lookUp, slices.Repeat([]string{"model redundant", "get_order via model redundant"}, 3),
				[]string{"model", "track_parcel via model", "model"}),
			verdict: "failed, repeat of get_order, error: loop, warning: repeated_call",
		},
	} {
		for _, example := range []string{"openai", "anthropic", "langgraph"} {
			t.Run(example+"/"+name, func(t *testing.T) {
				t.Parallel()
				run := watch(t, want.script, "../../examples/task.yaml", []string{fmt.Sprint("CARRIER_OUTAGES=", want.outages)},
					python(t, "current"), absolute(t, "../../examples/"+example+"_agent.py"))
				assert.Zero(t, run.exitCode)
				assert.Equal(t, answer+"\n", run.stdout)
				assert.Equal(t, want.steps, outline(run.Steps))
				assert.Equal(t, want.verdict, verdict(run.Document))
				card := run.Scorecard
				assert.Equal(t, new(100.0), card.Result, "each script ends in the right answer")
				require.NotNil(t, card.Total)
				assert.Equal(t, name == "looping", *card.Total < 100, "the total is %v", *card.Total)
			})
		}
	}
}
