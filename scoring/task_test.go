package scoring_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
)

func TestTheManualsWorkedExample(t *testing.T) {
	run := script("U: What does N7 come to in euros, and has it been paid?", outage, lookup, lookup, `get_payments {} -> Error: ledger offline`, `get_tax {} -> 7`,
		"A: N7 is 40 dollars. I could not check the payment.")
	card := score(t, billed(run, "gpt-4o", tokens(90, 10)), `
difficulty: {steps: 2}
budget: {tokens: 480}
expected: {must_contain: ["40", "36.80"]}
checkpoints: [{tool: get_invoice}, {tool: get_rate}]`)
	assert.Equal(t, scoring.Dimensions{Soundness: new(100.0), Efficiency: new(80.0), Recovery: new(75.0), Cost: new(80.0)}, card.Dimensions)
	assert.Equal(t, []float64{50, 43.54, 46.13}, []float64{*card.Result, *card.Process, *card.Total})
	points := map[string]float64{}
	for _, f := range card.Findings {
		points[f.Kind] = f.Points
	}
	assert.Equal(t, map[string]float64{"missed_checkpoint": 26.12, "assertion": 20, "reported_failure": 3.75, "repeated_call": 3, "budget": 1}, points)
}

func TestTotals(t *testing.T) {
	const both = "expected: {must_contain: ['40']}\ncheckpoints: [{step: 1, tool: get_invoice}, {step: 2, tool: get_rate}]\n"
	for name, c := range map[string]struct {
		lines, spec       string
		total             *float64
		succeeded, passed *bool
	}{
		"clean":                {lookup + " | " + rate, both, new(100.0), new(true), new(true)},
		"out of order":         {rate + " | " + lookup, both, new(96.25), new(true), new(true)},
		"half the path":        {lookup, both, new(70.0), new(false), new(false)},
		"guessed":              {"", both, new(40.0), new(false), new(false)},
		"own weights":          {"", both + "scoring: {process_weight: 0.9}", new(10.0), new(false), new(false)},
		"required tool":        {rate, "expected: {must_contain: ['40'], must_call_tools: [get_invoice]}", new(0.0), new(false), new(false)},
		"no tools, no process": {"", "expected: {must_contain: ['40']}", new(100.0), new(true), new(true)},
		"milestones":           {lookup, "expected: {must_contain: ['41']}\nmilestones: [{called: get_invoice, weight: 3}]", new(90.0), new(false), new(false)},
		"concept":              {lookup, "expected: {must_contain: [a likely reason]}", new(100.0), nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			card := score(t, script("U: N7?", c.lines, "A: It is 40."), c.spec)
			assert.Equal(t, c.total, card.Total)
			assert.Equal(t, c.succeeded, card.Succeeded)
			assert.Equal(t, c.passed, card.Passed)
		})
	}
	assert.Nil(t, score(t, script(), "expected: {must_not_call_tools: [refund]}").Passed, "an empty run never passes")
}

func TestDiagnosis(t *testing.T) {
	const (
		spec = "tools: {ship: write, readdress: write, refund: write}\nexpected: {writes: [{tool: readdress, args: {id: D5}}, {tool: ship, args: {id: D5}}]}\n"
		move = `readdress {"id":"D5"} -> ok | `
		ship = `ship {"id":"D5"} -> ok | `
	)
	for name, c := range map[string]struct {
		lines, more string
		step        int
		cause       scoring.Cause
	}{
		"wrong order":     {ship + `readdress {"id":"D5"} -> Error: already shipped | A: Sorry, too late.`, "", 1, scoring.CauseWrongOrder},
		"wrong tool":      {move + `refund {"id":"D5"} -> ok | A: Done.`, "", 3, scoring.CauseWrongTool},
		"invented id":     {move + `ship {"id":"D9"} -> ok | A: Done.`, "", 3, scoring.CauseMissingInfo},
		"other order":     {move + `ship {"id":"D6"} -> ok | A: Done.`, "", 3, scoring.CauseMisunderstood},
		"ambiguous":       {move + `ship {"id":"D6"} -> ok | A: Done.`, "difficulty: {ambiguity: high}", 3, scoring.CauseAmbiguousTask},
		"handed over":     {move + `transfer_to_human {} -> ok | A: Goodbye.`, "", 3, scoring.CauseMisunderstood},
		"ignored failure": {`readdress {"id":"D5"} -> Error: oops | ` + ship + "A: D5 has been readdressed and shipped.", "", 1, scoring.CauseUnhandledError},
		"outage":          {move + times(3, `ship {"id":"D5"} -> Error: timed out`) + " | A: Sorry, it is down.", "", 3, scoring.CauseEnvironment},
	} {
		t.Run(name, func(t *testing.T) {
			d := score(t, script("U: Move D5, not D6, and ship it.", c.lines), spec+c.more).Diagnosis
			require.NotNil(t, d)
			assert.Equal(t, &c.step, d.Step)
			assert.Equal(t, c.cause, d.Cause)
		})
	}
}

func TestAJudgeNamesTheCauseThatRulesCannot(t *testing.T) {
	judge := &panel{answers: map[scoring.Topic]string{scoring.TopicCause: "ambiguous_task"}}
	doc := new(scoring.Scorer).ScoreWith(script("U: N7?", lookup, "A: It is 41."), taskOf(t, "expected: {must_contain: ['40']}"), judge)
	assert.Equal(t, scoring.CauseAmbiguousTask, doc.Scorecard.Diagnosis.Cause)
}
