package network

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// node is a child with its local copula, which it lacks if it has no parents.
type node struct {
	Child   int        `json:"child"`
	Parents []int      `json:"parents,omitempty"`
	Copula  string     `json:"copula,omitempty"`
	Version string     `json:"version,omitempty"`
	Params  sdk.Params `json:"params,omitempty"`
	// Unit, if set, is the deviation of the hidden factors' effect on the child. In that unit the effect is its last
	// parent: the column after the design's.
	Unit float64 `json:"unit,omitempty"`

	copula sdk.Copula
}

// restore finds the copula of a node that was read from a file.
func (n *node) restore(families sdk.Library) (err error) {
	if len(n.Parents) > 0 {
		n.copula, err = registry.Restore[sdk.Copula](families, sdk.KindCopula, n.Copula, &n.Version, &n.Params)
	}
	return err
}

func (n *node) isLinear() bool {
	return n.copula == nil || n.copula.Info().Linear && len(n.Params) >= 2
}

// regression returns the node's linear form. Any other node gets weights of 0, for checking.
func (n *node) regression() sdk.Regression {
	r := sdk.Regression{Child: n.Child, Parents: n.Parents, Weights: make([]float64, len(n.Parents)), Deviation: 1}
	if n.copula != nil && n.isLinear() {
		r.Intercept = n.Params[0]
		r.Deviation = n.Params[1]
		r.Weights = n.Params[2:]
	}
	return r
}

func (n *node) setCopula(copula sdk.Copula) {
	n.copula = copula
	n.Copula = copula.Info().Name
	n.Version = copula.Info().Version
}

// advance sorts the child's cells into drawn, tied and plain, and hands each
// kind to the copula in one batch.
func (n *node) advance(r *sdk.Rows) error {
	z, ties := r.Z[n.Child], &r.Ties[n.Child]
	if n.copula == nil {
		return sdk.Linear{{Child: n.Child, Deviation: 1}}.Advance(r)
	}
	var drawn, plain []int
	for i, score := range z {
		if math.IsNaN(score) {
			drawn = append(drawn, i)
		} else if _, tied := ties.Find(i, score); !tied {
			plain = append(plain, i)
		}
	}
	if tied, masses := tiedRows(z, ties); len(tied) > 0 {
		low, high, err := n.bounds(r.Z, masses, tied)
		if err != nil {
			return err
		}
		for k, i := range tied {
			r.Record(n.Child, i, masses[k], low[k], high[k])
		}
	}
	if len(plain) > 0 {
		child := num.Pick(z, plain)
		parents := n.parents(r.Z, plain)
		out := num.Columns(2, len(plain))
		var err error
		if r.Ratio != nil {
			err = n.copula.LogDensity(n.Params, child, parents, out[0])
		}
		if r.Innovation != nil && err == nil {
			err = n.copula.Normalize(n.Params, child, parents, out[1])
		}
		if err != nil {
			return err
		}
		for k, i := range plain {
			r.Set(n.Child, i, out[0][k], out[1][k])
		}
	}
	if len(drawn) > 0 {
		w := num.Pick(r.Noise[n.Child], drawn)
		child := make([]float64, len(drawn))
		if err := sdk.InvertCopula(n.copula, n.Params, w, n.parents(r.Z, drawn), child); err != nil {
			return err
		}
		for k, i := range drawn {
			z[i] = ties.Snap(i, child[k])
			r.Set(n.Child, i, 0, w[k])
		}
	}
	return nil
}

// parents returns the ascending rows of the node's parents, without a copy if they are consecutive.
func (n *node) parents(columns [][]float64, rows []int) [][]float64 {
	if count := len(rows); count > 0 && rows[count-1]-rows[0] == count-1 {
		return num.Rows(num.Pick(columns, n.Parents), rows[0], rows[0]+count)
	}
	parents := make([][]float64, len(n.Parents))
	for k, parent := range n.Parents {
		parents[k] = num.Pick(columns[parent], rows)
	}
	return parents
}
