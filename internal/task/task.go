package task

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/internal/parallel"
)

// Task is a piece of work.
type Task struct {
	Name string `json:"name"`
	// Key stands for all that the result depends on.
	Key string `json:"key"`
	// Run returns a result that encoding/json can store.
	Run func(ctx context.Context) (any, error) `json:"-"`
}

// Key returns the key of some values that encoding/json can write.
func Key(values ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(values); err != nil {
		panic(fmt.Sprintf("task: a key that cannot be written: %v", err))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Executor brings tasks to an end, so that the store holds a result or a
// failure for each.
type Executor interface {
	Execute(ctx context.Context, store *Store, tasks []Task) error
}

// Local runs tasks in this process, one for each core at a time.
type Local struct{}

// Execute implements Executor. A task's failure is recorded and stops nothing.
func (Local) Execute(ctx context.Context, store *Store, tasks []Task) error {
	ctx, advance := progress.Start(ctx, len(tasks))
	return parallel.For(len(tasks), func(k int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		result, err := tasks[k].Run(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		defer advance(1)
		return store.Put(tasks[k].Key, result, err)
	})
}
