package main

import (
	"fmt"
	"slices"
	"strings"
)

// scope is the series and the stretch of time that a figure covers.
// Alerts and panels build their figures from the same methods, so the two agree.
type scope struct {
	matchers []string
	window   string
	offset   string
	by       string
}

func (s scope) per(labels string) scope {
	s.by = labels
	return s
}

func (s scope) where(matchers ...string) scope {
	s.matchers = slices.Concat(s.matchers, matchers)
	return s
}

// count is how much a counter grew, summed over all instances.
func (s scope) count(metric string, matchers ...string) string {
	series := "wirescore_" + metric
	if all := s.where(matchers...).matchers; len(all) > 0 {
		series += "{" + strings.Join(all, ", ") + "}"
	}
	series += "[" + s.window + "]"
	if s.offset != "" {
		series += " offset " + s.offset
	}
	if s.by == "" {
		return "sum(increase(" + series + "))"
	}
	return "sum by (" + s.by + ") (increase(" + series + "))"
}

// share is the part of a counter's growth that the matcher selects.
func (s scope) share(metric, matcher string) string {
	return s.count(metric, matcher) + " / " + s.count(metric)
}

func (s scope) quantile(q float64, histogram string) string {
	return fmt.Sprintf("histogram_quantile(%v, %s)", q, s.per(s.by+", le").count(histogram+"_bucket"))
}

func (s scope) meanScore() string {
	return s.count("score_ratio_sum") + " / " + s.count("score_ratio_count")
}

const (
	episodes  = "failure_episodes_total"
	toolLayer = `layer="tool"`
	process   = `dimension="process"`
)

// recoveryRate keeps undecided episodes in the denominator. Without content, most episodes
// that were not recovered are undecided, so a rate that left them out would hardly ever fall.
func (s scope) recoveryRate() string {
	return s.where(toolLayer).share(episodes, `outcome="recovered"`)
}

// wholeRuns leaves out partial runs, whose loops and wasted steps are not counted.
func (s scope) wholeRuns() string { return s.count("runs_total", `outcome!="partial"`) }

func (s scope) loopsPerRun() string { return s.count("loops_total") + " / " + s.wholeRuns() }

func (s scope) partialShare() string { return s.share("runs_total", `outcome="partial"`) }

func (s scope) passRate(metric string) string {
	return s.where(`outcome=~"passed|failed"`).share(metric, `outcome="passed"`)
}
