package runner

import (
	"io"
	"net/http"
	"sync"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner/world"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

// Extension adds to each attempt at a trial, just before the agent starts. Its error ends the evaluation.
type Extension func(Attempt) (Attachment, error)

// Attempt is one try at a trial.
type Attempt struct {
	Run *engine.Run
	step.Labels
	// Log takes notes for the trial's log.
	Log io.Writer
	// Places are the values that wirescore itself makes differ between attempts.
	Places map[string]string
	// Stem is a path without an extension, beside the log, for files that belong to the attempt.
	Stem string

	trial *trial
}

// Attachment is what an extension adds to one attempt. Any part may be nil. A request passes
//
//	agent → guard → faults → mocks → Back → network policy → upstream
//
// Interceptors are asked from the right, so each sees the changes of those to its right.
type Attachment struct {
	// Observer sees every request as it is sent on, and each reply as the agent gets it.
	Observer traffic.Observer
	// Back sees only what no mock or fault answered. What it answers itself needs no allowed host.
	Back traffic.Interceptor
	// Finish is called once the agent and the hooks have ended, and may add to how the run ends.
	Finish func(*step.Ending) error
}

// wiring is what stands in and beside one attempt's traffic.
type wiring struct {
	layers    []traffic.Interceptor
	observers traffic.Observers
}

// registry holds the wiring of the attempts under way, by run id.
type registry struct {
	mu   sync.RWMutex
	runs map[string]wiring
}

func (g *registry) add(run string, w wiring) (remove func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.runs == nil {
		g.runs = map[string]wiring{}
	}
	g.runs[run] = w
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.runs, run)
	}
}

// find gives a request that names no run to the only attempt, if attempts run one at a time.
func (g *registry) find(identity *traffic.Identity, oneAtATime bool) wiring {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if identity.Run == "" && oneAtATime {
		for run := range g.runs {
			identity.Run = run
		}
	}
	return g.runs[identity.Run]
}

// Intercept hands each request to its trial's world, and refuses one that has no trial.
func (r *Runner) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	layers := r.active.find(&seen.Identity, r.options.Parallel == 1).layers
	if layers == nil {
		if seen.Identity.Run == "" {
			r.strays.Add(1)
		}
		return world.Refuse(seen, "this request belongs to no running trial; pass the trial's X-Wirescore-Run header on, or use --parallel 1")
	}
	for _, layer := range layers {
		if layer != nil {
			next = layer.Intercept(req, seen, next)
		}
	}
	return next
}

// Begin shows an exchange to its trial's observers.
func (r *Runner) Begin(seen *traffic.Request) traffic.Exchange {
	return r.active.find(&seen.Identity, false).observers.Begin(seen)
}
