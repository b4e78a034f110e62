package slurm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/progress"
	"github.com/dcbn/dcbn/internal/task"
)

// ErrDetached says that the jobs are in the queue, and were not waited for.
var ErrDetached = errors.New("the jobs were submitted")

const (
	// attempts bounds the arrays submitted for one run.
	attempts = 4
	// The pauses between calls of squeue double from firstPause to longestPause.
	firstPause, longestPause = 15 * time.Second, 2 * time.Minute
	// patience is how long the controller may fail to answer.
	patience = 15 * time.Minute
)

// Executor submits the tasks. A job runs Command with --pack FILE, and is to
// hand that file to Work. The merge after a detached array runs Command with
// --attempt N, and is to call Execute again with that Attempt.
type Executor struct {
	spec.Slurm
	// Dir receives the lists of tasks and the jobs' logs.
	Dir     string
	Command []string
	Detach  bool
	Attempt int

	client client
}

// Execute implements task.Executor. It submits again what an array has lost to a
// time limit, a dead node or scancel, and cancels the array when ctx ends.
func (e Executor) Execute(ctx context.Context, store *task.Store, tasks []task.Task) error {
	if len(tasks) == 0 {
		return nil
	}
	if e.client == nil {
		e.client = call
	}
	_, advance := progress.Start(ctx, len(tasks))
	err := e.execute(ctx, &backlog{store, tasks, advance})
	if ctx.Err() != nil {
		return errors.Join(ctx.Err(), e.client.cancel(e.Dir))
	}
	return err
}

func (e Executor) execute(ctx context.Context, b *backlog) error {
	attempt, pause := e.Attempt, firstPause
	// A controller that has never answered is likelier set up wrongly than busy.
	for limit := 30 * time.Second; ; limit = patience {
		queued, err := e.client.queued(ctx, e.Dir, limit)
		if b.done() {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%w\nany jobs are left in the queue, and the same command goes on from here", err)
		}
		if queued == 0 {
			if attempt >= attempts {
				return b.fail(fmt.Errorf("it was lost in %d Slurm arrays; raise the time or the memory, and see the logs in %s",
					attempts, e.Dir))
			}
			if err := e.submit(ctx, b.missing, attempt); err != nil {
				return err
			}
			attempt++
			pause = firstPause
		}
		if e.Detach {
			return ErrDetached
		}
		if err := b.watch(ctx, pause); err != nil || len(b.missing) == 0 {
			return err
		}
		pause = min(2*pause, longestPause)
	}
}

// backlog is the tasks that have not ended. It reads the folder, which costs the controller nothing.
type backlog struct {
	store   *task.Store
	missing []task.Task
	advance func(units int)
}

func (b *backlog) done() bool {
	before := len(b.missing)
	b.missing = b.store.Missing(b.missing)
	b.advance(before - len(b.missing))
	return len(b.missing) == 0
}

// watch returns after the pause, or sooner if all is done.
func (b *backlog) watch(ctx context.Context, pause time.Duration) error {
	const looks = 20
	for range looks {
		if err := sleep(ctx, pause/looks); err != nil || b.done() {
			return err
		}
	}
	return nil
}

func (b *backlog) fail(cause error) error {
	for _, t := range b.missing {
		if err := b.store.Put(t.Key, nil, cause); err != nil {
			return err
		}
	}
	return nil
}
