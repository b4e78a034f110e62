package terms

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// Candidate is some regressors that enter a regression together, or not at all.
type Candidate struct {
	Columns [][]float64
	// Price is what it must add to the log likelihood, in nats. At −Inf it is forced in, as a constant may be.
	Price float64
	// The first of a Family to enter pays Entry as well. So a season must be clear, and the harmonics that refine
	// it need not be.
	Family int
	Entry  float64
}

// Forced returns a candidate that always enters.
func Forced(columns ...[]float64) Candidate { return Candidate{Columns: columns, Price: math.Inf(-1)} }

// Selection is a fitted regression.
type Selection struct {
	// Weights holds those of each candidate's columns, or nil if it did not enter. Variances are those of the
	// weights, and Gains is what the log likelihood would lose without a candidate that entered.
	Weights, Variances [][]float64
	Gains              []float64
	// Squares is the residual sum of squares, and Free its degrees of freedom.
	Squares, Free float64
}

// Select regresses y on the candidates that pay their price, by adding the best and dropping any that no longer
// pays. The errors should be white, with so many degrees of freedom; a row that is 0 throughout counts for nothing.
// A column that the others determine gets the weight 0.
func Select(y []float64, candidates []Candidate, free float64) Selection {
	var columns [][]float64
	s := &stepwise{candidates: candidates, entered: make([]bool, len(candidates)), free: free}
	for _, c := range candidates {
		s.starts = append(s.starts, len(columns))
		columns = append(columns, c.Columns...)
	}
	s.table = newSweep(num.Gram(append(columns, y)), len(columns)+1)
	for k, c := range candidates {
		if math.IsInf(c.Price, -1) {
			s.toggle(k)
		}
	}
	for range 4 * len(candidates) { // each move raises the profit, so this bound is seldom met
		best, most := -1, 0.0
		for k := range candidates {
			profit := s.gain(k) - s.price(k)
			if s.entered[k] {
				profit = -profit
			}
			if profit > most {
				best, most = k, profit
			}
		}
		if best < 0 {
			break
		}
		s.toggle(best)
	}
	return s.result()
}

type stepwise struct {
	candidates []Candidate
	// starts holds the first column of each candidate.
	starts  []int
	entered []bool
	table   *sweep
	free    float64
	spare   sweep
}

func (s *stepwise) price(k int) float64 {
	c := s.candidates[k]
	for other := 0; other < len(s.candidates) && c.Entry != 0; other++ {
		if other != k && s.entered[other] && s.candidates[other].Family == c.Family {
			return c.Price
		}
	}
	return c.Price + c.Entry
}

func (s *stepwise) toggle(k int) {
	s.entered[k] = !s.entered[k]
	for c := range s.candidates[k].Columns {
		s.free -= s.table.set(s.starts[k]+c, s.entered[k])
	}
}

// gain returns the log likelihood with candidate k, less that without it.
func (s *stepwise) gain(k int) float64 {
	width := len(s.candidates[k].Columns)
	s.table.part(&s.spare, s.starts[k], width)
	free := s.free
	for c := range width {
		free -= s.spare.set(c, !s.entered[k])
	}
	ratio := math.Abs(math.Log(s.table.squares() / s.spare.squares()))
	if free = min(free, s.free); free < 2 || math.IsNaN(ratio) {
		return 0
	}
	return free * ratio / 2
}

func (s *stepwise) result() Selection {
	n := len(s.candidates)
	out := Selection{
		Weights: make([][]float64, n), Variances: make([][]float64, n), Gains: make([]float64, n),
		Squares: s.table.squares(), Free: s.free,
	}
	for k, c := range s.candidates {
		if !s.entered[k] {
			continue
		}
		out.Gains[k] = s.gain(k)
		out.Weights[k] = make([]float64, len(c.Columns))
		out.Variances[k] = make([]float64, len(c.Columns))
		for i := range c.Columns {
			if at := s.starts[k] + i; s.table.swept[at] {
				out.Weights[k][i] = s.table.row(at)[s.table.n-1]
				out.Variances[k][i] = -s.table.row(at)[at] * out.Squares / max(s.free, 1)
			}
		}
	}
	return out
}

// sweep is a Gram matrix, with the response last, under Goodnight's reversible sweep operator.
type sweep struct {
	a     []float64
	n     int
	swept []bool
	// sizes holds the columns' own sums of squares.
	sizes []float64
}

func newSweep(gram []float64, n int) *sweep {
	s := &sweep{a: gram, n: n, swept: make([]bool, n), sizes: make([]float64, n)}
	for k := range n {
		s.sizes[k] = s.row(k)[k]
	}
	if largest := slices.Max(append(s.sizes[:n-1:n-1], 0)); largest > 0 {
		for k, size := range s.sizes[:n-1] {
			s.sizes[k] = max(size, 1e-16*largest) // a column of rounding errors is none
		}
	}
	return s
}

func (s *sweep) row(k int) []float64 { return s.a[k*s.n:][:s.n] }

// squares is what the swept columns leave of the response. An exact fit leaves a trace.
func (s *sweep) squares() float64 { return max(s.a[len(s.a)-1], 1e-13*s.sizes[s.n-1]) }

// part copies some consecutive columns, and the response, to dst.
func (s *sweep) part(dst *sweep, start, width int) {
	dst.n = width + 1
	dst.swept = append(dst.swept[:0], s.swept[start:start+width]...)
	dst.sizes = append(append(dst.sizes[:0], s.sizes[start:start+width]...), s.sizes[s.n-1])
	dst.a = dst.a[:0]
	for k := range dst.n {
		row := s.row(s.n - 1)
		if k < width {
			row = s.row(start + k)
		}
		dst.a = append(append(dst.a, row[start:start+width]...), row[s.n-1])
	}
}

// set sweeps column k in or out, and returns the change in the number of regressors.
func (s *sweep) set(k int, in bool) float64 {
	const determined = 1e-8
	pivots := s.row(k)
	pivot := pivots[k]
	if s.swept[k] == in || in && !(pivot > determined*s.sizes[k]) {
		return 0
	}
	sign := math.Copysign(1, pivot)
	for i := range s.n {
		if row := s.row(i); i != k {
			share := row[k] / pivot
			for j, x := range pivots {
				row[j] -= share * x
			}
			row[k] = sign * share
		}
	}
	for j := range pivots {
		pivots[j] *= sign / pivot
	}
	pivots[k] = -1 / pivot
	s.swept[k] = in
	return sign
}
