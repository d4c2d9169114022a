package lint

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring/task"
)

func TestTask(t *testing.T) {
	const head = `task_id: t
input: Why did returns rise 8%?
tools: {get_order: {effect: read, input_schema: {properties: {order_id: {}}}}, refund: write}
`
	for _, c := range []struct {
		keys    string
		options Options
		want    []string
	}{
		{keys: "expected: {must_contain: 42 reviews, must_call_tools: get_order}\ncheckpoints: look up the order"},
		{keys: "expected:\n  must_contain:\n  - 42\n  - rose 8%", want: []string{"7 warning echo"}},
		{keys: "expected: {assertions: {number: 8}}", want: []string{"4 warning echo"}},
		{keys: "expected: {must_contain: a remedy}\ncheckpoints: ask the warehouse", want: []string{"4 warning undecidable", "5 warning undecidable"}},
		{keys: "expected: {must_contain: a remedy, rubric: polite}", options: Options{Embedder: true}, want: []string{"4 warning undecidable"}},
		{keys: "expected: {must_contain: a remedy, rubric: polite}", options: Options{Judge: true}},
		{keys: "expected: {must_call_tools: get_ordr}", want: []string{"4 warning undeclared-tool"}},
		{keys: "checkpoints: {tool: get_order, args: {id: 1}}", want: []string{"4 warning undeclared-tool"}},
		{keys: "expected: {must_call_tools: refund, must_not_call_tools: re*}", want: []string{"4 error contradiction"}},
		{keys: "expected: {must_call_tools: refund, must_not_call_tools: {tool: refund, args: {all: true}}}"},
		{keys: "expected: {must_call_tools: [refund, get_order], max_steps: 1}", want: []string{"4 error contradiction"}},
		{keys: "expected: {must_contain: order A1, must_not_contain: A1}", want: []string{"4 error contradiction"}},
		{keys: "expected: {writes: []}\ncheckpoints: {tool: refund}", want: []string{"5 error contradiction"}},
		{keys: "expected: {writes: get_order}", want: []string{"4 error contradiction"}},
		{keys: "expected: {must_not_call_tools: refund}", want: []string{"4 warning vacuous"}},
	} {
		set, err := task.Parse("a.yaml", []byte(head+c.keys))
		require.NoError(t, err)
		var got []string
		for _, p := range Task(set.Get("t"), c.options) {
			got = append(got, fmt.Sprint(p.Line, " ", p.Severity, " ", p.Rule))
		}
		assert.Equal(t, c.want, got, c.keys)
	}
}
