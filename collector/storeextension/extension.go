// Package storeextension keeps scored runs in wirescore's SQLite store. It is a
// sink of the wirescore processor.
package storeextension

//go:generate go tool -modfile ../../tools/go.mod mdatagen metadata.yaml

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"
	"go.uber.org/zap"

	"github.com/wirescore/wirescore/collector/storeextension/internal/metadata"
	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/store"
)

// Type is the extension's name in a Collector's configuration.
var Type = metadata.Type

// Config configures the extension.
type Config struct {
	// Directory holds the database. It is needed unless the factory was given a store.
	Directory string `mapstructure:"directory"`
	// QueueMiB caps the runs that wait while the database is slow, locked or full.
	QueueMiB  int       `mapstructure:"queue_mib"`
	Retention Retention `mapstructure:"retention"`
}

// Retention is [store.Retention] as a Collector's configuration spells it.
type Retention struct {
	MaxAgeDays  float64 `mapstructure:"max_age_days"`
	MaxSizeMB   float64 `mapstructure:"max_size_mb"`
	Evaluations bool    `mapstructure:"evaluations"`
}

// Validate implements the Collector's check of a configuration.
func (c *Config) Validate() error {
	if c.QueueMiB <= 0 || c.Retention.MaxAgeDays < 0 {
		return errors.New("queue_mib must be above 0, and retention.max_age_days at least 0")
	}
	return nil
}

// Hooks are what a program that embeds the Collector can give the extension. Each is optional.
type Hooks struct {
	// Store is used where the configuration names no directory. The program closes it.
	Store *store.Store
	// Retention is the default of the configuration's.
	Retention store.Retention
	// OnRun is called once a run is stored, or with the reason why it will not be. Calls may overlap.
	OnRun func(*scoring.Document, error)
}

// NewFactory returns the extension's factory.
func NewFactory() extension.Factory { return NewFactoryWith(Hooks{}) }

// NewFactoryWith returns a factory whose extensions use the hooks.
func NewFactoryWith(hooks Hooks) extension.Factory {
	defaults := func() component.Config { return &Config{QueueMiB: 128, Retention: Retention(hooks.Retention)} }
	create := func(_ context.Context, settings extension.Settings, config component.Config) (extension.Extension, error) {
		return &storeExtension{config: config.(*Config), hooks: hooks, logger: settings.Logger, wake: make(chan struct{}, 1)}, nil
	}
	return extension.NewFactory(Type, defaults, create, metadata.ExtensionStability)
}

type storeExtension struct {
	config *Config
	hooks  Hooks
	logger *zap.Logger
	store  *store.Store

	mu      sync.Mutex
	waiting []*scoring.Document
	bytes   int
	closed  bool
	wake    chan struct{}

	stop      context.CancelFunc
	writer    sync.WaitGroup
	lastPrune time.Time
	lastError error
}

var _ processor.Sink = (*storeExtension)(nil)

func (e *storeExtension) Start(context.Context, component.Host) (err error) {
	switch e.store = e.hooks.Store; {
	case e.config.Directory != "":
		if e.store, err = store.Open(e.config.Directory); err != nil {
			return err
		}
	case e.store == nil:
		return errors.New("directory: say which folder holds the database")
	}
	var ctx context.Context
	ctx, e.stop = context.WithCancel(context.Background())
	e.writer.Go(func() { e.write(ctx) })
	return nil
}

// Shutdown makes one last attempt at the runs that wait.
func (e *storeExtension) Shutdown(ctx context.Context) error {
	e.mu.Lock()
	skip := e.closed || e.stop == nil
	e.closed = true
	e.mu.Unlock()
	if skip {
		return nil
	}
	e.stop()
	e.writer.Wait()
	err := e.drain(ctx)
	if err != nil && ctx.Err() != nil {
		err = cmp.Or(e.lastError, err) // what used up the time says more than that it ran out
	}
	for _, doc := range e.pending() {
		e.settle(doc, err)
	}
	e.prune(ctx)
	if e.store != e.hooks.Store {
		err = errors.Join(err, e.store.Close())
	}
	return err
}
