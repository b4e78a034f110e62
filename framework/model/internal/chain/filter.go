package chain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Filter is a fitted filter. With a smallest lag of h it runs separately over every h-th
// row, so that it never sees a newer one.
type Filter struct {
	Name    string     `json:"name"`
	Version string     `json:"version"`
	Params  sdk.Params `json:"params"`
	// Variables are those that it applies to.
	Variables []int `json:"variables"`
	// Edges are those that it adds to the model's graph.
	Edges []sdk.Edge `json:"edges,omitempty"`
	// Cycles are those of sdk.Adapted.
	Cycles []sdk.Cycle `json:"cycles,omitempty"`

	family sdk.Filter
	start  []float64
}

// Fit fits a filter to some of the training data's variables. An Adapter
// chooses among them, and may leave the Variables empty.
func Fit(c registry.Chosen[sdk.Filter], training *sdk.Training, variables []int) (*Filter, []sdk.Finding, error) {
	info := c.Family.Info()
	f := &Filter{Name: info.Name, Version: info.Version, family: c.Family}
	adapted, err := adapt(c, training)
	f.Cycles = adapted.Cycles
	if err != nil || len(adapted.Variables) == 0 {
		return f, nil, f.wrap(err)
	}
	outside := func(s sdk.Stretch) bool {
		return s.Variable < 0 || s.Variable >= len(variables) || s.Sequence < 0 || s.Sequence >= len(training.Sequences) ||
			s.Start < 0 || s.End <= s.Start || s.End > len(training.Sequences[s.Sequence].Steps)
	}
	stray := func(f sdk.Finding) bool {
		return !within(f.Variables, len(variables)) || slices.ContainsFunc(f.Stretches, outside)
	}
	if !within(adapted.Variables, len(variables)) || slices.ContainsFunc(adapted.Findings, stray) {
		return nil, nil, f.wrap(errors.New("it chose variables that it was not given"))
	}
	if !num.Finite(adapted.Params) {
		return nil, nil, f.wrap(errors.New("the fit is not finite; rescale the data or give it more rows"))
	}
	f.Params, f.Edges = adapted.Params, adapted.Edges
	f.Variables = num.Pick(variables, adapted.Variables)
	var findings []sdk.Finding
	for _, found := range adapted.Findings {
		found.Variables = num.Pick(variables, found.Variables)
		for k, s := range found.Stretches {
			found.Stretches[k].Variable = variables[s.Variable]
		}
		findings = append(findings, found)
	}
	return f, findings, f.prepare()
}

// adapt lets an Adapter choose. Any other filter takes the variables that have no
// point masses, which it would destroy.
func adapt(c registry.Chosen[sdk.Filter], training *sdk.Training) (a sdk.Adapted, err error) {
	if adapter, ok := c.Family.(sdk.Adapter); ok {
		if a, err = adapter.Adapt(c.Options, training); !errors.Is(err, sdk.ErrUnsupported) {
			return a, err
		}
	}
	for j, share := range training.Tied {
		if share == 0 {
			a.Variables = append(a.Variables, j)
		}
	}
	if a.Variables == nil {
		return a, nil
	}
	sequences := make([][][]float64, len(training.Sequences))
	for k, q := range training.Sequences {
		sequences[k] = num.Pick(q.X, a.Variables)
	}
	a.Params, err = c.Family.Fit(c.Options, sequences)
	return a, err
}

// within reports whether the positions ascend from 0 or more to below n.
func within(positions []int, n int) bool {
	return len(positions) > 0 && num.Ascending(positions) && positions[0] >= 0 && slices.Max(positions) < n
}

func (f *Filter) readsValues() bool { return f.family.Info().ReadsValues }

func (f *Filter) prepare() (err error) {
	f.start, err = f.family.Start(f.Params)
	return f.wrap(err)
}

func (f *Filter) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the filter %q: %w", f.Name, err)
}

// advance runs the filter over r, whose columns are yet to be narrowed to its
// variables, and gives it room for its predictions.
func (f *Filter) advance(r *sdk.Run) error {
	r.X = num.Pick(r.X, f.Variables)
	r.Mean = num.Columns(len(f.Variables), r.Rows())
	r.Scale = num.Columns(len(f.Variables), r.Rows())
	if r.Values != nil {
		r.Values = num.Pick(r.Values, f.Variables)
	}
	if r.Residual != nil {
		r.Residual = num.Pick(r.Residual, f.Variables)
	}
	return f.wrap(f.family.Advance(f.Params, r))
}

// Restore checks a filter that was read from a model of so many variables, and finds its family.
func (f *Filter) Restore(families sdk.Library, variables int) (err error) {
	if f == nil || !within(f.Variables, variables) {
		return errors.New("a filter of the model is malformed")
	}
	if f.family, err = registry.Restore[sdk.Filter](families, sdk.KindFilter, f.Name, &f.Version, &f.Params); err != nil {
		return err
	}
	return f.prepare()
}
