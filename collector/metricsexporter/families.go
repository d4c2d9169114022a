package metricsexporter

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wirescore/wirescore/processor/verdict"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

var (
	outcomes           = []scoring.Outcome{scoring.OutcomePassed, scoring.OutcomeFailed, scoring.OutcomeUndecided, scoring.OutcomePartial}
	layers             = []scoring.Layer{scoring.LayerTool, scoring.LayerModel}
	episodeOutcomes    = []scoring.EpisodeOutcome{scoring.EpisodeRecovered, scoring.EpisodeReported, scoring.EpisodeIgnored, scoring.EpisodeStuck, scoring.EpisodeUndecided}
	loopKinds          = []scoring.LoopKind{scoring.LoopRepeat, scoring.LoopCycle, scoring.LoopSameError, scoring.LoopRepeatedWrite, scoring.LoopGrowingReasoning, scoring.LoopNoEnd}
	checkpointOutcomes = []scoring.CheckpointOutcome{scoring.CheckpointReached, scoring.CheckpointLate, scoring.CheckpointMissed, scoring.CheckpointUndecided}
	statuses           = []step.Status{step.StatusOK, step.StatusError, step.StatusUnanswered}
	offlineSources     = []step.Source{step.SourceRun, step.SourceEval, step.SourceScore, step.SourceDemo, sourceReplay}

	scoreBuckets = []float64{0, .25, .5, .6, .75, .9, .99, 1}
	callBuckets  = []float64{.01, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300}
	runBuckets   = []float64{1, 5, 15, 30, 60, 120, 300, 900, 3600}
)

// sourceReplay labels live runs that were served from a recording.
const sourceReplay step.Source = "replay"

func counters[V ~string](s *series, name, help, label string, values []V) map[V]prometheus.Counter {
	return each(s, label, values, func() prometheus.Counter { return s.counter(name, help) })
}

type agentMetrics struct {
	runs                     map[scoring.Outcome]prometheus.Counter
	episodes                 map[scoring.Layer]map[scoring.EpisodeOutcome]prometheus.Counter
	loops                    map[scoring.LoopKind]prometheus.Counter
	causes                   map[scoring.Cause]prometheus.Counter
	scores                   map[string]prometheus.Histogram
	violations, wasted, cost prometheus.Counter
	duration                 prometheus.Histogram
}

func newAgentMetrics(s *series) *agentMetrics {
	return &agentMetrics{
		runs: counters(s, "runs_total", "Live runs that were scored.", "outcome", outcomes),
		episodes: each(s, "layer", layers, func() map[scoring.EpisodeOutcome]prometheus.Counter {
			return counters(s, "failure_episodes_total", "Failures of a tool or of the model's API, by how they ended.", "outcome", episodeOutcomes)
		}),
		loops:  counters(s, "loops_total", "Stretches of repetition that brought nothing new.", "kind", loopKinds),
		causes: counters(s, "findings_total", "Errors and warnings on scorecards, by cause.", "cause", scoring.Causes),
		scores: each(s, "dimension", verdict.Dimensions, func() prometheus.Histogram {
			return s.histogram("score_ratio", "Scores of runs, from 0 to 1.", scoreBuckets)
		}),
		violations: s.counter("violations_total", "Forbidden or unconfirmed actions."),
		wasted:     s.counter("wasted_steps_total", "Tool calls that brought the run no further."),
		cost:       s.counter("cost_usd_total", "What model calls cost in US dollars, where the price is known."),
		duration:   s.histogram("run_duration_seconds", "Length of runs.", runBuckets),
	}
}

type taskMetrics struct {
	runs        map[scoring.Outcome]prometheus.Counter
	checkpoints map[scoring.CheckpointOutcome]prometheus.Counter
}

func newTaskMetrics(s *series) *taskMetrics {
	return &taskMetrics{
		runs:        counters(s, "task_runs_total", "Live runs that were matched to a task.", "outcome", outcomes),
		checkpoints: counters(s, "checkpoints_total", "Checkpoints of the tasks that runs were matched to.", "outcome", checkpointOutcomes),
	}
}

// callMetrics are those of a tool or of a model. Each leaves nil what only the other has.
type callMetrics struct {
	calls                map[step.Status]prometheus.Counter
	duration, firstChunk prometheus.Histogram
	tokens               map[string]prometheus.Counter
	cost                 prometheus.Counter
}

func newToolMetrics(s *series) *callMetrics {
	return &callMetrics{
		calls:    counters(s, "tool_calls_total", "Tool calls.", "status", statuses),
		duration: s.histogram("tool_duration_seconds", "Time that tool calls took.", callBuckets),
		cost:     s.counter("tool_cost_usd_total", "The part of the model's cost that a tool caused, in US dollars."),
	}
}

func newModelMetrics(s *series) *callMetrics {
	return &callMetrics{
		calls:      counters(s, "model_calls_total", "Attempts at a model call.", "status", statuses),
		duration:   s.histogram("model_duration_seconds", "Time that model calls took.", callBuckets),
		firstChunk: s.histogram("model_first_chunk_seconds", "Time to the first chunk of a streamed reply.", callBuckets),
		tokens:     counters(s, "tokens_total", "Tokens that providers reported. Input includes cached.", "type", []string{"input", "output", "cached"}),
	}
}

func (m *callMetrics) record(calls *verdict.Calls, exemplar prometheus.Labels) {
	add(m.calls[step.StatusOK], calls.OK, nil)
	add(m.calls[step.StatusError], calls.Errors, exemplar)
	add(m.calls[step.StatusUnanswered], calls.Unanswered, exemplar)
	add(m.tokens["input"], calls.InputTokens, nil)
	add(m.tokens["output"], calls.OutputTokens, nil)
	add(m.tokens["cached"], calls.CachedTokens, nil)
	add(m.cost, calls.USD, nil)
	observeMillis(m.duration, calls.Millis, exemplar)
	observeMillis(m.firstChunk, calls.FirstChunkMillis, exemplar)
}

func (m *agentMetrics) record(run *verdict.Summary, exemplar prometheus.Labels) {
	add(m.runs[run.Outcome], 1, exemplar)
	add(m.cost, run.USD, exemplar)
	if run.Outcome == scoring.OutcomePartial {
		return // what is missing may be the recovery, or the user's consent
	}
	for _, episode := range run.Episodes {
		add(m.episodes[episode.Layer][episode.Outcome], 1, exemplar)
	}
	for _, kind := range run.Loops {
		add(m.loops[kind], 1, exemplar)
	}
	for _, cause := range run.Causes {
		add(m.causes[cause], 1, exemplar)
	}
	for _, score := range run.Scores {
		observe(m.scores[score.Dimension], min(1, score.Value/100), exemplar)
	}
	add(m.violations, run.Violations, exemplar)
	add(m.wasted, run.WastedSteps, exemplar)
	observe(m.duration, run.Seconds, exemplar)
}

func (m *taskMetrics) record(run *verdict.Summary, exemplar prometheus.Labels) {
	add(m.runs[run.Outcome], 1, exemplar)
	if run.Outcome == scoring.OutcomePartial {
		return
	}
	for _, outcome := range run.Checkpoints {
		add(m.checkpoints[outcome], 1, exemplar)
	}
}
