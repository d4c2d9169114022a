package processor

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/ptrace"
	otelprocessor "go.opentelemetry.io/collector/processor"
	"go.uber.org/zap"

	"github.com/wirescore/wirescore/processor/assemble"
	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/step"
)

type runProcessor struct {
	config    *Config
	hooks     Hooks
	next      consumer.Traces
	logger    *zap.Logger
	telemetry *telemetry
	rules     atomic.Pointer[Rules]
	sinks     []Sink

	mu        sync.Mutex
	assembler *assemble.Assembler

	stop    context.CancelFunc
	workers sync.WaitGroup
}

func newRunProcessor(settings otelprocessor.Settings, config *Config, hooks Hooks, next consumer.Traces) (*runProcessor, error) {
	telemetry, err := newTelemetry(settings)
	return &runProcessor{
		config: config, hooks: hooks, next: next, logger: settings.Logger, telemetry: telemetry,
		assembler: assemble.New(config.Limits, config.Timeouts), stop: func() {},
	}, err
}

func (*runProcessor) Capabilities() consumer.Capabilities {
	return consumer.Capabilities{MutatesData: true}
}

func (p *runProcessor) Start(_ context.Context, host component.Host) error {
	for _, id := range p.config.Sinks {
		sink, ok := host.GetExtensions()[id].(Sink)
		if !ok {
			return fmt.Errorf("sinks: %s is not a running extension that takes runs; list it under service.extensions", id)
		}
		p.sinks = append(p.sinks, sink)
	}
	version := p.config.version()
	rules, err := p.config.Load(p.hooks.Rules)
	if err != nil {
		return err
	}
	p.rules.Store(rules)

	var ctx context.Context
	ctx, p.stop = context.WithCancel(context.Background())
	p.workers.Go(func() { every(ctx, min(time.Second, p.config.shortestTimeout()), p.expire) })
	if p.config.ReloadInterval > 0 && p.config.Files != (Files{}) {
		p.workers.Go(func() { p.reloadOnChange(ctx, version) })
	}
	return nil
}

// Shutdown scores the runs that are still open.
func (p *runProcessor) Shutdown(ctx context.Context) error {
	p.stop()
	p.workers.Wait()
	p.conclude(ctx, p.assemble(func(a *assemble.Assembler) { a.CloseAll(step.ClosedShutdown) }))
	return ctx.Err()
}

func (p *runProcessor) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	var now time.Time
	if ctx.Value(thisProcessKey{}) == nil {
		now = time.Now()
	}
	closed := p.assemble(func(a *assemble.Assembler) { a.Add(traces, now) })
	prepare(traces, p.config.IncludeContent)
	count := traces.SpanCount()
	err := p.next.ConsumeTraces(ctx, traces)
	p.telemetry.passed(ctx, count, err)
	// A run closes once, so a sender that hangs up or retries must not take its verdict away.
	p.conclude(context.WithoutCancel(ctx), closed)
	return err
}

func (p *runProcessor) expire() {
	p.conclude(context.Background(), p.assemble(func(a *assemble.Assembler) { a.Expire(time.Now()) }))
}

// assemble changes the assembler under its lock, and returns the runs that this closed.
func (p *runProcessor) assemble(change func(*assemble.Assembler)) []*assemble.Pending {
	p.mu.Lock()
	defer p.mu.Unlock()
	runsBefore, bytesBefore := p.assembler.Held()
	change(p.assembler)
	runs, bytes := p.assembler.Held()
	p.telemetry.held(int64(runs-runsBefore), int64(bytes-bytesBefore))
	return p.assembler.Closed()
}

func (p *runProcessor) reloadOnChange(ctx context.Context, loaded uint64) {
	var broken int64
	setBroken := func(now int64) {
		health.BrokenRules.Add(now - broken)
		broken = now
	}
	defer setBroken(0)
	every(ctx, p.config.ReloadInterval, func() {
		version := p.config.version()
		if version == loaded {
			return
		}
		loaded = version
		rules, err := p.config.Load(p.hooks.Rules)
		if err != nil {
			setBroken(1)
			p.logger.Error("The changed rules cannot be loaded, so the old ones stay in force", zap.Error(err))
			return
		}
		setBroken(0)
		p.rules.Store(rules)
		p.logger.Info("Reloaded the tasks, rubric and prices")
	})
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}
