package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/task"
)

// cluster stands in for Slurm, on the clock of a synctest bubble. An array takes an hour.
type cluster struct {
	Executor
	store *task.Store
	tasks []task.Task

	config string
	// state is what squeue prints of a job, and fate what it prints after the hour.
	state, fate string
	// room is MaxSubmitJobs.
	room int
	// silent says whether the controller fails its nth request.
	silent func(n int) bool

	mu       sync.Mutex
	jobs     int
	sizes    []int
	merges   []string
	requests []string
}

func newExecutor(t *testing.T) (Executor, *task.Store, []task.Task) {
	tasks := make([]task.Task, 30)
	for k := range tasks {
		tasks[k] = task.Task{Key: task.Key(k), Run: func(context.Context) (any, error) { return k, nil }}
	}
	return Executor{Dir: filepath.Join(t.TempDir(), "slurm")}, check.Must(task.Open(t.TempDir())), tasks
}

func simulate(t *testing.T, test func(*testing.T, *cluster)) {
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{state: "RUNNING", fate: "COMPLETED", room: 1000, silent: func(int) bool { return false }}
		c.Executor, c.store, c.tasks = newExecutor(t)
		c.client = c.answer
		test(t, c)
	})
}

func (c *cluster) run(ctx context.Context) error { return c.Execute(ctx, c.store, c.tasks) }

func (c *cluster) answer(_ context.Context, _, program string, args ...string) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests = append(c.requests, program)
	if program != "sbatch" && c.silent(len(c.requests)) {
		return "", errors.New("Socket timed out on send/recv operation")
	}
	switch program {
	case "scontrol":
		return c.config, nil
	case "scancel":
		c.jobs = 0
		return "", nil
	case "squeue":
		return "CLUSTER: test\n" + strings.Repeat(c.state+"\n", c.jobs) + c.fate + "\n", nil
	}
	size, merge := 1, ""
	for _, arg := range args {
		if last, ok := strings.CutPrefix(arg, "--array=0-"); ok {
			size = check.Must(strconv.Atoi(last)) + 1
		}
		if strings.HasPrefix(arg, "--dependency") {
			merge = arg
		}
	}
	if c.jobs+size > c.room {
		return "", errors.New("sbatch: error: AssocMaxSubmitJobLimit\nsbatch: error: Batch job submission failed: " +
			"Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)")
	}
	if merge != "" {
		c.merges = append(c.merges, merge)
		return "99\n", nil
	}
	c.jobs, c.sizes = size, append(c.sizes, size)
	time.AfterFunc(time.Hour, c.finish)
	return fmt.Sprintf("%d;test\n", len(c.sizes)), nil
}

func (c *cluster) finish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	var packs [][]string
	_ = json.Unmarshal(check.Must(os.ReadFile(filepath.Join(c.Dir, "packs.json"))), &packs)
	if c.fate == "COMPLETED" {
		for _, key := range slices.Concat(packs[:c.jobs]...) {
			_ = c.store.Put(key, 1, nil)
		}
	}
	c.jobs = 0
}

func (c *cluster) expect(t *testing.T, state task.State, sizes ...int) {
	t.Helper()
	if !slices.Equal(c.sizes, sizes) {
		t.Errorf("submitted arrays of %v jobs, want %v", c.sizes, sizes)
	}
	for _, each := range c.tasks {
		if got := c.store.State(each.Key); got != state {
			t.Fatalf("a task is in state %c, want %c", got, state)
		}
	}
}

func TestAJobIsWaitedForUntilItHasEnded(t *testing.T) {
	for state := range strings.FieldsSeq(`PENDING CONFIGURING COMPLETING RESV_DEL_HOLD REQUEUE_FED REQUEUE_HOLD REQUEUED
		RESIZING SIGNALING SPECIAL_EXIT STAGE_OUT STOPPED SUSPENDED OF_A_LATER_SLURM`) {
		simulate(t, func(t *testing.T, c *cluster) {
			c.state, c.tasks = state, c.tasks[:2]
			check.NoError(t, c.run(t.Context()))
			c.expect(t, task.Done, 2)
		})
	}
}

func TestLostTasksAreSubmittedFourTimes(t *testing.T) {
	for fate := range strings.FieldsSeq("BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT") {
		simulate(t, func(t *testing.T, c *cluster) {
			c.fate, c.tasks = fate, c.tasks[:2]
			check.NoError(t, c.run(t.Context()))
			c.expect(t, task.Failed, 2, 2, 2, 2)
		})
	}
}

func TestTheControllerIsSpared(t *testing.T) {
	simulate(t, func(t *testing.T, c *cluster) {
		began := time.Now()
		check.NoError(t, c.run(t.Context()))
		if len(c.requests) > 40 || time.Since(began) > time.Hour+10*time.Second {
			t.Errorf("an hour's array took %d requests and %v", len(c.requests), time.Since(began))
		}
	})
}

func TestASilentController(t *testing.T) {
	simulate(t, func(t *testing.T, c *cluster) {
		c.silent = func(n int) bool { return n%3 != 0 || n > 10 && n < 19 }
		check.NoError(t, c.run(t.Context()))
		c.expect(t, task.Done, 30)
	})
	simulate(t, func(t *testing.T, c *cluster) {
		c.silent = func(n int) bool { return n > 3 }
		check.Error(t, c.run(t.Context()), "left in the queue")
		c.silent = func(int) bool { return false }
		check.NoError(t, c.run(t.Context()))
		c.expect(t, task.Done, 30)
	})
}

