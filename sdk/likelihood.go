package sdk

import (
	"slices"

	"github.com/dcbn/dcbn/internal/num"

	"gonum.org/v1/gonum/floats"
)

// Likelihood tells the search how well sets of parents explain a child.
// Extend may be called concurrently. A result depends on the set of parents,
// never on their order.
type Likelihood interface {
	// Extend fills out with 1+len(q.Candidates) entries: first for q.Parents
	// alone, then for q.Parents with each candidate in turn.
	Extend(q Query, out Fits) error
	Close() error
}

// Query names columns of a Design.
type Query struct {
	Child      int
	Parents    []int
	Candidates []int
}

// Fits are the results of fitting one child to several sets of parents. The
// empty set has zero in all three.
type Fits struct {
	// LogLik is the summed log ratio in nats, or -Inf for a set that cannot
	// be fitted.
	LogLik []float64
	// Validation is the same on the design's validation rows, if it has any.
	Validation []float64
	// Params counts free parameters.
	Params []float64
}

// NewFits returns room for n results.
func NewFits(n int) Fits {
	all := make([]float64, 3*n)
	return Fits{all[:n:n], all[n : 2*n : 2*n], all[2*n:]}
}

// Slice returns entries i up to j.
func (f Fits) Slice(i, j int) Fits { return Fits{f.LogLik[i:j], f.Validation[i:j], f.Params[i:j]} }

// Binder is a Copula that scores parent sets faster than by fitting each.
type Binder interface {
	Bind(o Options, d *Design) (Likelihood, error)
}

// Bind returns the family's own Likelihood for d or else one that fits every
// set of parents afresh, and counts each of the Params as free.
func Bind(c Copula, o Options, d *Design) (Likelihood, error) {
	if own, ok := c.(Binder); ok {
		if l, err := own.Bind(o, d); !unsupported(err) {
			return l, err
		}
	}
	return refit{c, o, d}, nil
}

type refit struct {
	copula  Copula
	options Options
	design  *Design
}

func (refit) Close() error { return nil }

func (r refit) Extend(q Query, out Fits) error {
	d := r.design
	train := d.Rows() - d.Validation
	ratio := make([]float64, d.Rows())
	for i := range out.LogLik {
		set := slices.Clone(q.Parents)
		if i > 0 {
			set = append(set, q.Candidates[i-1])
		}
		if len(set) == 0 {
			out.LogLik[i] = 0
			out.Validation[i] = 0
			out.Params[i] = 0
			continue
		}
		slices.Sort(set)
		p, err := r.copula.Fit(r.options, d.Columns[q.Child][:train], d.Pick(set, 0, train))
		if err != nil {
			return err
		}
		if err := r.copula.LogDensity(p, d.Columns[q.Child], d.Pick(set, 0, d.Rows()), ratio); err != nil {
			return err
		}
		out.LogLik[i] = num.Sum(ratio[:train])
		out.Validation[i] = floats.Sum(ratio[train:])
		out.Params[i] = float64(len(p))
	}
	return nil
}
