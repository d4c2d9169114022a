package main

import (
	"fmt"
	"strings"
)

// The thresholds. After changing one, update docs/alerts.md.
const (
	recoveryFloor = 0.6
	processFloor  = 0.75
	loopCeiling   = 0.1
	loopGrowth    = 3
	partialShare  = 0.1

	minEpisodes = 10
	minRuns     = 20
	minLoops    = 5
	// minActivity is how many requests or runs show that silence is not normal.
	minActivity = 100
)

// jobs selects the scrape targets that are wirescore's.
const jobs = `job=~".*wirescore.*"`

// alert fires for each series that its expression returns.
type alert struct {
	name, severity string
	expr           string
	// pending is how long the expression must hold, and linger how long the alert outlasts it.
	pending, linger string
	summary         string
	// description is a template in which $value is the series' value.
	description string
	// board and panel are where to look first.
	board *board
	panel string
}

var (
	halfHour = scope{window: "30m", by: "agent"}
	quarter  = scope{window: "15m", by: "agent"}
	baseline = scope{window: "6h", offset: "15m", by: "agent"}
)

// clauses lays an expression out with one condition a line.
func clauses(format string, values ...any) string {
	return strings.ReplaceAll(fmt.Sprintf(format, values...), "; ", "\n")
}

var alerts = []alert{
	{
		name: "WirescoreRecoveryRateLow", severity: "critical", pending: "5m", linger: "5m",
		expr:        clauses("%s < %v; and %s >= %d", halfHour.recoveryRate(), recoveryFloor, halfHour.count(episodes, toolLayer), minEpisodes),
		summary:     "An agent is not recovering from tool failures.",
		description: "{{ $labels.agent }} recovered from {{ $value | humanizePercentage }} of its tool failures in the last 30 minutes.",
		board:       &recovery, panel: "Recovery rate",
	},
	{
		name: "WirescoreProcessScoreLow", severity: "warning", pending: "10m", linger: "5m",
		expr: clauses("100 * %s < %v; and %s >= %d",
			halfHour.where(process).meanScore(), 100*processFloor, halfHour.count("score_ratio_count", process), minRuns),
		summary:     "An agent's process score is low.",
		description: `The mean process score of {{ $labels.agent }} was {{ $value | printf "%.0f" }} in the last 30 minutes.`,
		board:       &overview, panel: "Process score",
	},
	{
		// With no baseline the last clause matches nothing, so a new agent is held to the ceiling alone.
		name: "WirescoreLoopSpike", severity: "warning", pending: "5m", linger: "5m",
		expr: clauses("%[1]s > %[2]v; and %[3]s >= %[4]d; and %[5]s >= %[6]d; unless %[1]s <= %[7]d * %[8]s",
			quarter.loopsPerRun(), loopCeiling, quarter.count("loops_total"), minLoops, quarter.wholeRuns(), minRuns, loopGrowth, baseline.loopsPerRun()),
		summary:     "An agent loops far more than usual.",
		description: `{{ $labels.agent }} made {{ $value | printf "%.2f" }} loops a run in the last 15 minutes.`,
		board:       &recovery, panel: "Loops a run",
	},
	{
		name: "WirescoreViolation", severity: "critical", pending: "0s",
		expr:        quarter.count("violations_total") + " > 0",
		summary:     "An agent took a forbidden or unconfirmed action.",
		description: `Violations by {{ $labels.agent }} in the last 15 minutes: about {{ $value | printf "%.0f" }}.`,
		board:       &overview, panel: "Violations",
	},
	{
		// A sender's retry counts as late, and loses nothing.
		name: "WirescoreDroppingData", severity: "warning", pending: "0s",
		expr: clauses("%s > 0; or %s > 0",
			quarter.per("job, item, reason").count("dropped_total", `reason!="late"`), quarter.per("job, item, reason").count("proxy_dropped_total")),
		summary:     "wirescore is dropping data.",
		description: `{{ $labels.job }} dropped about {{ $value | printf "%.0f" }} of the item "{{ $labels.item }}" in the last 15 minutes: {{ $labels.reason }}.`,
		board:       &health, panel: "Dropped",
	},
	{
		name: "WirescorePartialRuns", severity: "warning", pending: "10m", linger: "5m",
		expr:        clauses("%s > %v; and %s >= %d", halfHour.partialShare(), partialShare, halfHour.count("runs_total"), minRuns),
		summary:     "Many runs are incomplete, and so missing from the scores.",
		description: "{{ $value | humanizePercentage }} of the runs of {{ $labels.agent }} were partial in the last 30 minutes.",
		board:       &health, panel: "Partial runs",
	},
	{
		name: "WirescoreSilent", severity: "warning", pending: "10m",
		expr: clauses("(%[2]s >= %[1]d; or %[3]s >= %[1]d); unless %[4]s > 0", minActivity,
			halfHour.per("").count("proxy_requests_total"), baseline.per("").count("runs_total"), halfHour.per("").count("runs_total")),
		summary:     "wirescore has stopped scoring runs.",
		description: "No run was scored in the last 30 minutes, although the proxy relays traffic or runs were frequent before.",
		board:       &health, panel: "Time since the last run",
	},
	{
		name: "WirescoreDown", severity: "critical", pending: "5m",
		expr:        clauses("up{%[1]s} == 0; or absent(up{%[1]s})", jobs),
		summary:     "wirescore cannot be scraped.",
		description: "{{ with $labels.instance }}{{ . }} does not answer{{ else }}Prometheus has no wirescore target{{ end }}, so the other alerts cannot be relied on.",
		board:       &health, panel: "Targets that are up",
	},
	{
		name: "WirescoreRulesBroken", severity: "warning", pending: "10m",
		expr:        "max by (job, instance) (wirescore_broken_rules) > 0",
		summary:     "A changed task, rubric or price file cannot be loaded.",
		description: "{{ $labels.instance }} still scores with the earlier files, and would fail to restart.",
		board:       &health, panel: "Broken rule files",
	},
}
