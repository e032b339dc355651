package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// leastHeap keeps the collector from running all the time under a tiny limit.
const leastHeap = 64 << 20

// LimitHeap makes a budget's limit Go's own too, unless GOMEMLIMIT is set.
func LimitHeap(limit int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(limit, leastHeap))
	}
}

// roomyHeap is how far the heap may grow between collections, however little of it lives. A statement may be over in a tenth of
// a second, and with Go's defaults a good part of that goes to a row of early collections.
const roomyHeap = 32 << 20

// tuning is held while the collector's percentage changes.
var tuning sync.Mutex

// leastPercent is Go's own, until [LoosenHeap].
var leastPercent = 100

// LoosenHeap is for a process that reads no rows, makes much garbage and keeps little. It counts from the next collection.
func LoosenHeap() {
	tuning.Lock()
	defer tuning.Unlock()
	leastPercent = 500
}

// TuneHeap is for the start of the process. It leaves the collector alone if GOGC is set.
func TuneHeap() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets when the next collection comes, and does so again after that.
func pace(live uint64) {
	const leastLive = 4 << 20 // the least that Go takes the live heap for
	tuning.Lock()
	defer tuning.Unlock()
	debug.SetGCPercent(max(leastPercent, int(100*roomyHeap/max(live, leastLive))))
	runtime.AddCleanup(new(*byte), func(metric string) {
		sample := []metrics.Sample{{Name: metric}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, "/gc/heap/live:bytes")
}
