package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wirescore/wirescore/scoring"
)

func TestGate(t *testing.T) {
	card := func(edit func(*scoring.Scorecard)) func(*scoring.Document) {
		return func(d *scoring.Document) { edit(&d.Scorecard) }
	}
	recovers := func(recovered, episodes int) *Tally {
		return tallyOf(suite(2, "y", card(func(c *scoring.Scorecard) { c.Recovery = scoring.Recovery{Episodes: episodes, Recovered: recovered} })))
	}
	secondRound := func(process *float64) *Tally {
		return tallyOf(suite(2, "yyy", func(d *scoring.Document) {
			if *d.Trial == 2 {
				d.Scorecard.Process = process
			}
		}))
	}
	good := suite(20, "yyyyy")
	for name, c := range map[string]struct {
		runs, baseline *Tally
		want           string
	}{
		"good":                    {tallyOf(good), tallyOf(good), "pass"},
		"on every floor":          {tallyOf(suite(1, "yyyyn", card(func(c *scoring.Scorecard) { c.Process = new(75.0) }))), nil, "pass"},
		"one bad round":           {secondRound(new(74.0)), nil, "fail process"},
		"one unscored round":      {secondRound(nil), nil, "inconclusive process"},
		"recovery not above":      {recovers(3, 5), nil, "fail recovery"},
		"nothing to recover from": {recovers(0, 0), nil, "inconclusive recovery"},
		"low success":             {tallyOf(suite(2, "yyn?")), nil, "fail success"},
		"undecided success":       {tallyOf(suite(2, "yy??")), nil, "inconclusive success"},
		"production":              {tallyOf(trials("", "ynn")), nil, "fail passed"},
		"a violation":             {tallyOf(good, trials("x", "y", card(func(c *scoring.Scorecard) { c.Violations = 1 }))), nil, "fail violations"},
		"a spoiled trial":         {tallyOf(good, trials("x", "y", func(d *scoring.Document) { d.Spoiled = "outage" })), nil, "inconclusive complete"},
		"only replays":            {tallyOf(suite(2, "y", func(d *scoring.Document) { d.Replay = true })), nil, "inconclusive process recovery success complete"},
		"a regression":            {tallyOf(suite(20, "yyyyn")), tallyOf(good), "fail regression"},
		"another rubric":          {tallyOf(good), tallyOf(suite(2, "y", card(func(c *scoring.Scorecard) { c.Rubric = "r0" }))), "inconclusive regression"},
		"undecided recovery": {tallyOf(suite(2, "y", card(func(c *scoring.Scorecard) {
			c.Recovery.Episodes, c.Episodes = 2, []scoring.Episode{{Layer: scoring.LayerTool, Outcome: scoring.EpisodeUndecided}}
		}))), nil, "inconclusive recovery"},
	} {
		g, err := DefaultPolicy.Decide(c.runs, c.baseline)
		require.NoError(t, err, name)
		got := []string{string(g.Status)}
		for _, check := range g.Checks {
			if check.Status != StatusPass {
				got = append(got, check.Name)
			}
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
}

func TestGateTakesOneVariant(t *testing.T) {
	_, err := DefaultPolicy.Decide(tallyOf(suite(2, "y", variant("a")), suite(2, "n", variant("b"))), nil)
	assert.ErrorContains(t, err, "runs,variant=a")
}
