package export

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const (
	firstRetry   = 250 * time.Millisecond
	slowestRetry = 5 * time.Second
	slowDelivery = 10 * time.Second
)

// deliver sends a batch until the Collector answers. The SDK's exporters give
// up on a refused connection at once, or when their timeout passes.
func deliver(ctx context.Context, exporter sdktrace.SpanExporter, batch []sdktrace.ReadOnlySpan, logger *slog.Logger) error {
	// The exporters resend in silence to a Collector that asks them to, as when Kafka is down.
	defer time.AfterFunc(slowDelivery, func() { logger.Warn("the Collector is slow to accept a batch; spans wait for it") }).Stop()
	for wait := firstRetry; ctx.Err() == nil; wait = min(2*wait, slowestRetry) {
		err := exporter.ExportSpans(ctx, batch)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return err
		case !unreachable(err):
			logger.Error("the Collector refused spans, which are dropped", "spans", len(batch), "error", err)
			return err
		case wait == firstRetry:
			logger.Warn("the Collector cannot be reached; spans wait for it", "error", err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func unreachable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	code := status.Code(err)
	return network || code == codes.Unavailable || code == codes.DeadlineExceeded
}
