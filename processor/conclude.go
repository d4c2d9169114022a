package processor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/wirescore/wirescore/processor/assemble"
	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/processor/spans"
	"github.com/wirescore/wirescore/processor/verdict"
	"github.com/wirescore/wirescore/scoring"
	"github.com/wirescore/wirescore/step"
)

// verdictBatch keeps a burst of verdicts, as at shutdown, within an exporter's limits.
const verdictBatch = 64

// conclude scores closed runs, and sends their documents to the sinks and their verdicts down the pipeline.
func (p *runProcessor) conclude(ctx context.Context, closed []*assemble.Pending) {
	for batch := range slices.Chunk(closed, verdictBatch) {
		if ctx.Err() != nil {
			health.RunUnscorable.Add(len(batch))
			continue
		}
		verdicts := ptrace.NewTraces()
		for _, pending := range batch {
			p.concludeRun(ctx, pending, verdicts)
		}
		clear(batch)
		count := verdicts.ResourceSpans().Len()
		if err := p.next.ConsumeTraces(ctx, verdicts); err != nil {
			health.VerdictRefused.Add(count)
			p.logger.Warn("The pipeline refused verdict spans", zap.Error(err))
		}
	}
}

func (p *runProcessor) concludeRun(ctx context.Context, pending *assemble.Pending, verdicts ptrace.Traces) {
	began := time.Now()
	doc, err := p.hooks.score(pending, p.rules.Load(), step.SourceLive)
	if err != nil {
		health.RunUnscorable.Add(1)
		p.logger.Error("A run could not be scored", zap.Error(err))
	}
	if doc == nil {
		return
	}
	p.telemetry.scored(ctx, doc, time.Since(began))
	resource := verdicts.ResourceSpans().AppendEmpty()
	pending.MoveResourceTo(resource.Resource())
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName(spans.Scope)
	verdict.Write(scope.Spans().AppendEmpty(), doc, pending.Root, p.config.IncludeContent)

	if pending.Foreign() && p.hooks.Redact == nil && len(p.sinks) > 0 {
		doc = withoutContent(doc)
	}
	var errs []error
	for _, sink := range p.sinks {
		errs = append(errs, sink.ConsumeRun(ctx, doc))
	}
	if err := errors.Join(errs...); err != nil {
		p.logger.Error("A sink refused a run", zap.String("run", doc.ID), zap.Error(err))
	}
}

// score returns nil for a foreign trace that called no model or tool.
func (h *Hooks) score(pending *assemble.Pending, rules *Rules, source step.Source) (doc *scoring.Document, err error) {
	// One odd run must not take down a Collector that others depend on.
	defer func() {
		if cause := recover(); cause != nil {
			doc, err = nil, fmt.Errorf("scoring the run with root span %s failed; please report this: %v", pending.Root, cause)
		}
	}()
	run := pending.Run()
	if run.Source == "" || source == step.SourceScore {
		run.Source = source
	}
	if pending.Foreign() {
		if len(run.Steps) == 0 {
			return nil, nil
		}
		if h.Redact != nil {
			h.Redact(&run)
		}
	}
	if h.Score != nil {
		return h.Score(run), nil
	}
	return rules.Score(run), nil
}
