package spectrum

import (
	"fmt"
	"math"
	"math/cmplx"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// sample holds the Fourier coefficients of all sequences, each at its own
// frequency, which is how sequences of unequal lengths pool.
type sample struct {
	rows, longest int
	// frequency and weight are by coefficient. That at ½ is its own mirror image,
	// and counts half.
	frequency, weight []float64
	// coefficients is by series, and scaled so that E|c|² is the spectrum.
	coefficients [][]complex128
	// filters holds each series' autoregression, which was taken out.
	filters [][]float64
}

func newSample(d *sdk.Design, prewhiten bool) (*sample, error) {
	m := len(d.Names)
	s := &sample{rows: d.Rows(), coefficients: make([][]complex128, m), filters: make([][]float64, m)}
	var stretches [][2]int
	for k := range d.Starts {
		start, end := d.Stretch(k)
		n := end - start
		stretches = append(stretches, [2]int{start, end})
		s.longest = max(s.longest, n)
		for i, size := 1, padded(n); 2*i <= size; i++ {
			s.frequency = append(s.frequency, float64(i)/float64(size))
			s.weight = append(s.weight, min(float64(size-2*i+1)/2, 1)*float64(n)/float64(size))
		}
	}
	if need := max(4*m, 32); 2*len(s.frequency) < need || s.longest < 8 {
		return nil, fmt.Errorf("the spectrum of %d series needs at least %d rows, in sequences of at least 8, and there "+
			"are %d; give more rows or fewer series", m, need+1, s.rows)
	}
	if err := checkRank(d); err != nil {
		return nil, err
	}
	workers := min(runtime.GOMAXPROCS(0), m)
	parallel.Each(workers, func(worker int) {
		transforms := map[int]func([]float64) []complex128{}
		for j := worker; j < m; j += workers {
			pieces := centred(d.Columns[j], stretches)
			if prewhiten {
				s.filters[j] = whiten(pieces, min(32, s.longest/8))
			}
			for _, x := range slices.DeleteFunc(pieces, func(x []float64) bool { return len(x) < 2 }) {
				size := padded(len(x))
				if transforms[size] == nil {
					transforms[size] = transformer(size)
				}
				for _, c := range transforms[size](append(x, make([]float64, size-len(x))...))[1:] {
					s.coefficients[j] = append(s.coefficients[j], scale(c, 1/math.Sqrt(float64(len(x)))))
				}
			}
		}
	})
	return s, nil
}

func checkRank(d *sdk.Design) error {
	const least = 1e-5 // rounding to a few digits leaves this much of a determined series
	moments, m := d.Moments(), len(d.Names)
	r := num.Submatrix(nil, moments.Cov, len(moments.Mean), num.Indices(m))
	num.Correlate(r, m)
	factor, _ := num.Cholesky(r, m)
	for j, name := range d.Names {
		if factor.Diagonal(j)*factor.Diagonal(j) < least {
			return singular(name)
		}
	}
	return nil
}

func singular(name string) error {
	return fmt.Errorf("the spectrum is singular: %q is a combination of other series, as a duplicated channel is, or "+
		"any channel under an average reference; leave it out with --exclude", name)
}

// centred returns each stretch less its own mean.
func centred(column []float64, stretches [][2]int) (pieces [][]float64) {
	for _, stretch := range stretches {
		x := slices.Clone(column[stretch[0]:stretch[1]])
		floats.AddConst(-stat.Mean(x, nil), x)
		pieces = append(pieces, x)
	}
	return pieces
}

// whiten replaces the pieces by the errors of an autoregression, and returns its
// coefficients. Burg's method fits it, and BIC chooses its order. A flat spectrum
// can be smoothed without leakage or bias, and no coherence depends on a filter
// of one series.
func whiten(pieces [][]float64, most int) (filter []float64) {
	// Each round leaves the errors of its order in forward, from that row on.
	var forward, backward [][]float64
	rows := 0.0
	for _, x := range pieces {
		forward = append(forward, slices.Clone(x))
		backward = append(backward, slices.Clone(x))
		rows = rows + float64(len(x))
	}
	var a []float64
	for order, bic, least := 1, 0.0, 0.0; order <= most && order <= len(filter)+12; order++ {
		var cross, power float64
		for k, f := range forward {
			if len(f) > order {
				f, b := f[order:], backward[k][:len(f)-order]
				cross = cross + 2*floats.Dot(f, b)
				power = power + floats.Dot(f, f) + floats.Dot(b, b)
			}
		}
		reflection := cross / power
		if !(math.Abs(reflection) < 1-1e-9) {
			break
		}
		shrink := math.Sqrt(1 - reflection*reflection)
		for k, f := range forward {
			floats.Scale(shrink, f[:min(order, len(f))]) // the first rows keep a lower order, at the same variance
			for t := order; t < len(f); t++ {
				f[t], backward[k][t-order] = f[t]-reflection*backward[k][t-order], backward[k][t-order]-reflection*f[t]
			}
		}
		reversed := slices.Clone(a)
		slices.Reverse(reversed)
		floats.AddScaled(a, -reflection, reversed)
		a = append(a, reflection)
		bic += 2*rows*math.Log(shrink) + math.Log(rows)
		if bic < least {
			least, filter = bic, slices.Clone(a)
			for k, f := range forward {
				copy(pieces[k], f)
			}
		}
	}
	return filter
}

// colour is the factor that gives series j its own spectrum back.
func (s *sample) colour(j int, frequency float64) complex128 {
	response := complex(1, 0)
	turn := cmplx.Rect(1, -2*math.Pi*frequency)
	power := complex(1, 0)
	for _, a := range s.filters[j] {
		power *= turn
		response -= scale(power, a)
	}
	return 1 / response
}
