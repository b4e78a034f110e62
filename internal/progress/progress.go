package progress

import (
	"context"
	"sync/atomic"
)

type key struct{}

// With returns a context whose work calls listen as it goes, perhaps concurrently.
func With(ctx context.Context, listen func(done, total int)) context.Context {
	return context.WithValue(ctx, key{}, listen)
}

// Start begins work of so many units. It returns the function that counts units as
// done, and a context for the parts of the work, whose own progress is not heard.
func Start(ctx context.Context, total int) (parts context.Context, advance func(units int)) {
	listen, _ := ctx.Value(key{}).(func(done, total int))
	if listen == nil {
		return ctx, func(int) {}
	}
	var done atomic.Int64
	return With(ctx, nil), func(units int) { listen(int(done.Add(int64(units))), total) }
}
