// Package health counts what wirescore's Collector components lose and hold,
// for the whole process. The metrics exporter publishes the counts, so turning
// down a Collector's own telemetry cannot silence the alerts on them.
package health

import "sync/atomic"

// Loss names a way in which data is dropped.
type Loss int

// The kinds of loss.
const (
	SpanQueueFull Loss = iota
	SpanRefused
	SpanLate
	SpanOverLimit
	RunEvicted
	RunUnscorable
	VerdictRefused
	StoreQueueFull
	StoreFailed
	lossKinds
)

// Labels say what was dropped, and why.
func (l Loss) Labels() (item, reason string) {
	labels := [lossKinds][2]string{
		SpanQueueFull: {"span", "queue_full"}, SpanRefused: {"span", "refused"}, SpanLate: {"span", "late"},
		SpanOverLimit: {"span", "run_too_long"}, RunEvicted: {"run", "memory"}, RunUnscorable: {"run", "unscorable"},
		VerdictRefused: {"verdict", "refused"}, StoreQueueFull: {"run", "store_queue_full"}, StoreFailed: {"run", "store_failed"},
	}[l]
	return labels[0], labels[1]
}

var losses [lossKinds]atomic.Int64

// Add counts dropped items.
func (l Loss) Add(items int) { losses[l].Add(int64(items)) }

// Count is the number dropped since the process began.
func (l Loss) Count() int64 { return losses[l].Load() }

// Losses yields every kind of loss.
func Losses(yield func(Loss) bool) {
	for l := range lossKinds {
		if !yield(l) {
			return
		}
	}
}

// What the components hold now.
var (
	OpenRuns     atomic.Int64
	OpenBytes    atomic.Int64
	UnstoredRuns atomic.Int64
	// BrokenRules counts the processors whose task, rubric or price files failed to reload.
	BrokenRules atomic.Int64
)
