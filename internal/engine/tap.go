package engine

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/wirescore/wirescore/internal/settings"
	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/proxy"
	"github.com/wirescore/wirescore/proxy/ca"
	"github.com/wirescore/wirescore/proxy/guard"
	"github.com/wirescore/wirescore/proxy/redact"
	"github.com/wirescore/wirescore/proxy/stitch"
	"github.com/wirescore/wirescore/proxy/traffic"
	"github.com/wirescore/wirescore/step"
)

const (
	// gatherTime takes redacting and emitting off the path of calls. In a batch they also cost less.
	gatherTime = 20 * time.Millisecond
	// closingRuns are closed at a time in a shutdown. All at once could overflow the queues further on.
	closingRuns = 1024
)

// TapOptions configure the proxy's half of the engine. Only Settings is required.
type TapOptions struct {
	Settings *settings.Settings
	// Address is where the proxy listens. Empty is a free port on loopback.
	Address string
	Token   string
	Source  step.Source
	// SoleRun is the id of the run that gets all traffic that names none.
	SoleRun string
	// Interceptors are asked before the guard. One that is a [traffic.Observer] too is shown the traffic.
	Interceptors []traffic.Interceptor
	// Roots replaces the system's roots for upstream certificates.
	Roots  *x509.CertPool
	Logger *slog.Logger
}

// Tap is the proxy's half of the engine: it relays traffic and turns it into spans.
type Tap struct {
	CA       *ca.Authority
	Redactor *redact.Redactor
	Proxy    *proxy.Proxy
	Tracer   *stitch.Tracer

	options  TapOptions
	key      []byte
	listener net.Listener
	provider *sdktrace.TracerProvider
	failed   chan error
}

// NewTap loads the CA and takes the proxy's address, but relays nothing until Start.
func NewTap(options TapOptions) (tap *Tap, err error) {
	options.Address = cmp.Or(options.Address, "127.0.0.1:0")
	if err := proxy.RequireToken(options.Address, options.Token); err != nil {
		return nil, err
	}
	tap = &Tap{options: options, failed: make(chan error, 1)}
	if tap.CA, err = ca.Open(options.Settings.DataDir); err != nil {
		return nil, err
	}
	if tap.key, err = tap.CA.Secret("fingerprints"); err != nil {
		return nil, err
	}
	redaction := options.Settings.Redact
	redaction.Key = tap.key
	if tap.Redactor, err = redact.New(redaction); err != nil {
		return nil, err
	}
	// The token is in the agent's environment, and the proxy takes it off a request before anything sees it.
	tap.Redactor.LearnProcess(nil, []string{"--api-key", options.Token})
	if tap.listener, err = net.Listen("tcp", options.Address); err != nil {
		return nil, fmt.Errorf("the proxy cannot listen: %w; choose another address with --proxy", err)
	}
	return tap, nil
}

// Start relays traffic, and hands its spans to the processor. Without content,
// they hold fingerprints and flags in place of prompts and results.
func (t *Tap) Start(spans sdktrace.SpanProcessor, content bool) (err error) {
	o := &t.options
	t.provider = stitch.NewProvider(sdktrace.WithSpanProcessor(spans), sdktrace.WithResource(serviceResource()))
	t.Tracer, err = stitch.New(stitch.Options{
		Config: o.Settings.Runs, TracerProvider: t.provider, Redactor: t.Redactor,
		FingerprintKey: t.key, Content: content, Source: o.Source, Gather: gatherTime, Logger: o.Logger,
	})
	if err != nil {
		return err
	}
	t.Proxy, err = proxy.New(proxy.Options{
		Config: o.Settings.Proxy, CA: t.CA, Observer: t.observer(), Interceptors: t.interceptors(),
		Token: o.Token, Identity: traffic.Identity{Run: o.SoleRun}, Roots: o.Roots, Logger: o.Logger,
	})
	if err != nil {
		return err
	}
	go func() {
		if err := t.Proxy.Serve(t.listener); err != nil {
			t.failed <- fmt.Errorf("the proxy stopped: %w", err)
		}
	}()
	return nil
}

func (t *Tap) observer() traffic.Observer {
	all := traffic.Observers{t.Tracer}
	for _, interceptor := range t.options.Interceptors {
		if observer, ok := interceptor.(traffic.Observer); ok {
			all = append(all, observer)
		}
	}
	if len(all) == 1 {
		return t.Tracer
	}
	return all
}

func (t *Tap) interceptors() []traffic.Interceptor {
	if config := t.options.Settings.Guard; config.Enabled {
		return append(slices.Clip(t.options.Interceptors), guard.New(config))
	}
	return t.options.Interceptors
}

// serviceResource lets OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES override the name.
func serviceResource() *resource.Resource {
	// A malformed variable still yields the attributes that could be read.
	merged, _ := resource.Merge(resource.NewSchemaless(attribute.String("service.name", "wirescore")), resource.Environment())
	return merged
}

// Address is where the proxy listens.
func (t *Tap) Address() string { return t.listener.Addr().String() }

// Access is how a client with that identity reaches the proxy.
func (t *Tap) Access(identity traffic.Identity) proxy.Access {
	return proxy.Access{Address: t.Address(), Identity: identity, Token: t.options.Token}
}

// Failed delivers the error if the proxy stops by itself.
func (t *Tap) Failed() <-chan error { return t.failed }

// Shutdown gives requests in flight the drain time to finish, closes every open
// run, and hands the last spans over. It is safe after a failed Start.
func (t *Tap) Shutdown(drain time.Duration) error {
	if t.Proxy != nil {
		ctx, cancel := context.WithTimeout(context.Background(), drain)
		defer cancel()
		// Cutting what outlasts the drain is expected, and each cut step says so.
		_ = t.Proxy.Shutdown(ctx)
	}
	_ = t.listener.Close()
	if t.provider == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTime)
	defer cancel()
	if t.Tracer != nil {
		for t.Tracer.CloseSome(step.ClosedShutdown, closingRuns) && t.provider.ForceFlush(ctx) == nil {
			awaitStore(ctx)
		}
		t.Tracer.Shutdown()
	}
	return t.provider.Shutdown(ctx)
}

// awaitStore waits until the store, if this process has one, is at most two batches behind.
func awaitStore(ctx context.Context) {
	for health.UnstoredRuns.Load() > 2*closingRuns && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
}
