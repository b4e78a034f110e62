// Package parallel runs the iterations of a loop on all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls f(0) to f(n−1) on up to GOMAXPROCS goroutines. After a failure it
// starts no more calls, and returns the error of the lowest index, so that the
// outcome does not depend on scheduling.
func For(n int, f func(i int) error) error {
	var (
		next   atomic.Int64
		mu     sync.Mutex
		failed = n
		first  error
		wg     sync.WaitGroup
	)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := f(i); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failed {
					failed, first = i, err
				}
				mu.Unlock()
			}
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
	return first
}

// Each is For with a body that cannot fail.
func Each(n int, f func(i int)) {
	_ = For(n, func(i int) error { f(i); return nil })
}

// ForBlocks is For over 0 to n−1 in blocks of size, of which the last may be shorter.
func ForBlocks(n, size int, f func(start, end int) error) error {
	return For((n+size-1)/size, func(b int) error { return f(b*size, min((b+1)*size, n)) })
}

// EachBlock is ForBlocks with a body that cannot fail.
func EachBlock(n, size int, f func(start, end int)) {
	_ = ForBlocks(n, size, func(start, end int) error { f(start, end); return nil })
}
