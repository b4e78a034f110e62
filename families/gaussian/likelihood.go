package gaussian

import (
	"math"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Bind implements sdk.Binder.
func (Copula) Bind(_ sdk.Options, d *sdk.Design) (sdk.Likelihood, error) {
	l := &likelihood{train: d.Covariances(), variance: make([]float64, len(d.Columns))}
	for c := range l.variance {
		l.variance[c] = l.train.At(c, c)
	}
	if d.Validation > 0 {
		l.validation = d.With(num.Rows(d.Columns, d.Rows()-d.Validation, d.Rows()), []int{0}).Covariances()
	}
	return l, nil
}

// likelihood gives −n/2·log(1 − R²), the gain over a child without parents.
type likelihood struct {
	train, validation *sdk.Moments
	variance          []float64
}

func (*likelihood) Close() error { return nil }

const block = 64

type workspace struct {
	family []int
	factor []float64
	rows   [][block]float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Extend factors the parents' covariance once. Each candidate then adds one row
// to the factor. Candidates go in blocks, so that the inner loops are long.
func (l *likelihood) Extend(q sdk.Query, out sdk.Fits) error {
	room := workspaces.Get().(*workspace)
	defer workspaces.Put(room)
	k, half := len(q.Parents), float64(l.train.Rows)/2
	room.family = append(append(room.family[:0], q.Parents...), q.Child)
	family := room.family
	room.factor = l.train.Submatrix(room.factor[:0], family)
	room.rows = slices.Grow(room.rows[:0], k+1)
	factor, _ := num.Cholesky(room.factor, k+1)
	residual := factor.Diagonal(k) * factor.Diagonal(k)
	floor := num.Singular * l.variance[q.Child]
	base := 0.0
	if k > 0 && floor > 0 {
		base = -half * math.Log(residual/l.variance[q.Child])
	}
	out.LogLik[0], out.Params[0] = base, float64(k)
	num.Fill(out.Params[1:], float64(k+1))

	rows := room.rows[:k+1]
	for start := 0; start < len(q.Candidates); start += block {
		candidates := q.Candidates[start:min(start+block, len(q.Candidates))]
		var explained [block]float64
		for i, member := range family {
			row := rows[i][:len(candidates)]
			l.train.Gather(row, member, candidates)
			for j, weight := range factor.Row(i) {
				num.AddScaled(row, -weight, rows[j][:])
			}
			if i < k {
				inverse := 1 / factor.Diagonal(i)
				for c := range row {
					row[c] *= inverse
					explained[c] += row[c] * row[c]
				}
			}
		}
		logLik := out.LogLik[1+start:]
		for c, candidate := range candidates {
			own := l.variance[candidate] - explained[c]
			if !(own > 100*num.Singular*l.variance[candidate]) || k+3 > l.train.Rows || floor == 0 {
				logLik[c] = math.Inf(-1)
				continue
			}
			r2 := rows[k][c] * rows[k][c] / (own * residual)
			if r2 < 0.01 { // the series of −log(1 − r²)
				logLik[c] = base + half*r2*(1+r2*(1.0/2+r2*(1.0/3+r2*(1.0/4+r2*(1.0/5+r2*(1.0/6+r2/7))))))
			} else if s := r2 / (2 - r2); s < 0.08 { // which is 2·atanh(s)
				q := s * s
				logLik[c] = base + 2*half*s*(1+q*(1.0/3+q*(1.0/5+q*(1.0/7+q*(1.0/9+q*(1.0/11+q/13))))))
			} else {
				logLik[c] = base - half*math.Log(max(1-r2, floor/residual))
			}
		}
	}
	if l.validation != nil {
		empty := l.validate(q.Child, nil)
		out.Validation[0] = l.validate(q.Child, q.Parents) - empty
		for c, candidate := range q.Candidates {
			out.Validation[1+c] = l.validate(q.Child, append(slices.Clone(q.Parents), candidate)) - empty
		}
	}
	return nil
}

// validate returns the log likelihood of the validation rows, up to a constant.
func (l *likelihood) validate(child int, parents []int) float64 {
	r, v := linear.Regress(l.train, child, parents), l.validation
	bias, square := v.Mean[child]-r.Intercept, v.At(child, child)
	for i, a := range parents {
		bias -= r.Weights[i] * v.Mean[a]
		square -= 2 * r.Weights[i] * v.At(child, a)
		for j, b := range parents {
			square += r.Weights[i] * r.Weights[j] * v.At(a, b)
		}
	}
	return -float64(v.Rows) * (math.Log(r.Deviation) + (square+bias*bias)/(2*r.Deviation*r.Deviation))
}
