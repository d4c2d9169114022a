package runner

import (
	"net/http"
	"sync"

	"github.com/wirescore/wirescore/internal/engine"
	"github.com/wirescore/wirescore/internal/runner/world"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/step"
)

// Extension adds to each attempt at a trial, just before the agent starts. Its error ends the evaluation.
type Extension func(Attempt) (Attachment, error)

// Attempt is one try at a trial.
type Attempt struct {
	Run *engine.Run
	step.Labels
	Definition *task.Task
	// Stem is a path without an extension, beside the log, for files that belong to the attempt.
	Stem string
}

// Attachment is what an extension adds to one attempt. Any part may be nil. A request passes
//
//	agent → Front → faults → mocks → Back → network policy → upstream
//
// Interceptors are asked from the right, so each sees the changes of those to its right.
type Attachment struct {
	// Front sees every request, and each reply as the agent gets it.
	Front traffic.Interceptor
	// Back sees only what no mock or fault answered. What it answers itself needs no allowed host.
	Back traffic.Interceptor
	// Finish is called once the agent has ended, and may add to how the run ends.
	Finish func(*step.Ending) error
}

// registry holds the interceptors of the attempts under way, by run id.
type registry struct {
	mu     sync.RWMutex
	layers map[string][]traffic.Interceptor
}

func (g *registry) add(run string, layers []traffic.Interceptor) (remove func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.layers == nil {
		g.layers = map[string][]traffic.Interceptor{}
	}
	g.layers[run] = layers
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.layers, run)
	}
}

// find gives a request that names no run to the only attempt, if attempts run one at a time.
func (g *registry) find(identity *traffic.Identity, oneAtATime bool) []traffic.Interceptor {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if identity.Run == "" && oneAtATime {
		for run := range g.layers {
			identity.Run = run
		}
	}
	return g.layers[identity.Run]
}

// Intercept hands each request to its trial's world, and refuses one that has no trial.
func (r *Runner) Intercept(req *http.Request, seen *traffic.Request, next http.RoundTripper) http.RoundTripper {
	layers := r.active.find(&seen.Identity, r.options.Parallel == 1)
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
