// Package memoryreceiver hands spans from an OpenTelemetry SDK to a Collector
// pipeline in the same process, with no encoding and no socket.
package memoryreceiver

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/receiverhelper"
	"go.uber.org/zap"

	"github.com/wirescore/wirescore/processor"
	"github.com/wirescore/wirescore/processor/health"
	"github.com/wirescore/wirescore/processor/spans"
)

// Type is the receiver's name in a Collector's configuration.
var Type = component.MustNewType("wirescore_memory")

const (
	// gatherTime lets spans collect, since a batch costs little more than one span.
	gatherTime = 20 * time.Millisecond
	batchSpans = 512
)

// Config configures the receiver.
type Config struct {
	// MaxMiB caps the spans that wait for the pipeline.
	MaxMiB int `mapstructure:"max_mib"`
	// AllowRaw lets the distribution use the receiver in a pipeline that has no processor to remove content.
	AllowRaw bool `mapstructure:"allow_raw"`
}

// Validate implements the Collector's check of a configuration.
func (c *Config) Validate() error {
	if c.MaxMiB <= 0 {
		return errors.New("max_mib must be above 0")
	}
	return nil
}

// NewFactory returns the factory of the one receiver that reads queue.
func NewFactory(queue *Queue) receiver.Factory {
	create := func(_ context.Context, settings receiver.Settings, config component.Config, next consumer.Traces) (receiver.Traces, error) {
		report, err := receiverhelper.NewObsReport(receiverhelper.ObsReportSettings{ReceiverID: settings.ID, Transport: "memory", ReceiverCreateSettings: settings})
		return &memoryReceiver{queue: queue, config: config.(*Config), next: next, logger: settings.Logger, report: report, stop: make(chan struct{})}, err
	}
	return receiver.NewFactory(Type, func() component.Config { return &Config{MaxMiB: 128} }, receiver.WithTraces(create, component.StabilityLevelBeta))
}

type memoryReceiver struct {
	queue  *Queue
	config *Config
	next   consumer.Traces
	logger *zap.Logger
	report *receiverhelper.ObsReport

	started  bool
	stop     chan struct{}
	stopOnce sync.Once
}

func (r *memoryReceiver) Start(context.Context, component.Host) error {
	if r.queue.claimed.Swap(true) {
		return errors.New("only one wirescore_memory receiver can read the proxy's spans; name the same one in each pipeline")
	}
	r.started = true
	r.queue.setRunning(true, r.config.MaxMiB<<20)
	go r.run()
	return nil
}

func (r *memoryReceiver) Shutdown(ctx context.Context) error {
	if !r.started {
		return nil
	}
	r.queue.setRunning(false, 0)
	r.stopOnce.Do(func() { close(r.stop) })
	select {
	case <-r.queue.stopped:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *memoryReceiver) run() {
	defer close(r.queue.stopped)
	var gathered <-chan time.Time
	for {
		select {
		case <-r.queue.filled:
			gathered = time.After(gatherTime)
		case <-gathered:
			r.deliver()
		case done := <-r.queue.flushes:
			r.deliver()
			close(done)
		case <-r.stop:
			r.deliver()
			return
		}
	}
}

func (r *memoryReceiver) deliver() {
	for batch := range slices.Chunk(r.queue.take(), batchSpans) {
		ctx := r.report.StartTracesOp(processor.FromThisProcess(context.Background()))
		err := r.next.ConsumeTraces(ctx, spans.FromSDK(batch))
		r.report.EndTracesOp(ctx, "memory", len(batch), err)
		if err != nil {
			health.SpanRefused.Add(len(batch))
			r.logger.Warn("The pipeline refused the proxy's spans", zap.Error(err))
		}
		clear(batch)
	}
}
