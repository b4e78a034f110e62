package slurm

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dcbn/dcbn/internal/task"
)

// ended lists the states of squeue(1) that a job never leaves. In any other, such as STOPPED, SIGNALING or
// REQUEUE_HOLD, it may yet do its tasks.
var ended = []string{
	"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",
	"TIMEOUT",
}

// jobName ties jobs to their folder, so that no job number need be kept.
func jobName(dir string) string {
	absolute, _ := filepath.Abs(dir)
	if real, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
		absolute = real
	}
	return "dcbn-" + task.Key(absolute)[:12]
}

func mergeName(dir string) string { return jobName(dir) + "-merge" }

// Queued returns the number of the folder's array jobs that have not ended.
func Queued(ctx context.Context, dir string) (int, error) { return client(call).queued(ctx, dir, 0) }

func (c client) queued(ctx context.Context, dir string, patience time.Duration) (int, error) {
	out, err := c.insist(ctx, patience, "squeue", "--me", "--all", "--array", "--noheader", "--states=all",
		"--format=%T", "--name="+jobName(dir))
	count := 0
	for line := range strings.Lines(out) {
		state := strings.TrimSpace(line)
		if state != "" && !strings.HasPrefix(state, "CLUSTER:") && !slices.Contains(ended, state) {
			count++
		}
	}
	return count, err
}

// cancel ends the folder's jobs: the merge first, which the end of the array would start.
func (c client) cancel(dir string) error {
	const patience = 10 * time.Second // the user is waiting
	var errs []error
	for _, name := range []string{mergeName(dir), jobName(dir)} {
		_, err := c.insist(context.Background(), patience, "scancel", "--me", "--name="+name)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
