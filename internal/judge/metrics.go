package judge

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

// metrics are apart from those of the rules, which cover every run and move once.
type metrics struct {
	calls, tokens, usd, questions, runs, skipped *prometheus.CounterVec
	seconds                                      *prometheus.HistogramVec
	score                                        prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer) *metrics {
	const prefix = "wirescore_judge_"
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
	}
	return &metrics{
		calls:     counter("calls_total", "Calls of a judge or an embedder, made or not.", "model", "outcome"),
		tokens:    counter("tokens_total", "Tokens that judging used.", "model"),
		usd:       counter("cost_usd_total", "What judging cost, for models with a price.", "model"),
		questions: counter("questions_total", "Questions that were put to an embedder or the judges.", "topic", "outcome"),
		runs:      counter("runs_total", "Sampled runs, by their outcome after judging.", "outcome"),
		skipped:   counter("skipped_total", "Sampled runs that were not judged.", "reason"),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: prefix + "call_duration_seconds", Help: "Time that a call took, with its retries.", Buckets: prometheus.ExponentialBuckets(0.25, 2, 10),
		}, []string{"model"}),
		score: factory.NewHistogram(prometheus.HistogramOpts{
			Name: prefix + "score_ratio", Help: "Total score of sampled runs after judging.", Buckets: []float64{0.2, 0.4, 0.6, 0.8, 0.9, 1},
		}),
	}
}

func (m *metrics) spend(model string, spent store.Spending, took time.Duration) {
	m.tokens.WithLabelValues(model).Add(float64(spent.Tokens))
	m.usd.WithLabelValues(model).Add(spent.USD)
	m.seconds.WithLabelValues(model).Observe(took.Seconds())
}

func (m *metrics) question(topic scoring.Topic, o *scoring.Opinion) {
	outcome := "decided"
	if o.Disputed() {
		outcome = "disputed"
	} else if o.Answer().Choice == "" {
		outcome = "undecided"
	}
	m.questions.WithLabelValues(string(topic), outcome).Inc()
}

func (m *metrics) run(doc *scoring.Document) {
	m.runs.WithLabelValues(string(doc.Outcome())).Inc()
	if total := doc.Scorecard.Total; total != nil && !doc.Partial {
		m.score.Observe(*total / 100)
	}
}
