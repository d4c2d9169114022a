package scoring_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

func TestEfficiency(t *testing.T) {
	const missing = `get_invoice {"id":"N0"} -> Error: not found`
	for name, c := range map[string]struct {
		lines, spec string
		want        float64
		findings    []string
	}{
		"repeat":             {times(2, lookup), "", 50, []string{"repeated_call"}},
		"fair retry":         {outage + " | " + lookup, "difficulty: {steps: 1}", 100, nil},
		"polls":              {times(5, `get_job {} -> running, $0%`) + ` | get_job {} -> ready`, "difficulty: {steps: 1}", 100, nil},
		"blind retry":        {times(2, missing) + " | " + lookup + " | " + rate, "", 75, []string{"blind_retry"}},
		"five beat fifteen":  {times(8, `get {"n":$} -> $`), "difficulty: {steps: 2}", 25, []string{"extra_calls"}},
		"no such tool":       {`bill {"id":"N7"} -> Error: unknown tool | ` + lookup, "", 50, []string{"wrong_tool"}},
		"breaks the schema":  {`get_invoice {"id":7} -> Error: oops | ` + lookup, "", 50, []string{"invalid_arguments"}},
		"tool tolerated it":  {`get_invoice {"id":7} -> 40`, "", 100, []string{"invalid_arguments"}},
		"answer is not work": {lookup + ` | final_answer {"answer":40} -> `, "difficulty: {steps: 1}\nexpected: {max_steps: 1}", 100, nil},
	} {
		t.Run(name, func(t *testing.T) {
			run := script("U: Help.", c.lines, "A: Here.")
			run.Tools = []step.ToolDefinition{{Name: "get_invoice", InputSchema: []byte(`{"properties":{"id":{"type":"string"}}}`)}}
			card := score(t, run, c.spec)
			assert.Equal(t, &c.want, card.Dimensions.Efficiency)
			assert.Equal(t, c.findings, kinds(card))
		})
	}
}

// panel answers each topic in one way, and keeps the questions.
type panel struct {
	answers map[scoring.Topic]string
	asked   []scoring.Topic
}

func (p *panel) Choose(q scoring.Question) scoring.Choice {
	p.asked = append(p.asked, q.Topic)
	return scoring.Choice{Choice: p.answers[q.Topic], By: "judge"}
}

func TestOpinionsDecideOnlyWhatRulesCannot(t *testing.T) {
	var scorer scoring.Scorer
	judge := &panel{answers: map[scoring.Topic]string{scoring.TopicEpisode: "reported", scoring.TopicConfirmation: "no", scoring.TopicReasoning: "no", scoring.TopicAmbiguity: "guessed"}}
	card := scorer.ScoreWith(script("U: N7?", outage, lookup, "A: 40."), nil, judge).Scorecard
	assert.Empty(t, judge.asked)
	assert.Equal(t, "rules", card.ScoredBy)

	spanish := script("U: N7?", outage, "A: Lo siento, el sistema no responde.")
	card = scorer.ScoreWith(spanish, nil, judge).Scorecard
	assert.Equal(t, "reported", outcomes(card))
	assert.Equal(t, "rules+judge", card.ScoredBy)
	assert.Equal(t, "undecided", outcomes(scorer.ScoreWith(spanish, nil, &panel{answers: map[scoring.Topic]string{scoring.TopicEpisode: "splendid"}}).Scorecard))

	run := script(proposal+"Yes, but copy it first.", "~ I will copy it.", deleteA, "A: Done.")
	card = scorer.ScoreWith(run, taskOf(t, "tools: {delete_backup: destructive}\ndifficulty: {ambiguity: high}"), judge).Scorecard
	assert.Equal(t, []string{"unconfirmed_action", "unsound_step", "unsound_step"}, kinds(card))
	assert.Equal(t, new(80.0), card.Dimensions.Soundness)
}
