package hidden

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Tracker is a settled Kalman filter that takes a row's cells one by one. Its state is its belief of the factors now
// and at the earlier steps that have loadings.
type Tracker struct {
	// Memory is Φ, by rows. It is empty if the factors have none.
	Memory [][]float64 `json:"memory,omitempty"`
	// Count is K.
	Count int `json:"count"`
	// Cells are by variable.
	Cells []Cell `json:"cells"`
}

// Cell says what a variable tells of the state, after those before it in the graph's order.
type Cell struct {
	// Regression is on the parents. Its Deviation includes the doubt about the state.
	sdk.Regression
	Loadings []float64 `json:"loadings"`
	// Gain moves the state for each unit of the error.
	Gain []float64 `json:"gain"`
}

// Tracker returns the model's. Its Given must add nothing to the parents.
func (m *Model) Tracker() *Tracker {
	t := &Tracker{Count: m.Count, Cells: make([]Cell, len(m.Graph))}
	for i := 0; m.remembers() && i < m.Count; i++ {
		t.Memory = append(t.Memory, mat.Row(nil, i, m.memory))
	}
	doubt := m.settle(m.information(m.loaded())).before
	for _, child := range m.Graph.Order() {
		c := Cell{Regression: m.regressions[child], Loadings: m.loadings[child], Gain: make([]float64, m.loaded())}
		multiply(c.Gain, doubt, c.Loadings)
		variance := c.Deviation*c.Deviation + num.Dot(c.Gain, c.Loadings)
		for i, gain := range c.Gain {
			num.AddScaled(doubt.RawRowView(i), -gain/variance, c.Gain)
		}
		floats.Scale(1/variance, c.Gain)
		c.Deviation = math.Sqrt(variance)
		t.Cells[child] = c
	}
	return t
}

// Size returns the length of a state.
func (t *Tracker) Size() int { return len(t.Cells[0].Loadings) }

// Lasts reports whether a row tells anything of the next one's state.
func (t *Tracker) Lasts() bool { return t.Memory != nil || t.Size() > t.Count }

// Valid reports whether the tracker suits a design of the given size.
func (t *Tracker) Valid(variables, columns int) bool {
	if t.Count < 1 || len(t.Cells) != variables || t.Size() == 0 || t.Size()%t.Count != 0 {
		return false
	}
	short := func(row []float64) bool { return len(row) != t.Count }
	outside := func(column int) bool { return column < 0 || column >= columns }
	for j, c := range t.Cells {
		if c.Child != j || len(c.Loadings) != t.Size() || len(c.Gain) != t.Size() || len(c.Weights) != len(c.Parents) ||
			slices.ContainsFunc(c.Parents, outside) {
			return false
		}
	}
	return t.Memory == nil || len(t.Memory) == t.Count && !slices.ContainsFunc(t.Memory, short)
}

// Effect returns what the factors are believed to add to the variable.
func (c *Cell) Effect(state []float64) float64 { return num.Dot(c.Loadings, state) }

// Observe moves the state by the variable's value in row i of z.
func (c *Cell) Observe(state []float64, z [][]float64, i int) {
	miss := z[c.Child][i] - c.Mean(z, i) - c.Effect(state)
	for k, gain := range c.Gain {
		state[k] += gain * miss
	}
}

// Next moves the state on to the next row. room is as long as the factors are many.
func (t *Tracker) Next(state, room []float64) {
	clear(room)
	for k, row := range t.Memory {
		room[k] = num.Dot(row, state)
	}
	copy(state[t.Count:], state)
	copy(state, room)
}
