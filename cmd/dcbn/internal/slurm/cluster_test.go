package slurm

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/dcbn/dcbn/internal/check"
)

// TestSlurmShowsEveryJob keeps an array from ending in each way that one node can show, under an environment that
// filters it out of squeue and scancel.
func TestSlurmShowsEveryJob(t *testing.T) {
	if os.Getenv("DCBN_TEST_SLURM") == "" {
		t.Skip("run it inside .ci/slurm")
	}
	e, store, tasks := newExecutor(t)
	e.Command = []string{"sh", "-c", "sleep 300"}
	plain := os.Environ()
	slurm := func(program string, args ...string) []string {
		cmd := exec.Command(program, args...)
		cmd.Env = plain
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", program, args, err, out)
		}
		return strings.Fields(string(out))
	}
	await := func(state string, count int) []string {
		t.Helper()
		for range 600 {
			jobs := slurm("squeue", "--noheader", "--array", "--format=%i", "--name="+jobName(e.Dir), "--states="+state)
			if len(jobs) == count {
				return jobs
			}
			time.Sleep(100 * time.Millisecond)
		}
		t.Fatalf("waited in vain for %d jobs in state %s: %v", count, state, slurm("squeue", "--states=all"))
		return nil
	}
	for name, value := range map[string]string{
		"SQUEUE_PARTITION": "other", "SQUEUE_ACCOUNT": "none", "SQUEUE_STATES": "FAILED", "SQUEUE_FORMAT2": "JobID",
		"SCANCEL_PARTITION": "other", "SCANCEL_STATE": "SUSPENDED", "SBATCH_WAIT": "1",
	} {
		t.Setenv(name, value)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	result := make(chan error, 1)
	go func() { result <- e.Execute(ctx, store, tasks) }()

	// max_array_tasks is 4, and the node has two cores.
	running, pending := await("RUNNING", 2), await("PENDING", 2)
	slurm("scontrol", "hold", strings.Join(pending, ","))
	slurm("scancel", "--full", "--signal=STOP", running[0])
	await("STOPPED", 1)
	slurm("scontrol", "update", "JobId="+running[1], "Requeue=1")
	slurm("scontrol", "requeuehold", "State=SpecialExit", running[1])
	await("SPECIAL_EXIT", 1)
	if queued := check.Must(Queued(ctx, e.Dir)); queued != 4 {
		t.Errorf("%d jobs are seen, of 4", queued)
	}

	interrupt()
	check.Error(t, <-result, "canceled")
	await("PENDING,RUNNING,STOPPED,SPECIAL_EXIT,COMPLETING", 0)
	if queued := check.Must(Queued(t.Context(), e.Dir)); queued != 0 {
		t.Errorf("%d cancelled jobs are seen", queued)
	}
}