func TestArraysKeepWithinTheLimits(t *testing.T) {
	for _, limit := range []struct {
		config            string
		array, room, want int
	}{
		{"MaxArraySize            = 1001\n", 0, 1000, 30},
		{"MaxArraySize            = 1001\n", 7, 1000, 7},
		{"MaxArraySize            = 6\n", 0, 1000, 6},
		{"MaxArraySize            = 0\n", 0, 1000, 1},
		{"MaxArraySize = 100001\nSchedulerParameters = bf_continue,max_array_tasks=5,defer\n", 0, 1000, 5},
		{"", 0, 10, 8},
		{"", 0, 1, 1},
	} {
		simulate(t, func(t *testing.T, c *cluster) {
			c.config, c.Array, c.room = limit.config, limit.array, limit.room
			check.NoError(t, c.run(t.Context()))
			c.expect(t, task.Done, limit.want)
		})
	}
	simulate(t, func(t *testing.T, c *cluster) {
		c.room = 0
		check.Error(t, c.run(t.Context()), "AssocMaxSubmitJobLimit")
		c.expect(t, task.Missing)
	})
}

func TestADetachedArrayLeavesRoomForItsMerge(t *testing.T) {
	simulate(t, func(t *testing.T, c *cluster) {
		c.Detach, c.room = true, 20
		check.Error(t, c.run(t.Context()), ErrDetached.Error())
		c.expect(t, task.Missing, 20, 13)
		if !slices.Equal(c.merges, []string{"--dependency=afterany:2"}) {
			t.Errorf("the merges are %v", c.merges)
		}
	})
}

func TestAJobRunsTheCommandWordForWord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("jobs are scripts of a POSIX shell")
	}
	e, store, tasks := newExecutor(t)
	e.Dir = filepath.Join(t.TempDir(), `it's "$HOME"`)
	e.Command = []string{"printf", "<%s>", `a 'b' $(c) *`}
	e.Slurm = spec.Slurm{Partition: "short", Account: "lab", Time: "30", Memory: "4G", Cores: 2}
	e.Detach, e.Attempt = true, 1
	var script string
	var options []string
	e.client = func(_ context.Context, input, _ string, args ...string) (string, error) {
		script, options = input, args // the merge comes last
		return "", nil
	}
	check.Error(t, e.Execute(t.Context(), store, tasks), ErrDetached.Error())
	for want := range strings.FieldsSeq("--partition=short --account=lab --time=30 --mem=4G --cpus-per-task=2") {
		if !slices.Contains(options, want) {
			t.Errorf("%v lacks %s", options, want)
		}
	}
	t.Setenv("SLURM_JOB_ID", "7")
	check.NoError(t, exec.Command("sh", "-c", script).Run())
	const want = `<a 'b' $(c) *><--attempt><2><--jobs><2>`
	if log := check.Must(os.ReadFile(filepath.Join(e.Dir, "7.log"))); string(log) != want {
		t.Errorf("the job's arguments are %s, want %s", log, want)
	}
}

func TestAnInterruptCancelsTheJobs(t *testing.T) {
	simulate(t, func(t *testing.T, c *cluster) {
		c.silent = func(n int) bool { return n > 3 && n < 9 } // through the interrupt, and the first scancel
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		if err := c.run(ctx); !errors.Is(err, context.DeadlineExceeded) || c.jobs != 0 {
			t.Errorf("got %v, and %d jobs are left", err, c.jobs)
		}
	})
}

func TestEachJobDoesItsOwnPack(t *testing.T) {
	e, store, tasks := newExecutor(t)
	list := check.Must(e.writePacks(tasks, 4))
	t.Setenv("SLURM_ARRAY_TASK_ID", "4")
	check.Error(t, Work(t.Context(), store, tasks, list), "not one of the 4 packs")
	t.Setenv("SLURM_ARRAY_TASK_ID", "1")
	check.NoError(t, Work(t.Context(), store, tasks[:29], list))
	for k, each := range tasks[:29] {
		if done := store.State(each.Key) == task.Done; done != (k%4 == 1) {
			t.Errorf("task %d: done is %v", k, done)
		}
	}
	check.Error(t, store.Get(tasks[29].Key, nil), "what it was at submission")

	t.Setenv("SLURM_ARRAY_TASK_ID", "")
	check.NoError(t, Work(t.Context(), store, tasks, check.Must(e.writePacks(tasks, 1))))
	if left := store.Missing(tasks); left != nil {
		t.Errorf("a single job left %d tasks", len(left))
	}
}

func TestTheUsersFiltersAreDropped(t *testing.T) {
	dropped := []string{"SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_QOS", "SCANCEL_STATE", "SBATCH_WAIT"}
	for _, name := range append(dropped, "SBATCH_QOS", "SBATCH_CLUSTERS") {
		t.Setenv(name, "x")
	}
	env := environment()
	for _, name := range append(dropped, "SBATCH_QOS", "SLURM_CLUSTERS") {
		if passed := slices.Contains(env, name+"=x"); passed == slices.Contains(dropped, name) {
			t.Errorf("%s: passed on is %v", name, passed)
		}
	}
}
