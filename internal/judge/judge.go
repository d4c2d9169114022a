// Package judge asks an embedder and model judges what the rules could not decide.
// It works on a run that the rules have scored, and gives it a second scorecard.
package judge

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/expect"
	"github.com/wirescore/wirescore/store"
)

// Options configure a judge. Config, which must be resolved, and Store are required.
type Options struct {
	Config Config
	// Store holds the cache, the day's spending and the review queue.
	Store *store.Store
	// Prices may be nil, for the built-in ones.
	Prices *scoring.Prices
	// Proxy chooses a company proxy. With nil there is none, whatever the environment says.
	Proxy    func(*http.Request) (*url.URL, error)
	Registry prometheus.Registerer
	// Fresh asks again what the cache holds.
	Fresh bool
}

// Judge is an embedder, a panel of judges, or both. It is safe for concurrent use.
type Judge struct {
	config  Config
	db      *store.Store
	prices  *scoring.Prices
	client  *http.Client
	metrics *metrics
	fresh   bool

	embedder *embedder
	panel    []*seat
}

// New reads the keys that the configuration names. It calls nothing yet.
func New(o Options) *Judge {
	j := &Judge{config: o.Config, db: o.Store, prices: o.Prices, metrics: newMetrics(o.Registry), fresh: o.Fresh}
	j.client = &http.Client{
		Timeout:   o.Config.Timeout,
		Transport: &http.Transport{Proxy: o.Proxy, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 2 * o.Config.Concurrency, IdleConnTimeout: time.Minute},
		// A redirect would carry the run, and perhaps the key, to a host that nobody configured.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	if e := o.Config.Embedder.Endpoint; e.URL != "" {
		j.embedder = &embedder{line: j.lineTo(e), embed: j.openAIEmbed(e)}
	}
	for _, m := range o.Config.Judges {
		j.seat(m)
	}
	return j
}

// Concurrency is how many runs or cases to judge at once.
func (j *Judge) Concurrency() int { return j.config.Concurrency }

// deadline bounds a call with its retries, however long a server says to wait between them.
func (j *Judge) deadline() time.Duration {
	const pause = 10 * time.Second
	return time.Duration(*j.config.Retries+1) * (j.config.Timeout + pause)
}

// Score returns a run with its second scorecard, and stores nothing about it.
// Rules must be those that gave the first. If ctx ends, the run comes back as it was.
func (j *Judge) Score(ctx context.Context, doc *scoring.Document, rules review.Rules) *scoring.Document {
	judged, _ := j.hear(ctx, doc, rules, doc.Scorecard.Opinions)
	return judged
}

// Stored judges a stored run, saves its second scorecard, and queues its
// disputes and a sample of its verdicts for review. It always returns a document.
func (j *Judge) Stored(ctx context.Context, doc *scoring.Document, atHand *processor.Rules) (*scoring.Document, error) {
	rules, err := review.RulesOf(ctx, j.db, atHand, doc)
	if err != nil {
		return doc, unlessEnded(ctx, err)
	}
	earlier, err := review.Opinions(ctx, j.db, doc)
	if err != nil {
		return doc, unlessEnded(ctx, err)
	}
	judged, queue := j.hear(ctx, doc, rules, earlier)
	if judged == doc {
		return doc, nil
	}
	return review.Submit(context.WithoutCancel(ctx), j.db, judged, rules, queue)
}

func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// hear returns doc itself if there is nothing to add to it.
func (j *Judge) hear(ctx context.Context, doc *scoring.Document, rules review.Rules, earlier []scoring.Opinion) (*scoring.Document, []store.Review) {
	if doc.Spoiled != "" {
		return doc, nil
	}
	var queue []store.Review
	judged := rules.Score(doc.Run, earlier, func(q scoring.Question, o *scoring.Opinion) {
		if ctx.Err() != nil || o.Ruling != nil && o.Ruling.Choice != "" {
			return
		}
		now := scoring.Opinion{Verdicts: j.verdicts(ctx, q)}
		if len(now.Verdicts) == 0 {
			return
		}
		j.metrics.question(q.Topic, &now)
		// A failed call does not undo an earlier verdict.
		if now.Failure() == "" || len(o.Verdicts) == 0 || o.Failure() != "" {
			o.Verdicts = now.Verdicts
		}
		if o.Disputed() {
			queue = append(queue, review.Item(q, o, store.ReviewDisagreement))
		} else if o.Answer().Choice != "" && sampled(doc.ID+o.ID, *j.config.ReviewSample) {
			queue = append(queue, review.Item(q, o, store.ReviewSample))
		}
	})
	if ctx.Err() != nil || len(judged.Scorecard.Opinions) == 0 {
		return doc, nil
	}
	return judged, queue
}

// verdicts come from the embedder if it is certain or alone, else from the judges.
func (j *Judge) verdicts(ctx context.Context, q scoring.Question) []scoring.Verdict {
	if j.embedder != nil && (q.Topic == expect.TopicSays || q.Topic == expect.TopicCheckpoint) {
		if v, certain := j.embedder.verdict(ctx, q); certain || len(j.panel) == 0 {
			return []scoring.Verdict{v}
		}
	}
	if len(j.panel) == 0 {
		return nil
	}
	var examples []review.Example
	if q.Topic == scoring.TopicCause {
		examples, _ = review.Examples(ctx, j.db, q.Run.ID) // The question stands without them.
	}
	return j.poll(ctx, q.Run, review.BriefOf(q), examples)
}

// sampled picks the same keys every time.
func sampled(key string, share float64) bool {
	return float64(xxhash.Sum64String(key)>>11)/(1<<53) < share
}
