package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/wirescore/wirescore/bench/internal/load"
	"github.com/wirescore/wirescore/internal/freeport"
	"github.com/wirescore/wirescore/processor/spans"
)

const (
	openRuns = 10_000
	// The open runs are copies of distinctRuns, each with pipelineToolCalls.
	distinctRuns      = 200
	pipelineToolCalls = 9
	exportSpans       = 500
)

const collectorConfig = `yaml:
receivers: {otlp: {protocols: {http: {endpoint: "%s"}}}}
processors: {%[2]s: %[3]s}
exporters: {nop: }
service:
  telemetry:
    logs: {level: warn}
    metrics: {readers: [{pull: {exporter: {prometheus: {host: %[4]s, port: %[5]s}}}}]}
  pipelines: {traces: {receivers: [otlp], processors: [%[2]s], exporters: [nop]}}`

// stage is a processor, and the series that counts the runs it has finished with.
type stage struct{ name, config, series, label string }

var stages = [...]stage{
	{"tail_sampling", "{decision_wait: 8s, num_traces: 50000, policies: [{name: all, type: always_sample}]}",
		"otelcol_processor_tail_sampling_global_count_traces_sampled", `sampled="true"`},
	{"wirescore", "{}", "otelcol_processor_wirescore_runs", `partial="false"`},
}

// pipeline compares the processor with tail sampling, on spans that `wirescore proxy` wrote.
func (r *rig) pipeline(ctx context.Context) error {
	collector, err := r.tool("otelcol")
	if err != nil {
		r.note("Skipped the Collector with tail sampling: %v", err)
		return nil
	}
	r.table("OTLP receiver, processor and no-op exporter, with 10,000 runs open", "Spans", "Processor", "CPU µs a span", "of tail sampling", "Peak MB")
	for _, flags := range [][]string{nil, {"--content"}} {
		runs, err := r.recordRuns(ctx, flags)
		if err != nil {
			return err
		}
		exports, count, err := interleave(runs, r.scaled(openRuns))
		if err != nil {
			return err
		}
		var samples [len(stages)][]sample
		for range min(r.rounds, slowRounds) {
			for i, s := range stages {
				used, err := r.feed(ctx, collector, s, exports)
				if err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
				samples[i] = append(samples[i], sample{cpu: used.cpu / time.Duration(count), peak: used.peak})
			}
		}
		for i, s := range stages {
			m := medians(samples[i])
			r.row([...]string{"default", "with content"}[len(flags)], s.name, fmt.Sprintf("%.1f", m.cpu.Seconds()*1e6),
				ratio(m.cpu, medians(samples[0]).cpu), megabytes(m.peak))
		}
	}
	return nil
}

// recordRuns returns the spans of each run in the order in which the proxy sent them.
func (r *rig) recordRuns(ctx context.Context, flags []string) ([][]ptrace.Span, error) {
	exported := new(sink)
	in, err := r.startProxy(ctx, exported, flags...)
	if err != nil {
		return nil, err
	}
	defer in.end()
	conversation := func(seed uint64) load.Session { return load.Conversation(seed, pipelineToolCalls, 500) }
	if _, err := r.round(ctx, workload{sessions: distinctRuns, clients: 1, session: conversation}, in); err != nil {
		return nil, err
	}
	runs := map[pcommon.TraceID][]ptrace.Span{}
	err = exported.each(func(traces ptrace.Traces) {
		for _, span := range spans.All(traces) {
			runs[span.TraceID()] = append(runs[span.TraceID()], span)
		}
	})
	return slices.Collect(maps.Values(runs)), err
}

// interleave encodes copies of equally long runs: every first span, then every second, so that all are open at once.
func interleave(runs [][]ptrace.Span, copies int) (exports [][]byte, count int, err error) {
	for total := copies * len(runs[0]); count < total; {
		traces := ptrace.NewTraces()
		batch := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
		for ; count < total && batch.Len() < exportSpans; count++ {
			run, span := count%copies, batch.AppendEmpty()
			runs[run%len(runs)][count/copies].CopyTo(span)
			id := span.TraceID()
			binary.BigEndian.PutUint32(id[:], uint32(run))
			span.SetTraceID(id)
		}
		encoded, err := new(ptrace.ProtoMarshaler).MarshalTraces(traces)
		if err != nil {
			return nil, 0, err
		}
		exports = append(exports, encoded)
	}
	return exports, count, nil
}

// feed returns what a new Collector used from the first export until it had finished with every run.
func (r *rig) feed(ctx context.Context, collector string, s stage, exports [][]byte) (usage, error) {
	ctx, cancel := context.WithTimeout(ctx, roundLimit)
	defer cancel()
	address, metricsAddress := freeport.Address(), freeport.Address()
	host, port, _ := net.SplitHostPort(metricsAddress)
	p, err := launch(r.command(ctx, collector, "--config", fmt.Sprintf(collectorConfig, address, s.name, s.config, host, port)), address)
	if err != nil {
		return usage{}, err
	}
	defer p.kill()
	before, beforeErr := p.usage()
	for _, export := range exports {
		if _, err := fetch(ctx, http.MethodPost, "http://"+address+"/v1/traces", bytes.NewReader(export)); err != nil {
			return usage{}, err
		}
	}
	for finished := 0; finished < r.scaled(openRuns); {
		time.Sleep(time.Second)
		metrics, err := get(ctx, "http://"+metricsAddress+"/metrics")
		if err != nil {
			return usage{}, fmt.Errorf("with %d runs finished: %w", finished, err)
		}
		finished = total(metrics, s.series, s.label)
	}
	after, err := p.usage()
	after.cpu -= before.cpu
	return after, errors.Join(beforeErr, err)
}
