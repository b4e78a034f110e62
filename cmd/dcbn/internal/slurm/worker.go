package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/dcbn/dcbn/internal/task"
)

// Work runs this array job's share of the tasks. list is the file of --pack.
func Work(ctx context.Context, store *task.Store, tasks []task.Task, list string) error {
	var packs [][]string
	data, err := os.ReadFile(list)
	if err == nil {
		err = json.Unmarshal(data, &packs)
	}
	if err != nil {
		return err
	}
	index, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if len(packs) == 1 {
		index, err = 0, nil // one job is no array
	}
	if err != nil || index < 0 || index >= len(packs) {
		return fmt.Errorf("SLURM_ARRAY_TASK_ID is not one of the %d packs of %s", len(packs), list)
	}
	byKey := map[string]task.Task{}
	for _, t := range tasks {
		byKey[t.Key] = t
	}
	var own []task.Task
	for _, key := range packs[index] {
		t, ok := byKey[key]
		if !ok {
			t = task.Task{Key: key, Run: func(context.Context) (any, error) {
				return nil, errors.New("the spec, the data, dcbn or a plugin is not on the node what it was at submission")
			}}
		}
		own = append(own, t)
	}
	return task.Local{}.Execute(ctx, store, store.Missing(own))
}
