package hindcast

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/internal/num"
)

// Outcome sets the forecasts of several models beside one another.
type Outcome struct {
	Steps int `json:"steps"`
	// Origins label the first step of each forecast.
	Origins []string `json:"origins"`
	Series  []string `json:"series"`
	// Season is the period of the naive baseline.
	Season int `json:"season"`
	// Models has the best first.
	Models []Summary `json:"models"`
	// Levels are those of the quantiles in the Fans.
	Levels []float64 `json:"levels"`
	// Fans are those of the first series, and of the total.
	Fans []Fan `json:"fans,omitempty"`
	// Recording names the one that the Fans are of, if there are several.
	Recording string `json:"recording,omitempty"`
}

// Accuracy is that of the forecasts of some cells.
type Accuracy struct {
	// CRPS is over the sum of the absolute values, and nil if that is 0.
	CRPS *float64 `json:"crps"`
	// MASE is the mean absolute scaled error of the median, and nil if no series had changed in its past.
	MASE *float64 `json:"mase"`
	// Coverage is the share within the central 90% interval, and nil if no value was seen.
	Coverage *float64 `json:"coverage"`
}

func (t Tally) accuracy() (a Accuracy) {
	if t.Size > 0 {
		a.CRPS = new(t.Loss / t.Size)
	}
	if t.ScaledCells > 0 {
		a.MASE = new(t.Scaled / t.ScaledCells)
	}
	if t.Cells > 0 {
		a.Coverage = new(t.Covered / t.Cells)
	}
	return a
}

// Summary is a model's result over all origins.
type Summary struct {
	Title    string `json:"title"`
	Baseline bool   `json:"baseline"`
	Accuracy
	// The total is the sum of all series.
	TotalCRPS     *float64 `json:"total_crps"`
	TotalCoverage *float64 `json:"total_coverage"`
	// Behind is the best model's lead in CRPS, paired origin by origin.
	Behind   assess.Estimate `json:"behind"`
	BySeries []Accuracy      `json:"by_series"`
	ByStep   []Accuracy      `json:"by_step"`
}

// Fan holds the last forecasts of a series, and what happened.
type Fan struct {
	Series string   `json:"series"`
	Times  []string `json:"times"`
	// Actual is nil where a value is missing.
	Actual    []*float32 `json:"actual"`
	Forecasts []Forecast `json:"forecasts"`
}

// Forecast is one in a Fan. Start is the position of its first step among the times.
type Forecast struct {
	Model     string `json:"model"`
	Start     int    `json:"start"`
	Quantiles Bands  `json:"quantiles"`
}

// Entry is a model's Score at each origin.
type Entry struct {
	Title    string
	Baseline bool
	Scores   []Score
}

func (e Entry) losses() []float64 {
	losses := make([]float64, len(e.Scores))
	for k, s := range e.Scores {
		losses[k] = s.Loss()
	}
	return losses
}

// Merge returns the sum of the scores, without fans.
func Merge(scores []Score) Score {
	all := Score{BySeries: make([]Tally, len(scores[0].BySeries)), ByStep: make([]Tally, len(scores[0].ByStep))}
	for _, s := range scores {
		all.Total.add(s.Total)
		for j, tally := range s.BySeries {
			all.BySeries[j].add(tally)
		}
		for step, tally := range s.ByStep {
			all.ByStep[step].add(tally)
		}
	}
	return all
}

// Rank compares the entries.
func (t *Trial) Rank(entries []Entry) *Outcome {
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(num.Sum(a.losses()), num.Sum(b.losses())) })
	o := &Outcome{Steps: t.Steps, Series: t.Series, Season: t.Season, Fans: t.fans(entries)}
	if len(t.recordings) > 1 {
		o.Recording = t.set.Take(t.longest).Sequences[0].Name
	}
	for k := range t.Origins {
		o.Origins = append(o.Origins, t.Time(t.first()+k*t.Every))
	}
	for _, at := range shown {
		o.Levels = append(o.Levels, level(at))
	}
	for _, e := range entries {
		o.Models = append(o.Models, t.summary(e, entries[0]))
	}
	return o
}

func (t *Trial) summary(e, best Entry) Summary {
	all := Merge(e.Scores)
	total := all.Total.accuracy()
	s := Summary{
		Title: e.Title, Baseline: e.Baseline, Accuracy: sum(all.ByStep).accuracy(),
		TotalCRPS: total.CRPS, TotalCoverage: total.Coverage, Behind: assess.Estimate{P: 1},
	}
	if size := sum(all.ByStep).Size; size > 0 {
		differences := e.losses()
		floats.Sub(differences, best.losses())
		sizes := slices.Repeat([]float64{size / float64(len(differences))}, len(differences))
		// Forecasts that do not overlap are nearly independent, and half their number allows for the rest.
		apart := float64(t.Origins) * min(float64(t.Every)/float64(t.Steps), 1)
		s.Behind = assess.CosineEstimate(differences, sizes, apart/2)
	}
	for _, tally := range all.BySeries {
		s.BySeries = append(s.BySeries, tally.accuracy())
	}
	for _, tally := range all.ByStep {
		s.ByStep = append(s.ByStep, tally.accuracy())
	}
	return s
}

// shownOrigins returns the number of last forecasts that a Fan holds, and the stride at which they do not overlap.
func (t *Trial) shownOrigins() (count, stride int) {
	const mostOrigins, mostSteps = 6, 600
	stride = (t.Steps + t.Every - 1) / t.Every
	return max(min(mostOrigins, mostSteps/t.Steps, (t.Origins-1)/stride+1), 1), stride
}

// mostFans is the number of series whose fans fit into a report.
func (t *Trial) mostFans() int {
	const allSteps = 15000
	count, _ := t.shownOrigins()
	return max(allSteps/(count*t.Steps), 1)
}

// fans shows the last forecasts of the best models and of the naive one, after as much history as a few of them.
func (t *Trial) fans(entries []Entry) (fans []Fan) {
	const mostModels = 3
	count, stride := t.shownOrigins()
	first := t.Origins - 1 - (count-1)*stride
	start := max(t.first()+first*t.Every-max(2*t.Steps, 24), 0)
	newFan := func(name string, columns [][]float64, pick func(Score) Bands) Fan {
		fan := Fan{Series: name}
		for row := start; row < t.longest.End-t.longest.Start; row++ {
			fan.Times = append(fan.Times, t.Time(row))
			fan.Actual = append(fan.Actual, sumAt(columns, t.longest.Start+row))
		}
		for rank, e := range entries {
			if rank >= mostModels && e.Title != NaiveTitle {
				continue
			}
			for k := first; k < t.Origins; k += stride {
				if len(e.Scores[k].Fans) > 0 {
					fan.Forecasts = append(fan.Forecasts, Forecast{e.Title, t.first() + k*t.Every - start, pick(e.Scores[k])})
				}
			}
		}
		return fan
	}
	for j, name := range t.Series[:min(len(t.Series), t.mostFans())] {
		fans = append(fans, newFan(name, t.actual[j:j+1], func(s Score) Bands { return s.Fans[j] }))
	}
	if len(t.Series) > 1 && len(t.recordings) == 1 {
		fans = append(fans, newFan("total", t.actual, func(s Score) Bands { return s.TotalFan }))
	}
	return fans
}

// sumAt returns the sum of a row's values, or nil if it has none.
func sumAt(columns [][]float64, row int) *float32 {
	total, seen := 0.0, false
	for _, x := range columns {
		if !math.IsNaN(x[row]) {
			total += x[row]
			seen = true
		}
	}
	if !seen {
		return nil
	}
	return new(num.Short(total))
}
