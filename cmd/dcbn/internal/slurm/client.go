package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// client runs one of Slurm's programs on some input, and returns its output.
type client func(ctx context.Context, input, program string, args ...string) (string, error)

func call(ctx context.Context, input, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var complaint bytes.Buffer
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &complaint
	cmd.Env = environment()
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("running Slurm's %s: %w %s", program, err, strings.TrimSpace(complaint.String()))
	}
	return string(out), nil
}

// environment is the user's, without the defaults that would hide a job from squeue or scancel, make sbatch wait
// for it, or make an array of the merge.
func environment() []string {
	harmful := []string{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ARRAY_INX="}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(harmful, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	if clusters := os.Getenv("SBATCH_CLUSTERS"); clusters != "" {
		env = append(env, "SLURM_CLUSTERS="+clusters) // the others must look where sbatch submits
	}
	return env
}

// insist repeats a request that is safe to repeat, for about as long as patience, since a busy or restarting
// controller does not answer.
func (c client) insist(ctx context.Context, patience time.Duration, program string, args ...string) (string, error) {
	began := time.Now()
	for pause := 2 * time.Second; ; pause = min(2*pause, longestPause) {
		out, err := c(ctx, "", program, args...)
		if err == nil || errors.Is(err, exec.ErrNotFound) || time.Since(began) >= patience {
			return out, err
		}
		if err := sleep(ctx, pause); err != nil {
			return "", err
		}
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
