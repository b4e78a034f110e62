package reach

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/families/network/internal/confound"
	"github.com/dcbn/dcbn/internal/linear"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Screen looks for what a graph misses at longer lags.
type Screen struct {
	*confound.Adjusted
	// Graph holds each child's parents, and Allowed says which variables' past it may have.
	Graph   [][]int
	Allowed func(child, variable int) bool
	// Inflation holds, by child, the number of rows that are worth an independent one.
	Inflation []float64
	// Reach is the longest lag to try, and Curves asks for dependence that is not monotone too.
	Reach  int
	Curves bool

	// residuals, scores and folds, the sizes of the scores, are by variable. The residuals lack the first Reach rows.
	residuals, scores, folds [][]float64
}

// hit is a pair's best probe, with its gain less its price, in nats for independent rows.
type hit struct {
	probe
	gain float64
}

// Run returns the lags to add, the weightiest first, and each pair's gain beyond chance as [child][variable].
func (s *Screen) Run() (lags []int, gains [][]float64) {
	const material, enoughRows = 0.1, 4096
	d, rows := len(s.Graph), min(s.Rows(), enoughRows)
	s.Reach = min(s.Reach, s.Rows()/len(s.Starts)/10) // each stretch loses as many rows as the longest lag
	probes := s.probes(rows)
	if len(probes) == 0 {
		return nil, nil
	}
	s.gather(rows)
	hits, near := s.best(probes), s.nearGains()
	gains = num.Columns(d, d)
	delays := make([][]delay, d)
	parallel.Each(d, func(child int) {
		for j, h := range hits[child] {
			gains[child][j] = h.gain / float64(rows-s.Reach)
			if j == child || !s.Allowed(child, j) {
				continue
			}
			if found := s.delay(child, j, h); found.gain > near[j][child] {
				delays[child] = append(delays[child], found)
			}
		}
	})
	byLag, far := map[int]float64{}, 0.0
	for _, found := range slices.Concat(delays...) {
		byLag[found.lag] += found.gain
		far += found.gain
	}
	if far < material*num.Sum(slices.Concat(near...)) {
		return nil, gains
	}
	lags = slices.DeleteFunc(slices.Sorted(maps.Keys(byLag)), func(lag int) bool { return slices.Contains(s.Lags, lag) })
	slices.SortStableFunc(lags, func(a, b int) int { return cmp.Compare(byLag[b], byLag[a]) })
	return lags, gains
}

// gather takes the first rows of the residuals, of the variables, and of their sizes.
func (s *Screen) gather(rows int) {
	d := len(s.Graph)
	s.residuals, s.scores, s.folds = num.Columns(d, rows-s.Reach), num.Columns(d, rows), num.Columns(d, rows)
	parallel.Each(d, func(j int) {
		copy(s.residuals[j], s.Residual(j, s.Graph[j])[s.Reach:])
		standardize(s.residuals[j])
		copy(s.scores[j], s.Columns[j])
		standardize(s.scores[j])
		for i, z := range s.Raw.Columns[j][:rows] {
			s.folds[j][i] = min(math.Abs(z), 2)
		}
		standardize(s.folds[j])
	})
}

// standardize gives x mean 0 and, unless it is constant, deviation 1.
func standardize(x []float64) {
	mean, deviation := num.MeanDeviation(x)
	floats.AddConst(-mean, x)
	if deviation > num.Singular {
		floats.Scale(1/deviation, x)
	}
}

// best returns the best hit of each pair, as [child][variable].
func (s *Screen) best(probes []probe) [][]hit {
	const together = 48
	d, rows := len(s.Graph), float64(len(s.residuals[0]))
	hits := make([][]hit, d)
	for child := range hits {
		hits[child] = make([]hit, d)
	}
	parallel.EachBlock(d, together, func(start, end int) {
		var products []float64
		columns, room := make([][]float64, end-start), num.Columns(end-start, len(s.residuals[0]))
		for _, p := range probes {
			price := p.price()
			for k := range columns {
				columns[k] = s.column(start+k, p, room[k])
			}
			products = num.Cross(products, s.residuals, columns)
			for at, product := range products {
				child, j := at/len(columns), start+at%len(columns)
				gain, best := product*product/rows/s.Inflation[child]/2, &hits[child][j]
				if gain-price > best.gain {
					*best = hit{p, gain - price}
				}
			}
		}
	})
	return hits
}

// nearGains returns what each variable's columns in the graph gain each other child, in nats a row.
func (s *Screen) nearGains() [][]float64 {
	d := len(s.Graph)
	gains := num.Columns(d, d)
	parallel.Each(d, func(child int) {
		parents := s.Graph[child]
		with := linear.Regress(s.Covariances(), child, s.Given(child, parents))
		for _, parent := range parents {
			if j := parent % d; j != child && with.Deviation > 0 {
				others := slices.DeleteFunc(slices.Clone(parents), func(column int) bool { return column%d == j })
				without := linear.Regress(s.Covariances(), child, s.Given(child, others))
				gains[child][j] = math.Log(without.Deviation / with.Deviation)
			}
		}
	})
	return gains
}
