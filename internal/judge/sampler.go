package judge

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
)

// queueLength bounds the ids that wait to be judged.
const queueLength = 1024

// Sampler judges a share of live runs, once they are stored and away from the pipeline.
type Sampler struct {
	judge  *Judge
	files  processor.Files
	logger *slog.Logger
	queue  chan string
	rules  atomic.Pointer[processor.Rules]
}

// NewSampler takes the files that the pipeline scores by.
func (j *Judge) NewSampler(files processor.Files, logger *slog.Logger) *Sampler {
	return &Sampler{judge: j, files: files, logger: logger, queue: make(chan string, queueLength)}
}

// Offer takes a run that the pipeline has scored, with the error of storing it. It never waits.
func (s *Sampler) Offer(doc *scoring.Document, storeErr error) {
	if storeErr != nil || !sampled(doc.ID, *s.judge.config.Sample) {
		return
	}
	select {
	case s.queue <- doc.ID:
	default:
		s.judge.metrics.skipped.WithLabelValues("queue_full").Inc()
	}
}

// Start judges until ctx ends or stop is called. Runs that still wait keep the scorecard of the rules.
func (s *Sampler) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	for range s.judge.config.Concurrency {
		workers.Go(func() {
			for {
				select {
				case <-ctx.Done():
					return
				case id := <-s.queue:
					s.take(ctx, id)
				}
			}
		})
	}
	return func() {
		cancel()
		workers.Wait()
	}
}

func (s *Sampler) take(ctx context.Context, id string) {
	doc, err := s.judgeStored(ctx, id)
	switch {
	case ctx.Err() != nil:
	case err == nil:
		s.judge.metrics.run(doc)
	case errors.Is(err, review.ErrNoRules):
		s.judge.metrics.skipped.WithLabelValues("no_rules").Inc()
	default:
		s.judge.metrics.skipped.WithLabelValues("error").Inc()
		s.logger.Warn("a run could not be judged", "run", id, "error", err)
	}
}

// judgeStored reads the files again when a run shows that the pipeline has.
func (s *Sampler) judgeStored(ctx context.Context, id string) (*scoring.Document, error) {
	doc, err := s.judge.db.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if rules := s.rules.Load(); rules != nil {
		if judged, err := s.judge.Stored(ctx, doc, rules); !errors.Is(err, review.ErrNoRules) {
			return judged, err
		}
	}
	rules, err := s.files.Load(processor.Rules{})
	if err != nil {
		return nil, err
	}
	s.rules.Store(rules)
	return s.judge.Stored(ctx, doc, rules)
}
