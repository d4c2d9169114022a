package judge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/wirescore/wirescore/internal/review"
	"github.com/wirescore/wirescore/store"
)

// After this many failures in a row an endpoint gets a rest, so that a dead one does not cost every question its timeouts.
const (
	failuresBeforeRest = 3
	rest               = time.Minute
)

var (
	errOverBudget = errors.New("the day's spending cap is reached; raise judge.max_usd_per_day or judge.max_tokens_per_day")
	errResting    = errors.New("not called, after repeated failures")
)

// line is the way to one model. Every call on it is cached, capped, limited in time and counted.
type line struct {
	*Judge
	model, url, key string

	mu        sync.Mutex
	failures  int
	lastError error
	restUntil time.Time
}

func (j *Judge) lineTo(e Endpoint) *line {
	return &line{Judge: j, model: e.Model, url: e.URL, key: e.key()}
}

// cached fills in answer from the cache, or by calling fetch. Failures are not kept.
func (l *line) cached(ctx context.Context, request []string, answer any, fetch func() error) error {
	key := digest(append([]string{l.url, l.model}, request...)...)
	if !l.fresh {
		if found, err := l.db.Cached(ctx, key, answer); found && err == nil {
			l.metrics.calls.WithLabelValues(l.model, "cached").Inc()
			return nil
		}
	}
	if err := fetch(); err != nil {
		return err
	}
	_ = l.db.Cache(ctx, key, answer) // The answer is paid for, and holds without the cache.
	return nil
}

// call books the most that a call can cost before it is made, so that no number of processes can pass the cap together.
func (l *line) call(ctx context.Context, inputBytes int, maxOutput int64, send func(context.Context) (usage, error)) (err error) {
	defer func() { l.metrics.calls.WithLabelValues(l.model, outcomeOf(err)).Inc() }()
	if err := l.resting(); err != nil {
		return err
	}
	most := usage{input: int64(inputBytes/2 + 1), output: maxOutput}
	started, booked, spent := time.Now(), l.priced(most), store.Spending{}
	total, err := l.db.Spend(ctx, started, booked)
	if err != nil {
		return err
	}
	defer func() {
		_, _ = l.db.Spend(context.WithoutCancel(ctx), started, store.Spending{Tokens: spent.Tokens - booked.Tokens, USD: spent.USD - booked.USD})
	}()
	if total.Tokens > *l.config.MaxTokensPerDay || booked.USD > 0 && total.USD > *l.config.MaxUSDPerDay {
		return errOverBudget
	}
	limited, cancel := context.WithTimeout(ctx, l.deadline())
	defer cancel()
	used, err := send(limited)
	// A model may have worked, and charged, without saying how much.
	if used == (usage{}) && (err == nil || errors.Is(err, errMalformed) || timedOut(err)) {
		used = most
	}
	spent = l.priced(usage{max(used.input, 0), max(used.output, 0)})
	l.metrics.spend(l.model, spent, time.Since(started))
	if ctx.Err() == nil {
		l.note(err)
	}
	return err
}

func (l *line) priced(u usage) store.Spending {
	return store.Spending{Tokens: u.input + u.output, USD: l.prices.USD(l.model, u.input, u.output)}
}

func (l *line) resting() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Now().Before(l.restUntil) {
		return fmt.Errorf("%w: %s", errResting, l.describe(l.lastError))
	}
	return nil
}

// note counts the failures of the endpoint, and not those that one question caused.
func (l *line) note(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil || errors.Is(err, errMalformed) || refusedAsInvalid(err) {
		l.failures = 0
	} else if l.failures++; l.failures >= failuresBeforeRest {
		l.lastError, l.restUntil = err, time.Now().Add(rest)
	}
}

// describe words an error for a scorecard. Some servers quote the key that they refuse.
func (l *line) describe(err error) string {
	if timedOut(err) {
		return fmt.Sprintf("no answer within %s; raise judge.timeout", l.config.Timeout)
	}
	text := explain(err)
	if l.key != "" {
		text = strings.ReplaceAll(text, l.key, "[key]")
	}
	return review.Shorten(text, 400)
}

func timedOut(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

func outcomeOf(err error) string {
	switch {
	case err == nil:
		return "answered"
	case errors.Is(err, errOverBudget):
		return "over_budget"
	case errors.Is(err, errResting):
		return "resting"
	case errors.Is(err, errMalformed):
		return "malformed"
	case timedOut(err):
		return "timeout"
	default:
		return "failed"
	}
}
