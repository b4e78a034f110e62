package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by 40% plus 16 MB between collections. It is
// mostly columns of numbers, which cost the collector nothing, so a large job can
// keep its peak low, and a small one needs no collection at all. Ballast would do
// the same, but takes address space, which clusters limit.
func paceCollector() {
	const slack, leastHeap = 16 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(40 + int(100*slack/max(live[0].Value.Uint64(), leastHeap)))
	runtime.AddCleanup(new([32]byte), func(again func()) { again() }, paceCollector)
}
