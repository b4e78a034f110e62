package confound

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk/terms"
)

// trial offers one shared confound after another to the probes: the residuals of
// the modelled variables, less the confounds taken so far.
type trial struct {
	*Adjusted
	probes [][]float64
	// lasting are the variables that stay autocorrelated at long lags, as a season or a
	// drift makes them.
	lasting [][]float64
}

func (t *trial) offerAll() {
	if len(t.probes) < 2 {
		return
	}
	recordings, positions := t.recordings()
	t.offerRecordings(recordings, positions)
	t.offerResponses()
	t.offerDrift(recordings, positions)
	t.offerSeasons(recordings, positions)
}

// offer takes the regressors if they explain more than chance of two probes, or of
// all together: what moves one variable alone joins none. The confounds may cost a
// third of the rows.
func (t *trial) offer(name string, r regressors) (taken bool) {
	const level, together = 0.05, 3.5
	if r.count() == 0 || 3*(t.Params+r.count()) > t.Rows() {
		return false
	}
	scores := make([]float64, len(t.probes))
	parallel.Each(len(scores), func(k int) {
		x := t.probes[k]
		if variance := num.Dot(x, x) / float64(len(x)-t.Params); variance > 0 {
			scores[k] = num.ChiSquareScore(r.explained(x)/variance, float64(r.count()))
		}
	})
	slices.Sort(scores)
	count := float64(len(scores))
	if scores[len(scores)-2] < -num.Quantile(level/count) && num.Sum(scores) < together*math.Sqrt(count) {
		return false
	}
	parallel.Each(len(t.probes), func(k int) { r.remove(t.probes[k]) })
	t.removers = append(t.removers, r.remove)
	t.Params += r.count()
	if !slices.Contains(t.Found, name) {
		t.Found = append(t.Found, name)
	}
	return true
}

// offerSeries offers what is new in the series, which it overwrites.
func (t *trial) offerSeries(name string, series [][]float64) (taken bool) {
	var ds directions
	for _, x := range series {
		t.Remove(x)
		ds = ds.with(x)
	}
	return t.offer(name, ds)
}

func (t *trial) offerRecordings(recordings []recording, positions []float64) {
	if len(recordings) < 2 {
		return
	}
	numbers := make([]float64, len(positions))
	for k, r := range recordings {
		num.Fill(numbers[r.start:r.end], float64(k))
	}
	t.offer("offsets between recordings", newGroups(numbers))
	t.offer("the mean response in a trial", newGroups(positions))
}

// offerDrift offers each recording Legendre polynomials of time, and as many again
// while they are taken, or some variables are lasting.
func (t *trial) offerDrift(recordings []recording, positions []float64) {
	const highest, rowsPerDegree = 16, 25
	own := make([]directions, len(recordings))
	for degree := 2; degree <= highest; degree *= 2 {
		var added directions
		for k, r := range recordings {
			if r.end-r.start < rowsPerDegree*degree {
				continue
			}
			known, rows := len(own[k]), &terms.Rows{Steps: positions[r.start:r.end]}
			for index := known + 1; index <= degree; index++ {
				trend := terms.Term{Kind: terms.Trend, Index: index, To: max(floats.Max(rows.Steps), 1)}
				own[k] = own[k].with(trend.Columns(rows)[0])
			}
			for _, d := range own[k][known:] {
				added = append(added, direction{r.start, d.values})
			}
		}
		if !t.offer("drift", added) && (degree >= highest/2 || len(t.lasting) < 2) {
			return
		}
	}
}

// offerResponses offers the lags of each exogenous series, a few at a time, until
// several in a row are declined. The design's own lags stay, as parents.
func (t *trial) offerResponses() {
	const together, patience, longest, mostCells = 8, 32, 256, 5e7
	for j, outside := range t.Exogenous {
		for first, last := 1, 0; outside && first <= min(last+patience, longest); first += together {
			if float64(t.Params)*float64(t.Rows()) > mostCells {
				return
			}
			var series [][]float64
			for lag := first; lag < first+together; lag++ {
				if !slices.Contains(t.Lags, lag) {
					series = append(series, t.Earlier(t.Whole.Columns[j], lag))
				}
			}
			if t.offerSeries("responses to "+t.Names[j], series) {
				last = first + together
			}
		}
	}
}

// lasts reports whether x is more autocorrelated at some long lags than the first of so
// many autoregressions would be.
func lasts(x []float64, among int) bool {
	const level = 0.01
	shares := [...]int{23, 17, 13, 11, 7}
	x = x[:min(len(x), enough)]
	n, squares := float64(len(x)), num.Dot(x, x)
	rho := func(lag int) float64 { return num.Dot(x[lag:], x) / squares }
	sum, near := 0.0, min(math.Pow(rho(1), 2), 0.9)
	for _, share := range shares {
		far := rho(1 + len(x)/share)
		sum += n * far * far * (1 - near) / (1 + near) // Bartlett's variance
	}
	return num.ChiSquareScore(sum, float64(len(shares))) > -num.Quantile(level/float64(among))
}
