package metricsexporter

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	// overflow stands for the names that are past a cap.
	overflow      = "other"
	maxLabelBytes = 128
	// scrapeWait is how long new series wait to be scraped at zero. It outlasts Prometheus's default interval.
	scrapeWait = 75 * time.Second
)

// series is a set of metrics that share labels and are born together.
type series struct {
	labels prometheus.Labels
	all    []prometheus.Metric
}

func (s *series) counter(name, help string) prometheus.Counter {
	counter := prometheus.NewCounter(prometheus.CounterOpts{Name: "wirescore_" + name, Help: help, ConstLabels: s.labels})
	s.all = append(s.all, counter)
	return counter
}

func (s *series) histogram(name, help string, buckets []float64) prometheus.Histogram {
	histogram := prometheus.NewHistogram(prometheus.HistogramOpts{Name: "wirescore_" + name, Help: help, ConstLabels: s.labels, Buckets: buckets})
	s.all = append(s.all, histogram)
	return histogram
}

// each makes a metric for every value of a label. Since no other value gets one, a client cannot add series.
func each[V ~string, M any](s *series, label string, values []V, build func() M) map[V]M {
	metrics := make(map[V]M, len(values))
	for _, value := range values {
		s.labels[label] = string(value)
		metrics[value] = build()
	}
	delete(s.labels, label)
	return metrics
}

// group is the series of one agent, or of one of its tools, models or tasks.
type group[T any] struct {
	metrics T
	live    []prometheus.Metric
	// zero is shown in place of live at first: increase() misses the event that a series is born with.
	zero       []prometheus.Metric
	born, used time.Time
	scraped    bool
}

type groupKey struct{ agent, name string }

// groups is a bounded set of groups of one kind.
type groups[T any] struct {
	label string
	limit int
	build func(*series) T
	byKey map[groupKey]*group[T]
}

func newGroups[T any](label string, limit int, build func(*series) T) *groups[T] {
	return &groups[T]{label: label, limit: limit, build: build, byKey: map[groupKey]*group[T]{}}
}

// get returns the metrics for a name, and the name as it is labelled.
func (gs *groups[T]) get(agent, name string, now time.Time) (T, string) {
	key := groupKey{agent, labelValue(name, maxLabelBytes)}
	if gs.byKey[key] == nil && len(gs.byKey) >= gs.limit {
		key.name = overflow
	}
	g := gs.byKey[key]
	if g == nil {
		key.name = strings.Clone(key.name)
		labels := prometheus.Labels{"agent": agent}
		labels[gs.label] = key.name
		live, zero := series{labels: labels}, series{labels: labels}
		g = &group[T]{metrics: gs.build(&live), born: now}
		gs.build(&zero)
		g.live, g.zero = live.all, zero.all
		gs.byKey[key] = g
	}
	g.used = now
	return g.metrics, key.name
}

// gather appends what a scrape at now sees.
func (gs *groups[T]) gather(to []prometheus.Metric, now time.Time, config *Config) []prometheus.Metric {
	for key, g := range gs.byKey {
		if now.Sub(g.used) > config.Expiry {
			delete(gs.byKey, key)
			continue
		}
		if age := now.Sub(g.born); config.ZeroHold == 0 || age >= config.ZeroHold && (g.scraped || age >= scrapeWait) {
			g.zero = nil
		}
		g.scraped = true
		if g.zero != nil {
			to = append(to, g.zero...)
		} else {
			to = append(to, g.live...)
		}
	}
	return to
}

func labelValue(name string, maxBytes int) string {
	if name == "" {
		return "unknown"
	}
	if name = name[:min(len(name), maxBytes)]; utf8.ValidString(name) {
		return name
	}
	return labelValue(strings.ToValidUTF8(name, ""), maxBytes)
}

// add ignores a missing counter and an impossible amount: a verdict span may come from anyone.
func add[N int | int64 | float64](counter prometheus.Counter, amount N, exemplar prometheus.Labels) {
	if value := float64(amount); counter != nil && value > 0 && !math.IsInf(value, 0) {
		counter.(prometheus.ExemplarAdder).AddWithExemplar(value, exemplar)
	}
}

func observe(histogram prometheus.Histogram, value float64, exemplar prometheus.Labels) {
	if histogram != nil && value >= 0 && !math.IsInf(value, 0) {
		histogram.(prometheus.ExemplarObserver).ObserveWithExemplar(value, exemplar)
	}
}

// observeMillis gives the exemplar to the slowest call.
func observeMillis(histogram prometheus.Histogram, millis []int64, exemplar prometheus.Labels) {
	slowest := 0
	for i, value := range millis {
		if value > millis[slowest] {
			slowest = i
		}
	}
	for i, value := range millis {
		if i == slowest {
			observe(histogram, float64(value)/1000, exemplar)
		} else {
			observe(histogram, float64(value)/1000, nil)
		}
	}
}
