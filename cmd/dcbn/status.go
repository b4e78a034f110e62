package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/cmd/dcbn/internal/slurm"
	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/internal/folder"
	"github.com/dcbn/dcbn/internal/task"
)

func statusCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:     "status [FOLDER]",
		Short:   "Say how far the run in an output folder has come",
		Example: "  dcbn status\n  dcbn status emg",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, defaultOut)[0]
			status, store, err := experiment.ReadStatus(dir)
			if err != nil {
				return err
			}
			counts := map[task.State]int{}
			var failed []experiment.Failure
			for _, t := range status.Tasks {
				state := store.State(t.Key)
				counts[state]++
				if state == task.Failed {
					failed = append(failed, experiment.Failure{Task: t.Name, Error: fmt.Sprint(store.Get(t.Key, nil))})
				}
			}
			printf("%d tasks: %d done, %d failed, %d to do.\n", len(status.Tasks), counts[task.Done],
				counts[task.Failed], counts[task.Missing])
			if status.Merged {
				printf("The results are merged.\n")
				return failures(failed)
			}
			if _, err := os.Stat(folder.Private(dir, "slurm")); err == nil {
				queued, err := slurm.Queued(cmd.Context(), folder.Private(dir, "slurm"))
				if err != nil {
					return err
				}
				printf("%d array jobs are in Slurm's queue.\n", queued)
			}
			printf("The results are not yet merged. If nothing is running, dcbn run goes on from here.\n")
			return failures(failed)
		},
	}
}
