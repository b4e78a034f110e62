package network

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// beliefs returns the belief of the factors for each row of a block that is no longer than r has states. Those that
// must not last are copies.
func (l *law) beliefs(r *sdk.Rows, first, rows int) [][]float64 {
	size := l.Hidden.Size()
	switch {
	case !l.remembers():
		return num.Columns(rows, size)
	case r.Frozen:
		return num.Copies(r.States[0][len(r.States[0])-size:], rows)
	}
	beliefs := make([][]float64, rows)
	for i := range beliefs {
		state := r.States[(first+i)%len(r.States)]
		beliefs[i] = state[len(state)-size:]
	}
	return beliefs
}

// blockRows returns the number of rows that do not wait for one another's beliefs.
func (l *law) blockRows(r *sdk.Rows) int {
	if l.remembers() && !r.Frozen {
		return len(r.States)
	}
	return 256
}

// advanceHidden takes each block of rows node by node. A copula gets the cells that are all known in one batch at the
// end, since the beliefs need only their values.
func (l *law) advanceHidden(r *sdk.Rows) error {
	rows, room := len(r.Z[0]), make([]float64, l.Hidden.Count)
	effects, drawn, logs := make([][]float64, len(l.Nodes)), make([]bool, len(l.Nodes)), make([]float64, len(l.Nodes))
	for k, n := range l.Nodes {
		logs[k] = math.Log(l.regressions[k].Deviation)
		if n.copula != nil {
			effects[k], drawn[k] = make([]float64, rows), num.HasNaN(r.Z[n.Child])
		}
	}
	for start := 0; start < rows; start += l.blockRows(r) {
		end := min(start+l.blockRows(r), rows)
		beliefs := l.beliefs(r, start, end-start)
		for k := range l.Nodes {
			n := &l.Nodes[k]
			cell := &l.Hidden.Cells[n.Child]
			for i, belief := range beliefs {
				if n.copula == nil {
					r.Normal(n.Child, start+i, cell.Mean(r.Z, start+i)+cell.Effect(belief), cell.Deviation, logs[k])
				} else if n.Unit > 0 {
					effects[k][start+i] = cell.Effect(belief) / n.Unit
				}
			}
			if drawn[k] {
				if err := n.advanceWith(r, effects[k], start, end); err != nil {
					return err
				}
			}
			for i, belief := range beliefs {
				if r.Imposes(n.Child) { // the factors are as they would have been
					num.AddScaled(belief, cell.Deviation*r.Noise[n.Child][start+i], cell.Gain)
				} else {
					cell.Observe(belief, r.Z, start+i)
				}
			}
		}
		for _, belief := range beliefs {
			l.Hidden.Next(belief, room)
		}
	}
	for k := range l.Nodes {
		if effects[k] != nil && !drawn[k] {
			if err := l.Nodes[k].advanceWith(r, effects[k], 0, rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// advanceWith is advance for some rows, with the factors' effect as the column after the design's. It takes views of
// the node's own columns alone, so that its cost does not grow with the others.
func (n *node) advanceWith(r *sdk.Rows, effect []float64, start, end int) error {
	own := func(columns [][]float64) [][]float64 {
		if columns == nil {
			return nil
		}
		return [][]float64{columns[n.Child][start:end]}
	}
	family := sdk.Rows{
		Z: slices.Grow(own(r.Z), len(n.Parents)), Ties: sdk.SliceTies(r.Ties[n.Child:n.Child+1], start, end),
		Noise: own(r.Noise), Ratio: own(r.Ratio), Innovation: own(r.Innovation),
	}
	for _, parent := range n.Parents {
		column := effect
		if parent < len(r.Z) {
			column = r.Z[parent]
		}
		family.Z = append(family.Z, column[start:end])
	}
	alone := *n
	alone.Child, alone.Parents = 0, num.Indices(len(family.Z))[1:]
	return alone.advance(&family)
}

// follower takes a belief through row i of z, which is all known, and notes the factors' effect on each variable.
type follower func(belief []float64, z, effects [][]float64, i int)

// ownEffects is the follower whose effects are given the cells before each.
func (l *law) ownEffects(belief []float64, z, effects [][]float64, i int) {
	for _, n := range l.Nodes {
		cell := &l.Hidden.Cells[n.Child]
		if effects != nil {
			effects[n.Child][i] = cell.Effect(belief)
		}
		cell.Observe(belief, z, i)
	}
	l.Hidden.Next(belief, make([]float64, l.Hidden.Count))
}

// pastEffects is the follower whose effects are given the earlier rows alone.
func (l *law) pastEffects(belief []float64, z, effects [][]float64, i int) {
	l.expectEffects(belief, effects, i)
	l.ownEffects(belief, z, nil, i)
}

func (l *law) expectEffects(belief []float64, effects [][]float64, i int) {
	for j := range effects {
		effects[j][i] = l.Hidden.Cells[j].Effect(belief)
	}
}

// effects returns those that a follower notes in a design, by variable.
func (l *law) effects(d *sdk.Design, follow follower) [][]float64 {
	effects := num.Columns(len(l.Nodes), d.Rows())
	for s := range d.Starts {
		belief := make([]float64, l.Hidden.Size())
		for i, end := d.Stretch(s); i < end; i++ {
			follow(belief, d.Columns, effects, i)
		}
	}
	return effects
}
