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

// mostOrder bounds the autoregression that whitens a series.
const mostOrder = 32

// sample holds the Fourier coefficients of all sequences, each at its own
// frequency, which is how sequences of unequal lengths pool.
type sample struct {
	rows, longest int
	// frequency and weight are by coefficient, in ascending frequency. That at ½ is its
	// own mirror image, and counts half.
	frequency, weight []float64
	// coefficients is by series, and scaled so that E|c|² is the weight times the spectrum.
	coefficients [][]complex128
	// filters holds each series' autoregression, which was taken out.
	filters     [][]float64
	dispersions []dispersion
	// fine holds each pair's periodogram, added up in fineBins bins.
	fineBins int
	fine     [][]complex128
	echoes   [][]echo
	// shifts holds the rows by which each series was moved earlier.
	shifts []int
}

// pairAt is the position of series i and j ≤ i in a list of all pairs.
func pairAt(i, j int) int { return i*(i+1)/2 + j }

// newSample takes the design's variables to have inflation times fewer degrees of freedom than rows.
func newSample(d *sdk.Design, prewhiten bool, inflation float64) (*sample, error) {
	m := len(d.Names)
	s := &sample{rows: d.Rows(), coefficients: make([][]complex128, m), filters: make([][]float64, m)}
	s.shifts = make([]int, m)
	order := s.placeFrequencies(d)
	if need := max(4*m, 32); 2*len(s.frequency) < need || s.longest < 8 {
		return nil, fmt.Errorf("the spectrum of %d series needs at least %d rows, in sequences of at least 8, and there "+
			"are %d; give more rows or fewer series", m, need+1, s.rows)
	}
	if err := checkRank(d); err != nil {
		return nil, err
	}
	whitened := make([][]float64, m)
	workers := min(runtime.GOMAXPROCS(0), m)
	parallel.Each(workers, func(worker int) {
		transforms := transforms{}
		for j := worker; j < m; j += workers {
			pieces := centred(d, j)
			if prewhiten {
				s.filters[j] = whiten(pieces, min(mostOrder, s.longest/8))
			}
			whitened[j] = slices.Concat(pieces...)
			s.coefficients[j] = num.Pick(transforms.of(pieces), order)
			for k, weight := range s.weight {
				s.coefficients[j][k] = scale(s.coefficients[j][k], math.Sqrt(weight))
			}
		}
	})
	s.dispersions = dispersions(whitened, inflation)
	s.addUpFinely()
	s.echoes = s.findEchoes()
	s.align()
	return s, nil
}

// placeFrequencies lists the frequencies of all stretches, and returns the order that sorted them.
func (s *sample) placeFrequencies(d *sdk.Design) (order []int) {
	for k := range d.Starts {
		start, end := d.Stretch(k)
		n := end - start
		s.longest = max(s.longest, n)
		for i, size := 1, padded(n); 2*i <= size; i++ {
			s.frequency = append(s.frequency, float64(i)/float64(size))
			s.weight = append(s.weight, min(float64(size-2*i+1)/2, 1)*float64(n)/float64(size))
		}
	}
	order = make([]int, len(s.frequency))
	floats.ArgsortStable(s.frequency, order)
	s.weight = num.Pick(s.weight, order)
	return order
}

// transforms keeps a transformer for each length.
type transforms map[int]func([]float64) []complex128

// of returns the Fourier coefficients of each piece in turn, over the root of its length.
func (t transforms) of(pieces [][]float64) (coefficients []complex128) {
	for _, x := range pieces {
		if len(x) < 2 {
			continue
		}
		size := padded(len(x))
		if t[size] == nil {
			t[size] = transformer(size)
		}
		for _, c := range t[size](append(x, make([]float64, size-len(x))...))[1:] {
			coefficients = append(coefficients, scale(c, 1/math.Sqrt(float64(len(x)))))
		}
	}
	return coefficients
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

// centred returns each stretch of a variable less its own mean.
func centred(d *sdk.Design, j int) (pieces [][]float64) {
	for k := range d.Starts {
		start, end := d.Stretch(k)
		x := slices.Clone(d.Columns[j][start:end])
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
		rows += float64(len(x))
	}
	var a []float64
	for order, bic, least := 1, 0.0, 0.0; order <= most && order <= len(filter)+12; order++ {
		var cross, power float64
		for k, f := range forward {
			if len(f) > order {
				f, b := f[order:], backward[k][:len(f)-order]
				cross += 2 * num.Dot(f, b)
				power += num.Dot(f, f) + num.Dot(b, b)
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
		num.AddScaled(a, -reflection, reversed)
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

// colour is the factor that gives series j its own spectrum, and its place in time, back.
func (s *sample) colour(j int, frequency float64) complex128 {
	response := complex(1, 0)
	turn := cmplx.Rect(1, -2*math.Pi*frequency)
	power := complex(1, 0)
	for _, a := range s.filters[j] {
		power *= turn
		response -= scale(power, a)
	}
	return cmplx.Rect(1, -2*math.Pi*frequency*float64(s.shifts[j])) / response
}
