package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
	"github.com/wirescore/wirescore/store"
)

// tally counts whole runs and their steps.
type tally struct{ runs, steps int }

func (t *tally) add(doc *scoring.Document) {
	if !doc.Partial && !slices.ContainsFunc(doc.Steps, func(s step.Step) bool { return s.Capture != "" || s.Status == step.StatusUnanswered }) {
		t.runs, t.steps = t.runs+1, t.steps+len(doc.Steps)
	}
}

// finish stops wirescore, so that it does the work that it had put off, and checks that it scored all that was sent.
func (in *instance) finish(ctx context.Context, sent tally) (usage, error) {
	total, err := in.stop()
	if err != nil {
		return total, err
	}
	scored, err := in.runs(ctx)
	if err == nil && scored != sent {
		err = fmt.Errorf("%d runs with %d steps were sent, but %d with %d were scored whole", sent.runs, sent.steps, scored.runs, scored.steps)
	}
	return total, err
}

const wirescoreCA = "ca.pem"

func (r *rig) startServe(ctx context.Context, httpAddress string) (*instance, error) {
	address := freeport.Address()
	cmd := r.wirescore(ctx, "serve", "--proxy", address, "--http", httpAddress)
	in, err := startForward(cmd, address, wirescoreCA)
	if err != nil {
		return nil, err
	}
	in.runs = func(ctx context.Context) (t tally, err error) {
		err = eachStored(ctx, cmd.Dir, t.add)
		return t, err
	}
	// The proxy's port is taken before the rest has started, and /healthz answers after.
	if _, err := get(ctx, "http://"+httpAddress+"/healthz"); err != nil {
		in.end()
		return nil, err
	}
	return in, nil
}

func eachStored(ctx context.Context, dir string, visit func(*scoring.Document)) error {
	db, err := store.Open(dir)
	if err != nil {
		return err
	}
	defer db.Close()
	for doc, err := range db.Documents(ctx, store.Filter{}) {
		if err != nil {
			return err
		}
		visit(doc)
	}
	return nil
}

func (r *rig) startProxy(ctx context.Context, spans *sink, flags ...string) (*instance, error) {
	address, collector := freeport.Address(), httptest.NewServer(spans)
	cmd := r.wirescore(ctx, append([]string{"proxy", "--proxy", address}, flags...)...)
	cmd.Env = append(cmd.Env, "OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL)
	in, err := startForward(cmd, address, wirescoreCA)
	if err != nil {
		collector.Close()
		return nil, err
	}
	in.runs, in.close = spans.score, collector.Close
	return in, nil
}

// sink stands where the Collector would. It only keeps what it gets, so as to take no time from the round.
type sink struct {
	mu      sync.Mutex
	exports [][]byte
}

func (s *sink) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a cut body fails to decode
	s.mu.Lock()
	defer s.mu.Unlock()
	s.exports = append(s.exports, body)
}

func (s *sink) each(visit func(ptrace.Traces)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, body := range s.exports {
		traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(body)
		if err != nil {
			return err
		}
		visit(traces)
	}
	return nil
}

func (s *sink) score(ctx context.Context) (tally, error) {
	var t tally
	offline := processor.NewOffline(processor.Hooks{}, t.add)
	err := errors.Join(s.each(offline.Add), offline.Shutdown(ctx))
	return t, err
}
