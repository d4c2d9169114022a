package main

import "github.com/grafana/grafana-foundation-sdk/go/units"

var boards = []*board{&overview, &recovery, &checkpoints, &tools, &health}

var (
	// moving is a point of a graph, and total the dashboard's whole time range.
	moving = scope{matchers: []string{`agent=~"$agent"`}, window: "$window", by: "agent"}
	total  = scope{matchers: moving.matchers, window: "$__range"}

	ofAgent = []string{label("agent")}
)

// whole rounds off what increase() adds by extrapolating.
func whole(expr string) string { return "round(" + expr + ")" }

// top ranks the ten largest series that are above zero.
func top(expr string) string { return "sort_desc(topk(10, " + expr + " > 0))" }

const recoveryAbout = "Tool failures that the agent recovered from, out of all. An undecided episode counts as not recovered."

var overview = board{name: "overview", title: "Overview", about: "How well each agent works.", panels: []panel{
	{
		shape: figure, title: "Runs", about: "Live runs that closed in the time range.", unit: units.Short,
		queries: one(whole(total.count("runs_total")), "runs"), runs: []string{},
	},
	{
		shape: figure, title: "Passed", about: "Out of the runs that passed or failed.", unit: units.PercentUnit,
		queries: one(total.passRate("runs_total"), "passed"), runs: []string{"outcome=failed"},
	},
	{
		shape: figure, title: "Recovered", about: recoveryAbout, unit: units.PercentUnit, floor: recoveryFloor,
		queries: one(total.recoveryRate(), "recovered"),
	},
	{
		shape: figure, title: "Violations", about: "Forbidden or unconfirmed actions.", unit: units.Short, ceiling: 1,
		queries: one(whole(total.count("violations_total")), "violations"), runs: []string{"violation=true"},
	},
	{
		shape: stacked, title: "Runs by outcome", about: "Runs that closed in the window.", unit: units.Short,
		queries: one(moving.per("outcome").count("runs_total"), "{{outcome}}"), runs: []string{label("outcome")},
	},
	{
		title: "Process score", about: "The mean, from 0 to 100, of the runs that have one.", unit: units.Short, floor: 100 * processFloor,
		queries: one("100 * "+moving.where(process).meanScore(), "{{agent}}"), runs: ofAgent,
	},
	{
		title: "Worst runs", about: "The tenth percentile of the total score. Each dot is a run.", unit: units.PercentUnit, exemplars: true,
		queries: one(moving.where(`dimension="total"`).quantile(0.1, "score_ratio"), "{{agent}}"), runs: ofAgent,
	},
	{
		title: "Scores by dimension", about: "Means from 0 to 100. A dimension with nothing to measure is a gap.", unit: units.Short,
		queries: one("100 * "+moving.per("dimension").meanScore(), "{{dimension}}"),
	},
	{
		shape: ranking, title: "Causes", about: "Errors and warnings on scorecards.", unit: units.Short,
		queries: one(top(whole(total.per("agent, cause").count("findings_total"))), "{{agent}}: {{cause}}"), runs: []string{label("agent"), label("cause")},
	},
	{
		title: "Run length", about: "The 95th percentile. Each dot is a run.", unit: units.Seconds, exemplars: true,
		queries: one(moving.quantile(0.95, "run_duration_seconds"), "{{agent}}"), runs: ofAgent,
	},
}}

