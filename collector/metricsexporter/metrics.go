package metricsexporter

import (
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/processor/recent"
	"github.com/wirescore/wirescore/processor/verdict"
	"github.com/wirescore/wirescore/step"
)

const (
	// countedRuns is how many runs are remembered, so that a verdict sent twice counts once.
	countedRuns = 20_000
	// maxRunIDBytes keeps an exemplar within the 128 characters that OpenMetrics allows.
	maxRunIDBytes = 80
)

// metrics is the [prometheus.Collector] of one exporter.
type metrics struct {
	config  *Config
	fixed   series
	offline map[step.Source]prometheus.Counter
	lastRun prometheus.Gauge

	mu            sync.Mutex
	counted       *recent.Set[pcommon.TraceID]
	agents        *groups[*agentMetrics]
	tasks         *groups[*taskMetrics]
	tools, models *groups[*callMetrics]
}

func newMetrics(config *Config) *metrics {
	m := &metrics{
		config:  config,
		fixed:   series{labels: prometheus.Labels{}},
		lastRun: prometheus.NewGauge(prometheus.GaugeOpts{Name: "wirescore_last_run_timestamp_seconds", Help: "When the latest live run was scored, or 0."}),
		agents:  newGroups("agent", config.MaxAgents, newAgentMetrics),
		tasks:   newGroups("task", config.MaxNames, newTaskMetrics),
		tools:   newGroups("tool", config.MaxNames, newToolMetrics),
		models:  newGroups("model", config.MaxNames, newModelMetrics),
	}
	m.counted = recent.NewSet[pcommon.TraceID](countedRuns)
	m.offline = counters(&m.fixed, "offline_runs_total", "Runs that are not production, and count in no other metric.", "source", offlineSources)
	m.fixed.all = append(m.fixed.all, healthMetrics()...)
	return m
}

func healthMetrics() []prometheus.Metric {
	gauge := func(name, help string, read func() int64) prometheus.Metric {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "wirescore_" + name, Help: help}, func() float64 { return float64(read()) })
	}
	all := []prometheus.Metric{
		gauge("open_runs", "Runs that the processor is gathering.", health.OpenRuns.Load),
		gauge("open_bytes", "Estimated size of the open runs.", health.OpenBytes.Load),
		gauge("unstored_runs", "Scored runs that wait to be stored.", health.UnstoredRuns.Load),
		gauge("broken_rules", "Above 0 while changed task, rubric or price files cannot be loaded.", health.BrokenRules.Load),
	}
	for loss := range health.Losses {
		item, reason := loss.Labels()
		all = append(all, prometheus.NewCounterFunc(prometheus.CounterOpts{
			Name: "wirescore_dropped_total", Help: "What wirescore's Collector components dropped.",
			ConstLabels: prometheus.Labels{"item": item, "reason": reason},
		}, func() float64 { return float64(loss.Count()) }))
	}
	return all
}

func (m *metrics) record(run *verdict.Summary, trace pcommon.TraceID) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.counted.Add(trace) {
		return
	}
	if run.Source == step.SourceLive && run.Replay {
		run.Source = sourceReplay
	}
	if run.Source != step.SourceLive {
		add(m.offline[run.Source], 1, nil)
		return
	}
	now := time.Now()
	m.lastRun.Set(float64(now.Unix()))
	exemplar := prometheus.Labels{"run_id": labelValue(run.RunID, maxRunIDBytes), "trace_id": trace.String()}
	metrics, agent := m.agents.get("", run.Agent, now)
	metrics.record(run, exemplar)
	if run.Task != "" {
		task, _ := m.tasks.get(agent, run.Task, now)
		task.record(run, exemplar)
	}
	for i := range run.Tools {
		tool, _ := m.tools.get(agent, run.Tools[i].Name, now)
		tool.record(&run.Tools[i], exemplar)
	}
	for i := range run.Models {
		model, _ := m.models.get(agent, run.Models[i].Name, now)
		model.record(&run.Models[i], exemplar)
	}
}

// register fails for a second exporter, since the registry knows the gauge by name.
func (m *metrics) register(registry prometheus.Registerer) error {
	if err := registry.Register(m.lastRun); err != nil {
		return fmt.Errorf("only one wirescore_metrics exporter can do without a server of its own: %w", err)
	}
	return registry.Register(m)
}

// Describe sends nothing, since series come and go.
func (*metrics) Describe(chan<- *prometheus.Desc) {}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	now := time.Now()
	m.mu.Lock()
	all := m.agents.gather(nil, now, m.config)
	all = m.tasks.gather(all, now, m.config)
	all = m.tools.gather(all, now, m.config)
	all = m.models.gather(all, now, m.config)
	m.mu.Unlock()
	for _, metric := range append(all, m.fixed.all...) {
		out <- metric
	}
}
