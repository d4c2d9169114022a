package engine

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wirescore/wirescore/internal/export"
)

// tapMetrics reads the proxy's own counts at each scrape, so that traffic pays nothing for them.
type tapMetrics struct {
	tap   *Tap
	queue *export.Queue

	requests, connections, openRuns, failures, dropped, queuedBytes *prometheus.Desc
}

// Metrics describes the proxy's health. The queue is nil unless spans leave the process.
func (t *Tap) Metrics(queue *export.Queue) prometheus.Collector {
	describe := func(name, help string, labels ...string) *prometheus.Desc {
		return prometheus.NewDesc("wirescore_proxy_"+name, help, labels, nil)
	}
	return &tapMetrics{
		tap: t, queue: queue,
		requests:    describe("requests_total", "Requests that the proxy relayed."),
		connections: describe("connections", "Client connections that are open."),
		openRuns:    describe("open_runs", "Runs that the proxy has not closed yet."),
		failures:    describe("failures_total", "Connections and requests that did not get through.", "reason"),
		dropped:     describe("dropped_total", "What the proxy relayed but could not record.", "item", "reason"),
		queuedBytes: describe("export_queue_bytes", "Size of the spans that wait for the Collector."),
	}
}

func (m *tapMetrics) Describe(descriptions chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(m, descriptions)
}

func (m *tapMetrics) Collect(metrics chan<- prometheus.Metric) {
	count := func(desc *prometheus.Desc, value int64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(value), labels...)
	}
	gauge := func(desc *prometheus.Desc, value int) {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value))
	}
	relay, runs := m.tap.Proxy.Stats(), m.tap.Tracer.Stats()
	count(m.requests, relay.Requests)
	gauge(m.connections, relay.Connections)
	gauge(m.openRuns, runs.OpenRuns)
	count(m.failures, relay.Rejected.Count, "ca_rejected")
	count(m.failures, relay.UpstreamUntrusted.Count, "upstream_untrusted")
	count(m.failures, relay.UpstreamFailed.Count, "upstream_failed")
	count(m.failures, relay.Denied, "denied")
	count(m.failures, relay.OverLimit, "over_limit")
	count(m.dropped, runs.Truncated+relay.CaptureGaps, "capture", "truncated")
	count(m.dropped, runs.Undecodable, "capture", "undecodable")
	count(m.dropped, runs.Faults+relay.CaptureFaults, "capture", "fault")
	count(m.dropped, runs.Dropped, "capture", "outside_run")
	count(m.dropped, runs.ClosedEarly, "run", "closed_early")
	if m.queue != nil {
		exports := m.queue.Stats()
		count(m.dropped, exports.Dropped, "span", "not_exported")
		gauge(m.queuedBytes, exports.QueuedBytes)
	}
}
