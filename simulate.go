package dcbn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/table"
)

// SimulateOptions give the number of Steps, of Sequences (default 1), any Assumptions and Drifts, and the Seed.
type SimulateOptions = query.Simulation

// Simulation is new sequences. They are drawn as the Stream is read: in constant memory, unless anything is assumed.
type Simulation struct {
	Stream
	Warnings []string
}

// Simulate draws sequences that continue the data or, if set is nil, start from G0. After a history of prices they
// are prices, and otherwise in the model's units.
func Simulate(ctx context.Context, m *Model, set *dataset.Set, o SimulateOptions) (*Simulation, error) {
	o.Sequences, o.Levels = cmp.Or(o.Sequences, 1), true
	if o.Steps < 1 || o.Sequences < 1 {
		return nil, errors.New("a simulation needs at least one step and one sequence")
	}
	var warnings, times []string
	if set != nil {
		var err error
		if o.History, warnings, err = history(m, set, o.Seed); err != nil {
			return nil, err
		}
	}
	assumed, err := o.Scenario(m)
	if err != nil {
		return nil, err
	}
	if assumed != nil {
		warnings = append(warnings, assumed.Warnings...)
	}
	timeName := "time"
	if o.History != nil {
		timeName, times = o.History.Set.TimeName, o.History.Set.FutureLabels(o.Steps)
	} else if !slices.Contains(m.Columns, timeName) {
		times = trainingTimes(m, o.Steps)
	}
	stream := func(emit func(*Table) error) error {
		return query.Simulate(ctx, m, o, func(b query.Block) error {
			rows := len(b.Columns[0])
			t := table.New()
			if o.Sequences > 1 {
				t.Add(table.Repeat("sequence", rows, b.Sequence+1))
			}
			if times != nil {
				t.Add(table.Of(timeName, times[b.Start:b.Start+rows]).AsTime())
			}
			return emit(t.AddFloats(m.Columns, b.Columns))
		})
	}
	return &Simulation{Stream: stream, Warnings: warnings}, nil
}

// trainingTimes returns n times from that of the first training row on, if the model has seasons that keep to them.
func trainingTimes(m *Model, n int) []string {
	if _, plain := m.Data.Changes(m.Columns); !plain || m.FirstTime == "" || !m.FollowsCalendar() {
		return nil
	}
	row := []dataset.Column{{Name: "time", Text: []string{m.FirstTime}}, {Name: "x", Numbers: []float64{0}}}
	first, err := dataset.FromColumns(row, dataset.Options{Time: "time", Columns: []string{"x"}})
	if err == nil {
		first, err = m.OnClock(first)
	}
	if err != nil { // the rows are as good without their times
		return nil
	}
	return append([]string{m.FirstTime}, first.FutureLabels(n-1)...)
}
