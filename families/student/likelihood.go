package student

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/mvt"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// grid holds the values of ν that the search tries.
var grid = [...]float64{3, 5.5, 10, 22, 100}

// likelihood takes correlations from the normal scores and ν from the grid, so
// a family costs a few passes over tabulated quantiles and no fitting.
type likelihood struct {
	design *sdk.Design
	values [len(grid)][]func() []float64
	// scratch holds spare columns.
	scratch sync.Pool
}

// Bind implements sdk.Binder.
func (Copula) Bind(_ sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	l := &likelihood{design: d}
	l.scratch.New = func() any { return new(make([]float64, d.Rows())) }
	for g, nu := range grid {
		for _, column := range d.Columns {
			l.values[g] = append(l.values[g], sync.OnceValue(func() []float64 { return num.NewStudent(nu).Values(column) }))
		}
	}
	return l, nil
}

func (*likelihood) Close() error { return nil }

func (l *likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	m := l.design.Covariances()
	f := &family{likelihood: l, columns: append(slices.Sorted(slices.Values(q.Parents)), q.Child)}
	defer f.release()
	r := m.Submatrix(nil, f.columns)
	num.Correlate(r, len(f.columns))
	f.factor, _ = num.Cholesky(r, len(f.columns))

	g := len(grid) / 2 // each search for ν starts where the last ended
	for i := range out.LogLik {
		parents, candidate := len(q.Parents), none
		if i > 0 {
			parents, candidate = parents+1, q.Candidates[i-1]
		}
		out.LogLik[i], out.Validation[i], out.Params[i] = 0, 0, 0
		if parents == 0 {
			continue
		}
		out.Params[i] = float64(parents + 1)
		if parents+3 > m.Rows {
			out.LogLik[i] = math.Inf(-1)
			continue
		}
		g, out.LogLik[i] = mvt.Climb(len(grid), g, func(g int) float64 { return f.logLik(g, candidate, training) })
		if l.design.Validation > 0 {
			out.Validation[i] = f.logLik(g, candidate, validation)
		}
	}
	return nil
}

// none stands for no candidate.
const none = -1

// The parts of a design's rows.
const (
	training = iota
	validation
)

// family holds a query's parents and then its child, whitened once for all candidates.
type family struct {
	*likelihood
	columns  []int
	factor   num.Factor
	white    [len(grid)]*whitened
	borrowed []*[]float64
}

// whitened is a family under one ν.
type whitened struct {
	e [][]float64
	// q is |e|² over the parents, and alone the child's Σ log(1 + y²/ν) in each part.
	q     []float64
	alone [2]float64
}

func (f *family) column() []float64 {
	spare := f.scratch.Get().(*[]float64)
	f.borrowed = append(f.borrowed, spare)
	return *spare
}

func (f *family) release() {
	for _, spare := range f.borrowed {
		f.scratch.Put(spare)
	}
}

func (f *family) rows(part int) (start, end int) {
	if part == training {
		return 0, f.design.Rows() - f.design.Validation
	}
	return f.design.Rows() - f.design.Validation, f.design.Rows()
}

func (f *family) whiten(g int) *whitened {
	if f.white[g] != nil {
		return f.white[g]
	}
	w, last := &whitened{q: f.column()}, len(f.columns)-1
	child := f.values[g][f.columns[last]]()
	floats.MulTo(w.q, child, child)
	for part := range w.alone {
		start, end := f.rows(part)
		sum := num.NewLogSum()
		sum.AddKernels(w.q[start:end], grid[g])
		w.alone[part] = sum.Total()
	}
	clear(w.q)
	for k, column := range f.columns {
		e := f.column()
		mvt.Residual(e, f.values[g][column](), w.e, f.factor.Row(k), 0)
		floats.Scale(1/f.factor.Diagonal(k), e)
		w.e = append(w.e, e)
		for i := 0; i < len(e) && k < last; i++ {
			w.q[i] += e[i] * e[i]
		}
	}
	f.white[g] = w
	return w
}

// logLik is mvt.LogLik of the child given the parents and a candidate. The candidate is
// whitened twice: against the parents, and against them and the child.
func (f *family) logLik(g, candidate, part int) float64 {
	const block = 256
	w, nu, k := f.whiten(g), grid[g], len(f.columns)-1
	parents, diagonal := k, f.factor.Diagonal(k)
	var weights []float64
	var onChild, before, after float64
	if candidate != none {
		weights, before, after = f.regress(candidate)
		onChild = weights[k]
		parents++
		diagonal *= math.Sqrt(before / after)
	}

	var u, given, all [block]float64
	givens, alls := num.NewLogSum(), num.NewLogSum()
	first, end := f.rows(part)
	for start := first; start < end; start += block {
		n := min(block, end-start)
		if candidate != none {
			mvt.Residual(u[:n], f.values[g][candidate]()[start:], w.e, weights[:k], start)
		}
		q, child := w.q[start:][:n], w.e[k][start:][:n]
		for i, rest := range u[:n] {
			given[i] = q[i] + rest*rest*before
			rest -= onChild * child[i]
			all[i] = q[i] + child[i]*child[i] + rest*rest*after
		}
		givens.AddKernels(given[:n], nu)
		alls.AddKernels(all[:n], nu)
	}
	dof := nu + float64(parents)
	return float64(end-first)*mvt.LogConstant(nu, parents, diagonal) +
		dof/2*givens.Total() - (dof+1)/2*alls.Total() + (nu+1)/2*w.alone[part]
}

// regress returns a candidate's weights on the whitened columns, and its precision given
// the parents and given the child too.
func (f *family) regress(candidate int) (weights []float64, before, after float64) {
	m, k := f.design.Covariances(), len(f.columns)-1
	for _, column := range f.columns {
		variances := max(m.At(candidate, candidate)*m.At(column, column), 1e-300)
		weights = append(weights, m.At(column, candidate)/math.Sqrt(variances))
	}
	f.factor.Forward(weights)
	rest := max(1-num.Dot(weights[:k], weights), num.Singular)
	return weights, 1 / rest, 1 / max(rest-weights[k]*weights[k], num.Singular*rest)
}
