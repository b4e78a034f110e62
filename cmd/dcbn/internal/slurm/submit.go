package slurm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/task"
)

// arrayLimit finds the two settings of slurm.conf(5) that bound an array.
var arrayLimit = regexp.MustCompile(`(?i)\b(MaxArraySize|max_array_tasks)\s*=\s*(\d+)`)

// overLimit is in sbatch's refusal of more jobs than MaxSubmitJobs or GrpSubmitJobs allow. Those count the user's
// other jobs, in any association or QOS, so only a submission can tell how many will fit.
const overLimit = "job submit limit"

// submit packs the tasks into as large an array as the cluster takes.
func (e Executor) submit(ctx context.Context, tasks []task.Task, attempt int) error {
	config, err := e.client.insist(ctx, patience, "scontrol", "show", "config")
	if err != nil {
		return err
	}
	size := min(len(tasks), cmp.Or(max(e.Array, 0), 200))
	for _, match := range arrayLimit.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[2])
		if limit > 0 || strings.EqualFold(match[1], "MaxArraySize") { // whose 0 forbids arrays
			size = max(min(size, limit), 1)
		}
	}
	for ; ; size = size * 2 / 3 {
		err := e.submitArray(tasks, size, attempt)
		if err == nil || !strings.Contains(err.Error(), overLimit) || ctx.Err() != nil {
			return err
		}
		if size == 1 {
			return fmt.Errorf("not even one job is within your limits; ask for less time or memory, "+
				"or run again when other jobs have ended: %w", err)
		}
	}
}

// submitArray submits so many jobs and, if the run is detached, their merge; or leaves nothing in the queue.
func (e Executor) submitArray(tasks []task.Task, size, attempt int) error {
	list, err := e.writePacks(tasks, size)
	if err != nil {
		return err
	}
	options := []string{"--job-name=" + jobName(e.Dir)}
	if size > 1 {
		options = append(options, fmt.Sprintf("--array=0-%d", size-1))
	}
	id, err := e.sbatch(filepath.Dir(list), []string{"--pack", list}, options...)
	if err != nil || !e.Detach {
		return err
	}
	_, err = e.sbatch(filepath.Dir(list), []string{"--attempt", strconv.Itoa(attempt + 1)},
		"--job-name="+mergeName(e.Dir), "--dependency=afterany:"+id)
	if err != nil {
		_, left := e.client(context.Background(), "", "scancel", id)
		return errors.Join(err, left)
	}
	return nil
}

// writePacks deals the tasks out to so many jobs, and returns the absolute path of their list.
func (e Executor) writePacks(tasks []task.Task, size int) (string, error) {
	packs := make([][]string, size)
	for k, t := range tasks {
		packs[k%size] = append(packs[k%size], t.Key)
	}
	if err := os.MkdirAll(e.Dir, 0o777); err != nil {
		return "", err
	}
	list, err := filepath.Abs(filepath.Join(e.Dir, "packs.json"))
	if err != nil {
		return "", err
	}
	return list, atomicfile.Write(list, func(w io.Writer) error { return json.NewEncoder(w).Encode(packs) })
}

// sbatch submits Command with more arguments, and returns the job's number. The script opens its own log, since
// sbatch reads % and \ in a path as patterns.
func (e Executor) sbatch(logs string, more []string, options ...string) (string, error) {
	cores := strconv.Itoa(max(e.Cores, 1))
	options = append(options, "--parsable", "--no-requeue", "--export=ALL", "--output=/dev/null",
		"--ntasks=1", "--cpus-per-task="+cores)
	resources := [][2]string{{"partition", e.Partition}, {"account", e.Account}, {"time", e.Time}, {"mem", e.Memory}}
	for _, option := range resources {
		if option[1] != "" {
			options = append(options, "--"+option[0]+"="+option[1])
		}
	}
	script := "#!/bin/sh\nexec >" + quote(logs) + `/"$SLURM_JOB_ID".log 2>&1` + "\nexec"
	for _, word := range slices.Concat(e.Command, more, []string{"--jobs", cores}) {
		script += " " + quote(word)
	}
	// A submission cut short could not be cancelled.
	out, err := e.client(context.Background(), script+"\n", "sbatch", options...)
	id, _, _ := strings.Cut(strings.TrimSpace(out), ";") // a cluster's name may follow
	return id, err
}

// quote makes one word of any text, for a POSIX shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
