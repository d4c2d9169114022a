package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

var errNotScored = errors.New("the run was not scored before the shutdown")

// Run is a run that ends when its owner says so, and not when its traffic stops.
type Run struct {
	// ID is what the run's traffic carries as traffic.Identity.Run.
	ID string
	// TraceID is the id under which the run is stored.
	TraceID string

	engine *Engine
	done   chan struct{}
	doc    *scoring.Document
	err    error
}

// NewRunID returns an id that no other process could guess.
func NewRunID() string { return rand.Text() }

// OpenRun starts a run. On an engine with a sole run, it is that one.
func (e *Engine) OpenRun(labels step.Labels) *Run {
	r := &Run{ID: cmp.Or(e.options.SoleRun, NewRunID()), engine: e, done: make(chan struct{})}
	r.TraceID = e.Tracer.Open(r.ID, labels)
	e.awaited.Store(r.TraceID, r)
	return r
}

// Access is how the run's agent reaches the proxy.
func (r *Run) Access() proxy.Access {
	return r.engine.Access(traffic.Identity{Run: r.ID})
}

// Places are the values in the run's environment that another run would not share.
func (r *Run) Places() map[string]string {
	return map[string]string{"proxy": r.engine.Address(), "run": r.ID}
}

// Environment returns the NAME=value pairs to append to the agent's environment.
func (r *Run) Environment() ([]string, error) {
	return proxy.Environment(r.engine.CA, r.Access())
}

// End closes the run, without waiting for its scorecard.
func (r *Run) End(ending step.Ending) {
	r.engine.Tracer.Close(r.ID, ending)
}

// Scored waits for the scorecard of a run that has ended. A run that was scored
// but could not be stored gives both its document and an error.
func (r *Run) Scored(ctx context.Context) (*scoring.Document, error) {
	select {
	case <-r.done:
		return r.doc, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close is End, then Scored.
func (r *Run) Close(ctx context.Context, ending step.Ending) (*scoring.Document, error) {
	r.End(ending)
	return r.Scored(ctx)
}

func (r *Run) deliver(doc *scoring.Document, err error) {
	r.doc, r.err = doc, err
	close(r.done)
}
