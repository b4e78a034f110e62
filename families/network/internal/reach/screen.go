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

	// residuals and news are by variable, and of one length. So are folds, the sizes of the variables.
	residuals, news, folds [][]float64
}

// hit is a pair's best probe, with its gain in nats for independent rows.
type hit struct {
	probe
	gain float64
}

// Run returns the lags to add, the weightiest first, and each pair's gain beyond chance as [child][variable].
func (s *Screen) Run() (lags []int, gains [][]float64) {
	const level, material, enoughRows = 0.01, 0.1, 4096
	d, rows := len(s.Graph), min(s.Rows(), enoughRows)
	s.Reach = min(s.Reach, s.Rows()/len(s.Starts)/10) // each stretch loses as many rows as the longest lag
	probes := s.probes(rows)
	if len(probes) == 0 {
		return nil, nil
	}
	s.gather(rows)
	hits, near := s.best(probes), s.nearGains()
	least := math.Pow(num.Quantile(level/float64(2*d*(d-1)*len(probes))), 2) / 2
	byLag, far, all := map[int]float64{}, 0.0, 0.0
	gains = num.Columns(d, d)
	for child := range d {
		for j, h := range hits[child] {
			share := h.gain / float64(rows-s.Reach)
			gains[child][j] = max(h.gain-math.Log(float64(len(probes))), 0) / float64(rows-s.Reach)
			all += near[child][j]
			if h.gain > least && share > near[child][j]+near[j][child] && s.Allowed(child, j) {
				far += share
				byLag[s.sharpest(child, j, h.probe)] += share
			}
		}
	}
	if far < material*all {
		return nil, gains
	}
	lags = slices.DeleteFunc(slices.Sorted(maps.Keys(byLag)), func(lag int) bool { return slices.Contains(s.Lags, lag) })
	slices.SortStableFunc(lags, func(a, b int) int { return cmp.Compare(byLag[b], byLag[a]) })
	return lags, gains
}

// gather takes the first rows of the residuals, of what its own past leaves of each variable, and of its size.
func (s *Screen) gather(rows int) {
	d := len(s.Graph)
	s.residuals, s.news, s.folds = num.Columns(d, rows-s.Reach), num.Columns(d, rows), num.Columns(d, rows)
	parallel.Each(d, func(j int) {
		copy(s.residuals[j], s.Residual(j, s.Graph[j])[s.Reach:])
		standardize(s.residuals[j])
		linear.Subtract(s.news[j], s.Columns, linear.Regress(s.Moments(), j, s.Given(j, []int{d + j})))
		standardize(s.news[j])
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
			for k := range columns {
				columns[k] = s.column(start+k, p, room[k])
			}
			products = num.Cross(products, s.residuals, columns)
			for at, product := range products {
				child, j := at/len(columns), start+at%len(columns)
				if gain := product * product / rows / s.Inflation[child] / 2; gain > hits[child][j].gain && child != j {
					hits[child][j] = hit{p, gain}
				}
			}
		}
	})
	return hits
}

// sharpest returns the lag within a probe at which a variable says most of the child.
func (s *Screen) sharpest(child, j int, p probe) (best int) {
	most := -1.0
	for lag := p.first; lag <= p.last; lag++ {
		if size := math.Abs(num.Dot(s.residuals[child], s.column(j, probe{lag, lag, p.folded}, nil))); size > most {
			best, most = lag, size
		}
	}
	return best
}

// nearGains returns what each variable's columns in the graph gain each other child, in nats a row.
func (s *Screen) nearGains() [][]float64 {
	d := len(s.Graph)
	gains := num.Columns(d, d)
	parallel.Each(d, func(child int) {
		parents := s.Graph[child]
		with := linear.Regress(s.Moments(), child, s.Given(child, parents))
		for _, parent := range parents {
			if j := parent % d; j != child && with.Deviation > 0 {
				others := slices.DeleteFunc(slices.Clone(parents), func(column int) bool { return column%d == j })
				gains[child][j] = math.Log(linear.Regress(s.Moments(), child, s.Given(child, others)).Deviation / with.Deviation)
			}
		}
	})
	return gains
}
