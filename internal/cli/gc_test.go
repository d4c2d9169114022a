package cli

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestGCPaceFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	paceGC()
	percentBecomes := func(holds func(uint64) bool) {
		assert.Eventually(t, func() bool {
			runtime.GC()
			percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			metrics.Read(percent)
			return holds(percent[0].Value.Uint64())
		}, time.Minute, 10*time.Millisecond)
	}
	large := make([]byte, 2*gcHeadroom)
	percentBecomes(func(percent uint64) bool { return percent == 100 })
	runtime.KeepAlive(large)
	percentBecomes(func(percent uint64) bool { return percent > 100 })
}
