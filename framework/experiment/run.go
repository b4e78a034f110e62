package experiment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/folder"
	"github.com/dcbn/dcbn/internal/task"
)

// Runner says where and how a plan is run.
type Runner struct {
	Out string
	// Executor defaults to task.Local.
	Executor task.Executor
	// KeepFailures does not try again the tasks that have failed.
	KeepFailures bool
	// Parquet writes the tables in that format, and not as CSV.
	Parquet bool
	// Report, if set, writes report.html.
	Report func(io.Writer, *Results) error
}

// Run does the plan's missing tasks and writes the output folder. Failed tasks
// are listed in the results, and are no error.
func (r Runner) Run(ctx context.Context, p *Plan) (*Results, error) {
	out, err := folder.Open(ctx, r.Out)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	if err := out.Check("results.csv", "results.json", "report.html"); err != nil {
		return nil, err
	}
	if !r.KeepFailures {
		err = out.Store.ForgetFailures(p.Tasks)
	}
	if err := cmp.Or(err, note(r.Out, Status{Tasks: p.Tasks})); err != nil {
		return nil, err
	}
	missing := out.Store.Missing(p.Tasks)
	if r.Executor == nil {
		r.Executor = task.Local{}
	}
	if err := r.Executor.Execute(ctx, out.Store, missing); err != nil {
		return nil, err
	}
	results, err := p.merge(out)
	if err != nil {
		return nil, err
	}
	results.Ran, results.Tasks = len(missing), len(p.Tasks)
	files := folder.Files{}
	for name, t := range results.Tables {
		files.AddTable(name, t.Stream(), r.Parquet)
	}
	if r.Report != nil {
		files["report.html"] = func(w io.Writer) error { return r.Report(w, results) }
	}
	files["results.json"] = func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(results)
	}
	if err := out.WriteAll(files); err != nil {
		return nil, err
	}
	return results, errors.Join(out.Tidy(), note(r.Out, Status{Tasks: p.Tasks, Merged: true}))
}

// Status is how far the last run in a folder has come.
type Status struct {
	Tasks []task.Task `json:"tasks"`
	// Merged says that the folder's files hold its results.
	Merged bool `json:"merged"`
}

func note(dir string, s Status) error {
	return atomicfile.Write(folder.Private(dir, "status.json"), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(s)
	})
}

// ReadStatus returns the status of an output folder, and its store.
func ReadStatus(dir string) (s Status, store *task.Store, err error) {
	data, err := os.ReadFile(folder.Private(dir, "status.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil, fmt.Errorf("no run has started in %s", dir)
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err == nil {
		store, err = task.Open(folder.Private(dir, "tasks"))
	}
	return s, store, err
}
