package network

import (
	"slices"

	"github.com/dcbn/dcbn/internal/censored"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// momentFitter is a copula that needs only the moments of a design.
type momentFitter interface {
	// Itself tells it from a family that embeds it, and may have a Fit of its own.
	Itself(family sdk.Copula) bool
	FitMoments(m *sdk.Moments, child int, parents []int) sdk.Params
}

// fit estimates the node's copula. A point mass hides where in its interval the
// child's score lies. A linear copula is fitted to the intervals themselves. For
// any other the score is drawn, first from that fit and then from its own, and
// the fit repeated (stochastic EM).
func (n *node) fit(c registry.Chosen[sdk.Copula], d *sdk.Design) (err error) {
	const rounds = 2
	n.setCopula(c.Family)
	child, parents := d.Columns[n.Child], d.Pick(n.Parents, 0, d.Rows())
	tied, masses := tiedRows(child, &d.Ties[n.Child])
	if quick, ok := c.Family.(momentFitter); ok && quick.Itself(c.Family) && len(tied) == 0 {
		n.Params = quick.FitMoments(d.Covariances(), n.Child, n.Parents)
		return nil
	}
	if len(tied) == 0 {
		n.Params, err = c.Family.Fit(c.Options, child, parents)
		return err
	}
	r := censored.Regress(child, &d.Ties[n.Child], parents)
	if c.Family.Info().Linear {
		n.Params = append(sdk.Params{r.Intercept, r.Deviation}, r.Weights...)
		return nil
	}
	child = slices.Clone(child)
	for k, i := range tied {
		mean := r.Intercept
		for m, weight := range r.Weights {
			mean += weight * parents[m][i]
		}
		low, high := (masses[k].Low-mean)/r.Deviation, (masses[k].High-mean)/r.Deviation
		child[i] = mean + r.Deviation*num.Between(low, high, num.Golden(k))
	}
	for round := 0; ; round++ {
		if n.Params, err = c.Family.Fit(c.Options, child, parents); err != nil || round == rounds {
			return err
		}
		if err := n.redraw(child, d.Columns, masses, tied); err != nil {
			return err
		}
	}
}

// redraw draws the child's tied rows from the node's copula.
func (n *node) redraw(child []float64, columns [][]float64, masses []sdk.Mass, tied []int) error {
	w, high, err := n.bounds(columns, masses, tied)
	if err != nil {
		return err
	}
	for k := range w {
		w[k] = num.Between(w[k], high[k], num.Golden(k))
	}
	drawn := make([]float64, len(tied))
	err = sdk.InvertCopula(n.copula, n.Params, w, n.parents(columns, tied), drawn)
	for k, i := range tied {
		child[i] = drawn[k]
	}
	return err
}

// tiedRows returns the rows in which z is tied, and their intervals.
func tiedRows(z []float64, ties *sdk.Ties) (rows []int, masses []sdk.Mass) {
	if ties.None() {
		return nil, nil
	}
	for i, score := range z {
		if m, tied := ties.Find(i, score); tied {
			rows = append(rows, i)
			masses = append(masses, m)
		}
	}
	return rows, masses
}

// bounds returns the innovations of the ends of the child's intervals in the
// tied rows.
func (n *node) bounds(columns [][]float64, masses []sdk.Mass, tied []int) (low, high []float64, err error) {
	both := slices.Concat(tied, tied)
	ends, w := make([]float64, len(both)), make([]float64, len(both))
	for k, m := range masses {
		ends[k], ends[len(tied)+k] = m.Low, m.High
	}
	err = n.copula.Normalize(n.Params, ends, n.parents(columns, both), w)
	return w[:len(tied)], w[len(tied):], err
}
