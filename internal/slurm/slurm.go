package slurm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dcbn/dcbn/internal/progress"

	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/spec"
	"github.com/dcbn/dcbn/internal/task"
)

// ErrDetached says that the jobs are in the queue, and were not waited for.
var ErrDetached = errors.New("the jobs were submitted")

// attempts bounds the arrays submitted for one run.
const attempts = 4

// Executor submits the tasks. A job runs Command with --pack FILE, and is to
// hand that file to a Worker. The merge after a detached array runs Command with
// --attempt N, and is to call Execute again with that Attempt.
type Executor struct {
	spec.Slurm
	// Dir receives the lists of tasks and the jobs' logs.
	Dir     string
	Command []string
	Detach  bool
	Attempt int
}

// Execute implements task.Executor. It submits again what an array has lost to a
// time limit, a dead node or scancel, and cancels the array when ctx ends.
func (e Executor) Execute(ctx context.Context, store *task.Store, tasks []task.Task) error {
	_, advance := progress.Start(ctx, len(tasks))
	missing := tasks
	look := func() {
		before := len(missing)
		missing = store.Missing(missing)
		advance(before - len(missing))
	}
	for attempt := e.Attempt; ; attempt++ {
		queued, err := Queued(ctx, e.Dir)
		if err != nil {
			return err
		}
		if queued == 0 {
			look()
			if len(missing) == 0 {
				return nil
			}
			if attempt >= attempts {
				return e.giveUp(store, missing)
			}
			if err := e.submit(missing, attempt); err != nil {
				return err
			}
		}
		if e.Detach {
			return ErrDetached
		}
		if err := e.wait(ctx, look); err != nil {
			return err
		}
	}
}

func (e Executor) giveUp(store *task.Store, lost []task.Task) error {
	cause := fmt.Errorf("it was lost in %d Slurm arrays; raise the time or the memory, and see the logs in %s",
		attempts, e.Dir)
	for _, t := range lost {
		if err := store.Put(t.Key, nil, cause); err != nil {
			return err
		}
	}
	return nil
}

// wait polls less often as time goes by, to spare the controller, and bears with
// one that does not answer for a while.
func (e Executor) wait(ctx context.Context, tick func()) error {
	const longest, patience = 15 * time.Second, 20
	for pause, failures := 250*time.Millisecond, 0; ; pause = min(pause+pause/8, longest) {
		select {
		case <-ctx.Done():
			return errors.Join(ctx.Err(), e.cancel())
		case <-time.After(pause):
		}
		queued, err := Queued(ctx, e.Dir)
		tick()
		if err == nil && queued == 0 {
			return nil
		}
		failures++
		if err == nil {
			failures = 0
		} else if failures > patience {
			return err
		}
	}
}

func (e Executor) cancel() error {
	_, merge := call(context.Background(), "", "scancel", "--me", "--name="+jobName(e.Dir)+"-merge")
	_, array := call(context.Background(), "", "scancel", "--me", "--name="+jobName(e.Dir))
	return errors.Join(merge, array)
}

// jobName ties jobs to their folder, so that no job number need be kept.
func jobName(dir string) string {
	absolute, _ := filepath.Abs(dir)
	if real, err := filepath.EvalSymlinks(filepath.Dir(absolute)); err == nil {
		absolute = real
	}
	return "dcbn-" + task.Key(absolute)[:12]
}

// Queued returns the number of the folder's array jobs that wait or run.
func Queued(ctx context.Context, dir string) (int, error) {
	out, err := call(ctx, "", "squeue", "--me", "--all", "--array", "--noheader", "--format=%i", "--name="+jobName(dir),
		"--states=PENDING,RUNNING,SUSPENDED,COMPLETING,CONFIGURING")
	return len(strings.Fields(out)), err
}

var maxArraySize = regexp.MustCompile(`(?m)^MaxArraySize\s*=\s*(\d+)`)

func (e Executor) submit(tasks []task.Task, attempt int) error {
	ctx := context.Background() // a submission cut short could not be cancelled
	size := min(len(tasks), cmp.Or(max(e.Array, 0), 200))
	config, err := call(ctx, "", "scontrol", "show", "config")
	if err != nil {
		return err
	}
	if match := maxArraySize.FindStringSubmatch(config); match != nil {
		limit, _ := strconv.Atoi(match[1])
		size = max(min(size, limit), 1)
	}
	packs := make([][]string, size)
	for k, t := range tasks {
		packs[k%size] = append(packs[k%size], t.Key)
	}
	dir, err := filepath.Abs(e.Dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	list := filepath.Join(dir, "packs.json")
	if err == nil {
		err = atomicfile.Write(list, func(w io.Writer) error { return json.NewEncoder(w).Encode(packs) })
	}
	if err != nil {
		return err
	}
	id, err := e.sbatch(ctx, dir, []string{"--pack", list}, "--job-name="+jobName(e.Dir),
		fmt.Sprintf("--array=0-%d", size-1))
	if err == nil && e.Detach {
		_, err = e.sbatch(ctx, dir, []string{"--attempt", strconv.Itoa(attempt + 1)}, "--job-name="+jobName(e.Dir)+"-merge",
			"--dependency=afterany:"+id)
	}
	return err
}

// sbatch submits Command with more arguments, and returns the job's number. The
// script opens its own log, since sbatch reads % and \ in a path as patterns.
func (e Executor) sbatch(ctx context.Context, dir string, more []string, options ...string) (string, error) {
	cores := strconv.Itoa(max(e.Cores, 1))
	options = append(options, "--parsable", "--no-requeue", "--export=ALL", "--output=/dev/null",
		"--ntasks=1", "--cpus-per-task="+cores)
	for _, option := range [][2]string{{"partition", e.Partition}, {"account", e.Account},
		{"time", e.Time}, {"mem", e.Memory}} {
		if option[1] != "" {
			options = append(options, "--"+option[0]+"="+option[1])
		}
	}
	script := "#!/bin/sh\nexec >" + quote(dir) + `/"$SLURM_JOB_ID".log 2>&1` + "\nexec"
	for _, word := range slices.Concat(e.Command, more, []string{"--jobs", cores}) {
		script += " " + quote(word)
	}
	out, err := call(ctx, script+"\n", "sbatch", options...)
	id, _, _ := strings.Cut(strings.TrimSpace(out), ";") // a cluster's name may follow
	return id, err
}

// quote makes one word of any text, for a POSIX shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func call(ctx context.Context, input, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("running Slurm's %s: %w %s", program, err, strings.TrimSpace(complaint.String()))
	}
	return string(out), nil
}
