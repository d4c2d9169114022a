package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// gcHeadroom is the least that is allocated between two collections. By default a
// small heap is collected every few megabytes, and a higher GOGC would swell a large one.
const gcHeadroom = 32 << 20

// paceGC keeps to gcHeadroom, unless the user has set GOGC.
func paceGC() {
	if os.Getenv("GOGC") == "" {
		setGCPercent(struct{}{})
	}
}

// setGCPercent runs again after each collection.
func setGCPercent(struct{}) {
	const smallestHeap = 4 << 20 // as the runtime reckons
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*gcHeadroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), setGCPercent, struct{}{})
}
