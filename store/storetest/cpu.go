//go:build unix

package storetest

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// MeasureCPU starts counting the process's CPU time, which unlike the clock is
// steady on a busy machine. The function that it returns reports it for each iteration.
func MeasureCPU(b *testing.B) (report func()) {
	b.Helper()
	used := func() int64 {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	start := used()
	return func() { b.ReportMetric(float64(used()-start)/float64(b.N), "cpu-ns/op") }
}
