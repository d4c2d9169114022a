// Package engine joins the proxy, the Collector and the store in one process.
// Every command that watches live traffic runs on it.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/wirescore/wirescore/collector"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/scoring/task"
	"github.com/wirescore/wirescore/store"
)

// flushTime is how long a shutdown waits for the last runs to be scored and stored.
const flushTime = 10 * time.Second

// Options configure an engine. Only Settings is required.
type Options struct {
	TapOptions
	// Tasks take the place of those that the settings name.
	Tasks *task.Set
	// CollectorConfig is a file of Collector YAML to use in place of the built-in pipeline.
	CollectorConfig string
	// OTLP is an address on which to take other processes' spans.
	OTLP string
	// Registry receives the metrics.
	Registry prometheus.Registerer
	// OnRun is called with each run once it is stored, or with why it will not be. Calls may overlap.
	OnRun   func(*scoring.Document, error)
	Version string
}

// Engine is a running proxy, Collector and store.
type Engine struct {
	*Tap
	Store *store.Store

	collector *collector.Service
	onRun     func(*scoring.Document, error)
	// awaited maps a trace id to the *Run that waits for its scorecard.
	awaited sync.Map
}

// Start returns once the proxy takes traffic.
func Start(ctx context.Context, options Options) (*Engine, error) {
	tap, err := NewTap(options.TapOptions)
	if err != nil {
		return nil, err
	}
	e := &Engine{Tap: tap, onRun: options.OnRun}
	if err := e.start(ctx, &options); err != nil {
		return nil, errors.Join(err, e.Shutdown(0))
	}
	return e, nil
}

func (e *Engine) start(ctx context.Context, o *Options) (err error) {
	if e.Store, err = store.Open(o.Settings.DataDir); err != nil {
		return err
	}
	files := o.Settings.Files()
	if o.Tasks != nil {
		files.Tasks = ""
	}
	e.collector, err = collector.Start(ctx, collector.Options{
		ConfigFile: o.CollectorConfig, OTLP: o.OTLP, Token: o.Token, Files: files,
		Hooks: processor.Hooks{Rules: processor.Rules{Tasks: o.Tasks}, Redact: e.Redactor.Run},
		Store: e.Store, Retention: o.Settings.Retention, OnRun: e.scored,
		Registry: o.Registry, Logger: o.Logger, Version: o.Version,
	})
	if err != nil {
		return err
	}
	if err := e.Start(e.collector.Spans(), true); err != nil || o.Registry == nil {
		return err
	}
	return o.Registry.Register(e.Metrics(nil))
}

func (e *Engine) scored(doc *scoring.Document, storeErr error) {
	if e.onRun != nil {
		e.onRun(doc, storeErr)
	}
	if run, awaited := e.awaited.LoadAndDelete(doc.TraceID); awaited {
		run.(*Run).deliver(doc, storeErr)
	}
}

// Wait returns nil when ctx ends, or the error of a part that stops before that.
func (e *Engine) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-e.Failed():
		return err
	case err := <-e.collector.Failed():
		return err
	}
}

// Shutdown gives requests in flight the drain time to finish, then scores and stores every open run.
func (e *Engine) Shutdown(drain time.Duration) error {
	err := e.Tap.Shutdown(drain)
	if e.collector != nil {
		ctx, cancel := context.WithTimeout(context.Background(), flushTime)
		defer cancel()
		err = errors.Join(err, e.collector.Shutdown(ctx))
	}
	for _, run := range e.awaited.Range {
		run.(*Run).deliver(nil, errNotScored)
	}
	e.awaited.Clear()
	if e.Store != nil {
		err = errors.Join(err, e.Store.Close())
	}
	return err
}
