package host

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
)

type filter struct {
	*remote
	readsKnown bool
}

func (f filter) Fit(o sdk.Options, sequences [][][]float64) (sdk.Params, error) {
	settings := wire.Settings{Options: o, Variables: len(sequences[0])}
	return f.params(wire.Method_FILTER_FIT, settings, slices.Concat(sequences...)...)
}

// Start may return NaN, with which a filter can mark a row not yet seen.
func (f filter) Start(p sdk.Params) ([]float64, error) {
	_, out, err := f.do(call{method: wire.Method_FILTER_START, in: [][]float64{p}, room: anyArray})
	if err != nil {
		return nil, err
	}
	return out[0], nil
}

func (f filter) Advance(p sdk.Params, r *sdk.Run) error {
	simulate := r.Residual != nil
	rows, out := r.X, slices.Concat(r.Mean, r.Scale, r.States)
	if simulate {
		rows, out = r.Residual, append(out, r.X...)
	}
	c := call{
		method: wire.Method_FILTER_ADVANCE, in: slices.Concat([][]float64{p}, r.States, rows), room: into(out...),
		settings: wire.Settings{Variables: len(r.X), Paths: len(r.States), Simulate: simulate},
		place:    func(i int) string { return fmt.Sprintf("for row %d (a missing cell must not enter the state)", i+1) },
	}
	if f.readsKnown {
		known := wire.PackKnown(r.Known)
		c.in = append(c.in, known...)
		c.settings.Known = len(known)
		c.settings.Supports = r.Supports
		c.settings.Recordings, c.settings.Training = []string{r.Known.Recording}, r.Known.Training
	}
	if _, _, err := f.do(c); err != nil {
		return err
	}
	if simulate && !f.readsKnown {
		for j, support := range r.Supports { // only the filter's own state has missed the rounding
			for i, x := range r.X[j] {
				r.X[j][i] = support.Nearest(x)
			}
		}
	}
	if r.Known.Training && f.readsKnown {
		return f.refuse(c, math.IsNaN, r.Scale...)
	}
	return f.refuse(c, math.IsNaN, out[:2*len(r.X)]...)
}

// adapter is a filter that has declared itself an sdk.Adapter.
type adapter struct{ filter }

func (a adapter) Adapt(o sdk.Options, t *sdk.Training) (sdk.Adapted, error) {
	c := call{method: wire.Method_FILTER_ADAPT, room: anyArray, settings: wire.Settings{
		Options: o, Names: t.Names, Supports: t.Supports, Tied: t.Tied, Exogenous: t.Exogenous, Cycles: t.Cycles,
		Dates: t.Dates,
	}}
	for _, s := range t.Sequences {
		known := wire.PackKnown(s.Known)
		c.in = append(append(c.in, s.X...), known...)
		c.settings.Variables = len(s.X)
		c.settings.Recordings, c.settings.Training = append(c.settings.Recordings, s.Recording), s.Training
		c.settings.Known = len(known)
	}
	head, out, err := a.do(c)
	if err != nil {
		return sdk.Adapted{}, err
	}
	var answer wire.Adapted
	if err := json.Unmarshal(head.Json, &answer); err != nil {
		return sdk.Adapted{}, a.process.errorf("answered %v with a bad head: %w", step{c.method, a.info.Name}, err)
	}
	last := -1
	for _, j := range answer.Variables {
		if j <= last || j >= c.settings.Variables {
			return sdk.Adapted{}, a.process.errorf("answered %v with the variables %v; they must ascend, from 0 to %d",
				step{c.method, a.info.Name}, answer.Variables, c.settings.Variables-1)
		}
		last = j
	}
	adapted := sdk.Adapted{Variables: answer.Variables, Params: out[0], Findings: answer.Findings, Cycles: answer.Cycles}
	return adapted, a.refuse(c, notFinite, out[0])
}