var recovery = board{name: "recovery", title: "Recovery and loops", about: "What agents do when a tool fails.", panels: []panel{
	{
		title: "Recovery rate", about: recoveryAbout, unit: units.PercentUnit, floor: recoveryFloor,
		queries: one(moving.recoveryRate(), "{{agent}}"), runs: ofAgent,
	},
	{
		shape: stacked, title: "How tool failures ended", about: "Failure episodes in the window. Each dot is a run.", unit: units.Short, exemplars: true,
		queries: one(moving.per("outcome").count(episodes, toolLayer), "{{outcome}}"),
	},
	{
		title: "Undecided share", about: "The true recovery rate may be higher than the one shown by up to this much.", unit: units.PercentUnit,
		queries: one(moving.where(toolLayer).share(episodes, `outcome="undecided"`), "{{agent}}"), runs: ofAgent,
	},
	{
		title: "Failing tools", about: "The share of each tool's calls that failed.", unit: units.PercentUnit,
		queries: one(moving.per("agent, tool").share("tool_calls_total", `status="error"`)+" > 0", "{{agent}}: {{tool}}"), runs: ofAgent,
	},
	{
		title: "Loops a run", about: "Stretches of repetition that brought nothing new.", unit: units.Short, ceiling: loopCeiling,
		queries: one(moving.loopsPerRun(), "{{agent}}"), runs: []string{label("agent"), "loop=true"},
	},
	{
		shape: stacked, title: "Loops by kind", about: "Loops in the window. Each dot is a run.", unit: units.Short, exemplars: true,
		queries: one(moving.per("kind").count("loops_total"), "{{kind}}"), runs: []string{"loop=true"},
	},
	{
		title: "Wasted steps a run", about: "Tool calls that brought the run no further.", unit: units.Short,
		queries: one(moving.count("wasted_steps_total")+" / "+moving.wholeRuns(), "{{agent}}"), runs: ofAgent,
	},
	{
		shape: stacked, title: "How model failures ended", about: "Failures of the model's API are no part of the recovery rate.", unit: units.Short,
		queries: one(moving.per("outcome").count(episodes, `layer="model"`), "{{outcome}}"),
	},
}}

var (
	movingTasks = moving.where(`task=~"$task"`).per("task")
	totalTasks  = total.where(`task=~"$task"`).per("task")
	ofTask      = []string{label("task")}
)

var checkpoints = board{name: "checkpoints", title: "Checkpoints by task", about: "Runs that were matched to a task.", byTask: true, panels: []panel{
	{
		title: "Checkpoints reached", about: "On time or late, out of those that were decided.", unit: units.PercentUnit,
		queries: one(movingTasks.where(`outcome!="undecided"`).share("checkpoints_total", `outcome!="missed"`), "{{task}}"), runs: ofTask,
	},
	{
		shape: stacked, title: "Checkpoints by outcome", about: "Checkpoints in the window. Each dot is a run.", unit: units.Short, exemplars: true,
		queries: one(movingTasks.per("outcome").count("checkpoints_total"), "{{outcome}}"),
	},
	{
		shape: ranking, title: "Most missed", about: "The share of each task's checkpoints that were missed.", unit: units.PercentUnit,
		queries: one(top(totalTasks.share("checkpoints_total", `outcome="missed"`)), "{{task}}"), runs: []string{label("task"), "outcome=failed"},
	},
	{
		title: "Passed", about: "Out of the runs that passed or failed.", unit: units.PercentUnit,
		queries: one(movingTasks.passRate("task_runs_total"), "{{task}}"), runs: ofTask,
	},
	{
		shape: stacked, title: "Runs by task", about: "Runs that closed in the window.", unit: units.Short,
		queries: one(movingTasks.count("task_runs_total"), "{{task}}"), runs: ofTask,
	},
	{
		title: "Runs that have a task", about: "The others have no result score and no checkpoints.", unit: units.PercentUnit,
		queries: one("("+moving.count("task_runs_total")+" or 0 * "+moving.count("runs_total")+") / "+moving.count("runs_total"), "{{agent}}"), runs: ofAgent,
	},
}}

const costAbout = "Runs with an unknown price or token count add nothing."

