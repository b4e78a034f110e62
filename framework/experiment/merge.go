package experiment

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dcbn/dcbn/internal/folder"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/internal/task"
)

// merger is what the merge of one analysis reads from and writes to.
type merger struct {
	*Results
	folder   *folder.Folder
	tables   map[string]*table.Table
	failures []Failure
}

// get returns the job's result, or lists its failure.
func (j job[T]) get(m *merger) (result T, ok bool) {
	err := m.folder.Store.Get(j.Key, &result)
	if err != nil {
		failure := Failure{Task: j.Name, Error: err.Error()}
		if m.folder.Store.State(j.Key) == task.Failed { // and not lost, as a cluster's job can be
			failure.baseline = j.baseline
		}
		m.failures = append(m.failures, failure)
	}
	return result, err == nil
}

// merge returns the results, and writes the models.
func (p *Plan) merge(out *folder.Folder) (*Results, error) {
	results, err := newResults(p.whole.set, p.software)
	if err != nil {
		return nil, err
	}
	results.Spec = p.Spec
	results.Notes = slices.Clone(p.Notes)
	results.Positions = p.positions
	results.MinLag = p.Spec.MinLag
	for _, g := range p.groups {
		results.Groups = append(results.Groups, g.name)
	}
	mergers := make([]merger, len(p.merges))
	run := func(k int) error {
		mergers[k] = merger{Results: results, folder: out, tables: map[string]*table.Table{}}
		return p.merges[k](&mergers[k])
	}
	if err := run(0); err != nil {
		return nil, err
	}
	err = parallel.For(len(mergers)-1, func(k int) error { return run(k + 1) })
	results.Tables = map[string]*table.Table{}
	for _, m := range mergers {
		maps.Copy(results.Tables, m.tables)
		results.Failures = append(results.Failures, m.failures...)
	}
	results.excuseBaselines()
	return results, err
}

// excuseBaselines turns the failures of each baseline into one note, provided that
// some model is left to rank. A baseline adapts nothing, so some data defeat it.
func (r *Results) excuseBaselines() {
	if len(r.Summaries) == 0 {
		return
	}
	noted := map[string]bool{}
	for _, f := range r.Failures {
		if f.baseline != "" && !noted[f.baseline] {
			noted[f.baseline] = true
			r.Notes = append(r.Notes, fmt.Sprintf("the baseline %q is left out: %s: %s", f.baseline, f.Task, f.Error))
		}
	}
	r.Failures = slices.DeleteFunc(r.Failures, func(f Failure) bool { return f.baseline != "" })
}
