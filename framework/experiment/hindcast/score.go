package hindcast

import (
	"math"

	"github.com/dcbn/dcbn/internal/num"
)

// levels is the number of quantiles that a forecast is judged by.
const levels = 19

func level(k int) float64 { return float64(k+1) / (levels + 1) }

// Tally holds sums over some cells, so that tallies add up.
type Tally struct {
	// Loss is the CRPS, as twice the mean pinball loss of the quantiles, and Size the absolute value.
	Loss, Size float64
	// Covered counts those of the Cells that lie in the central 90% interval.
	Covered, Cells float64
	// Scaled is the median's absolute error over the naive forecast's in the past, for the ScaledCells that have one.
	Scaled, ScaledCells float64
}

// tally scores one cell. It has no scaled error unless naiveError is positive.
func tally(quantiles []float64, actual, naiveError float64) Tally {
	if math.IsNaN(actual) {
		return Tally{}
	}
	t := Tally{Size: math.Abs(actual), Cells: 1}
	for k, quantile := range quantiles {
		miss := actual - quantile
		t.Loss += 2 * max(level(k)*miss, (level(k)-1)*miss) / levels
	}
	if actual >= quantiles[0] && actual <= quantiles[levels-1] {
		t.Covered = 1
	}
	if naiveError > 0 {
		t.Scaled = math.Abs(actual-quantiles[levels/2]) / naiveError
		t.ScaledCells = 1
	}
	return t
}

// naiveError is the scale of MASE: the mean absolute change over a period or, in a past too short for one, over a step.
func naiveError(past []float64, period int) float64 {
	if period >= len(past) {
		period = 1
	}
	total, seen := 0.0, 0.0
	for row := period; row < len(past); row++ {
		if change := math.Abs(past[row] - past[row-period]); !math.IsNaN(change) {
			total += change
			seen++
		}
	}
	return total / max(seen, 1)
}

func (t *Tally) add(other Tally) {
	t.Loss += other.Loss
	t.Size += other.Size
	t.Covered += other.Covered
	t.Cells += other.Cells
	t.Scaled += other.Scaled
	t.ScaledCells += other.ScaledCells
}

func sum(tallies []Tally) (all Tally) {
	for _, t := range tallies {
		all.add(t)
	}
	return all
}

// Score is how the forecasts from one origin fared.
type Score struct {
	BySeries, ByStep []Tally
	// Total is of the sum of all series.
	Total Tally
	// Fans are those of the first series in the longest recording.
	Fans     []Bands
	TotalFan Bands
}

// Loss is that of all series and steps.
func (s Score) Loss() float64 { return sum(s.ByStep).Loss }

// shown are the positions of the quantiles in Bands.
var shown = []int{0, 4, 9, 14, 18}

// Bands hold a forecast's quantiles, as [level][step].
type Bands [][]float32

// bands takes all quantiles by step, up to the first step that has none.
func bands(fan [][]float64) Bands {
	b := make(Bands, len(shown))
	for step := 0; step < len(fan) && fan[step] != nil; step++ {
		for k, at := range shown {
			b[k] = append(b[k], num.Short(fan[step][at]))
		}
	}
	return b
}