var tools = board{name: "tools", title: "Tools and cost", about: "Where time and money go.", panels: []panel{
	{
		shape: stacked, title: "Cost", about: "Spent in the window. " + costAbout, unit: units.Dollars,
		queries: one(moving.count("cost_usd_total"), "{{agent}}"), runs: ofAgent,
	},
	{
		shape: ranking, title: "Cost by tool", about: "The part of the model's cost that each tool caused. " + costAbout, unit: units.Dollars,
		queries: one(top(total.per("agent, tool").count("tool_cost_usd_total")), "{{agent}}: {{tool}}"), runs: ofAgent,
	},
	{
		shape: stacked, title: "Tool calls", about: "Calls of the runs that closed in the window.", unit: units.Short,
		queries: one(moving.per("tool").count("tool_calls_total"), "{{tool}}"),
	},
	{
		title: "Tool latency", about: "The 95th percentile. Each dot is a run.", unit: units.Seconds, exemplars: true,
		queries: one(moving.per("tool").quantile(0.95, "tool_duration_seconds"), "{{tool}}"),
	},
	{
		title: "Tokens", about: "Reported in the window. Input includes cached.", unit: units.Short,
		queries: one(moving.per("model, type").count("tokens_total"), "{{model}}: {{type}}"),
	},
	{
		title: "Model latency", about: "The 95th percentile. Each dot is a run.", unit: units.Seconds, exemplars: true,
		queries: []query{
			{moving.per("model").quantile(0.95, "model_duration_seconds"), "{{model}}: whole reply"},
			{moving.per("model").quantile(0.95, "model_first_chunk_seconds"), "{{model}}: first chunk"},
		},
	},
	{
		title: "Model errors", about: "The share of attempts that failed.", unit: units.PercentUnit,
		queries: one(moving.per("model").share("model_calls_total", `status="error"`), "{{model}}"),
	},
	{
		title: "Cached input", about: "The share of input tokens that came from the provider's cache.", unit: units.PercentUnit,
		queries: one(moving.count("tokens_total", `type="cached"`)+" / "+moving.count("tokens_total", `type="input"`), "{{agent}}"), runs: ofAgent,
	},
}}

// wirescore's own series have no agent.
var pipeline = scope{window: "$window", by: "item, reason"}

var health = board{name: "health", title: "Pipeline health", about: "Whether the other dashboards can be believed.", panels: []panel{
	{
		shape: figure, title: "Targets that are up", about: "Of the scrape jobs with wirescore in their name.", unit: units.PercentUnit, floor: 1,
		queries: one("avg(up{"+jobs+"})", "up"),
	},
	{
		shape: figure, title: "Time since the last run", about: "Of any agent, since the latest restart.", unit: units.Seconds,
		queries: one("time() - max(wirescore_last_run_timestamp_seconds > 0)", "age"),
	},
	{
		shape: figure, title: "Broken rule files", about: "Instances that cannot load a changed task, rubric or price file.", unit: units.Short, ceiling: 1,
		queries: one("sum(wirescore_broken_rules > bool 0)", "instances"),
	},
	{
		shape: figure, title: "Waiting for the store", about: "Scored runs that are not written yet.", unit: units.Short,
		queries: one("sum(wirescore_unstored_runs)", "runs"),
	},
	{
		title: "Dropped", about: "What was lost in the window, and why.", unit: units.Short,
		queries: []query{
			{pipeline.count("dropped_total"), "Collector: {{item}}, {{reason}}"},
			{pipeline.count("proxy_dropped_total"), "proxy: {{item}}, {{reason}}"},
		},
	},
	{
		title: "Partial runs", about: "Runs with missing steps stay out of scores and rates.", unit: units.PercentUnit, ceiling: partialShare,
		queries: one(moving.partialShare(), "{{agent}}"), runs: []string{label("agent"), "outcome=partial"},
	},
	{
		title: "Proxy traffic", about: "Requests that were relayed, and those that did not get through.", unit: units.RequestsPerSecond,
		queries: []query{
			{"sum(rate(wirescore_proxy_requests_total[$__rate_interval]))", "relayed"},
			{"sum by (reason) (rate(wirescore_proxy_failures_total[$__rate_interval]))", "{{reason}}"},
		},
	},
	{
		title: "Open runs", about: "Collectors that hold more than the proxies are waiting for runs that will not end.", unit: units.Short,
		queries: []query{{"sum(wirescore_proxy_open_runs)", "proxies"}, {"sum(wirescore_open_runs)", "Collectors"}},
	},
	{
		title: "Memory", about: "The largest of each job.", unit: units.BytesIEC,
		queries: []query{
			{"max by (job) (process_resident_memory_bytes{" + jobs + "})", "{{job}}: resident"},
			{"max by (job) (wirescore_open_bytes)", "{{job}}: open runs"},
			{"max by (job) (wirescore_proxy_export_queue_bytes)", "{{job}}: spans to send"},
		},
	},
	{
		title: "CPU", about: "Cores in use by the busiest instance of each job.", unit: units.Short,
		queries: one("max by (job) (rate(process_cpu_seconds_total{"+jobs+"}[$__rate_interval]))", "{{job}}"),
	},
}}
