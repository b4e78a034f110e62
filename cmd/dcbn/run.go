package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/cmd/dcbn/internal/slurm"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/folder"
	"github.com/dcbn/dcbn/internal/task"
)

const defaultSpec, defaultOut = "dcbn.hcl", "results"

func specPath(args []string) string { return append(args, defaultSpec)[0] }

func runCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [SPEC.hcl]",
		Short: "Run an experiment: compare models on held-out data, and write a report",
		Long:  "Run the experiment of a spec (default dcbn.hcl). A rerun does only the tasks that are missing or changed.",
		Example: `  dcbn run specs/weather.hcl
  dcbn run specs/emg.hcl --out emg --var data=/data
  dcbn run big.hcl --executor slurm --partition short --time 30 --detach`,
		Args: cobra.MaximumNArgs(1),
	}
	flags, variables := cmd.Flags(), addVarFlag(cmd)
	out := addOutputFolder(cmd, defaultOut)
	tables := addTablesFlag(cmd)
	places := addPositionsFlag(cmd)
	dry := flags.Bool("dry-run", false, "list the tasks, and run none")
	executor := flags.String("executor", "local", "local or slurm")
	var cluster slurm.Executor
	endGroup := groupFlags(cmd, "On a Slurm cluster")
	flags.StringVar(&cluster.Partition, "partition", "", "Slurm's `partition`")
	flags.StringVar(&cluster.Account, "account", "", "Slurm's `account`")
	flags.StringVar(&cluster.Time, "time", "", "the time `limit` of each Slurm job")
	flags.StringVar(&cluster.Memory, "memory", "", "the memory of each Slurm job, such as `4G`")
	flags.IntVar(&cluster.Cores, "cores", 0, "the cores of each Slurm job (default 1)")
	flags.IntVar(&cluster.Array, "array", 0, "pack the tasks into at most `N` Slurm jobs (default 200)")
	flags.BoolVar(&cluster.Detach, "detach", false, "submit to Slurm and return; see dcbn status")
	flags.IntVar(&cluster.Attempt, "attempt", 0, "set in a Slurm job that merges")
	pack := flags.String("pack", "", "set in a Slurm job that runs tasks")
	_, _ = flags.MarkHidden("attempt"), flags.MarkHidden("pack")
	endGroup()

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *executor != "slurm" && (*executor != "local" || cluster.Detach || cluster.Slurm != spec.Slurm{}) {
			return misusef("--executor is local or slurm, and Slurm's flags need --executor slurm")
		}
		plan, err := a.library().Plan(specPath(args), *variables)
		if err != nil {
			return err
		}
		if err := protectSpec(cmd, plan.Spec); err != nil {
			return err
		}
		if *places != "" {
			if err := plan.Place(*places); err != nil {
				return err
			}
		}
		if *pack != "" {
			store, err := task.Open(folder.Private(*out, "tasks"))
			if err != nil {
				return err
			}
			return slurm.Work(cmd.Context(), store, plan.Tasks, *pack)
		}
		warnOf(plan.Notes)
		if *dry {
			listTasks(plan.Tasks, *out)
			return nil
		}
		runner := dcbn.Runner(*out)
		runner.Parquet = tables.parquet
		runner.KeepFailures = cluster.Attempt > 0
		if *executor == "slurm" {
			a.unwinding.Lock() // the jobs must be cancelled
			defer a.unwinding.Unlock()
			if runner.Executor, err = onCluster(cluster, plan.Spec.Slurm, *out); err != nil {
				return err
			}
		}
		results, err := runner.Run(cmd.Context(), plan)
		if errors.Is(err, slurm.ErrDetached) {
			printf("The jobs are in Slurm's queue. See: dcbn status %s\n", *out)
			return nil
		} else if err != nil {
			return err
		}
		warnOf(results.Notes[len(plan.Notes):])
		printResults(results)
		printf("\nRan %d of %d tasks. The report is %s\n", results.Ran, results.Tasks, filepath.Join(*out, "report.html"))
		return failures(results.Failures)
	}
	return cmd
}

// onCluster completes the executor from the spec. Jobs repeat this command line,
// in this working directory.
func onCluster(e slurm.Executor, s spec.Slurm, out string) (slurm.Executor, error) {
	self, err := os.Executable()
	e.Slurm = spec.Slurm{
		Partition: cmp.Or(e.Partition, s.Partition), Account: cmp.Or(e.Account, s.Account), Time: cmp.Or(e.Time, s.Time),
		Memory: cmp.Or(e.Memory, s.Memory), Cores: cmp.Or(e.Cores, s.Cores), Array: cmp.Or(e.Array, s.Array),
	}
	e.Dir = folder.Private(out, "slurm")
	e.Command = slices.Concat([]string{self}, os.Args[1:])
	if slices.Contains(e.Command, "--") {
		return e, misusef("--executor slurm cannot pass -- on to its jobs; write the spec as ./NAME")
	}
	return e, err
}

var stateNames = map[task.State]string{task.Missing: "to do", task.Done: "done", task.Failed: "failed"}

func listTasks(tasks []task.Task, out string) {
	_, store, _ := experiment.ReadStatus(out) // without a run there, all is to do
	rows := make([][]string, len(tasks))
	for k, t := range tasks {
		state := task.Missing
		if store != nil {
			state = store.State(t.Key)
		}
		rows[k] = []string{stateNames[state], t.Name}
	}
	printTable(2, []string{"state", "task"}, rows)
}

// failures prints each different error once, with the first task that met it.
func failures(all []experiment.Failure) error {
	const most = 5
	if len(all) == 0 {
		return nil
	}
	seen, numbers := map[string]bool{}, regexp.MustCompile(`\d+`)
	for _, f := range all {
		// Errors that differ only in their row counts or columns are one error.
		if kind := numbers.ReplaceAllString(f.Error[max(strings.Index(f.Error, "plugin "), 0):], ""); !seen[kind] &&
			len(seen) < most {
			note("%s: %s", f.Task, f.Error)
			seen[kind] = true
		}
	}
	return fmt.Errorf("%d tasks failed; results.json lists them, and a rerun tries them again", len(all))
}

// tableFormat is the value of --tables.
type tableFormat struct{ parquet bool }

func addTablesFlag(cmd *cobra.Command) *tableFormat {
	f := &tableFormat{}
	cmd.Flags().Var(f, "tables", "the format of the folder's tables: csv or parquet")
	return f
}

func (f *tableFormat) Type() string { return "format" }

func (f *tableFormat) String() string {
	if f.parquet {
		return "parquet"
	}
	return "csv"
}

func (f *tableFormat) Set(name string) error {
	f.parquet = name == "parquet"
	if name != f.String() {
		return errors.New("it must be csv or parquet")
	}
	return nil
}
