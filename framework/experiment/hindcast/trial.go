// Package hindcast judges forecasts of many steps, made from rolling origins, by what
// then happened.
package hindcast

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// Options say where forecasts start, and how far they go.
type Options struct {
	// Steps is the length of a forecast. The last one ends with the data.
	Steps int
	// Origins are Every rows apart. Refit and Window are those of a rolling.Schedule. Each has a default.
	Origins, Every, Refit, Window int
	// Season is the period of the naive forecast, and so of MASE. Without it there is neither.
	Season int
	// Past is the fewest rows that a recording must have before an origin, to be forecast from it.
	Past int
	// Samples is the number of paths, a multiple of query.Batches.
	Samples int
	// Exogenous matches the columns whose future is given to the models.
	Exogenous []string
	// Changes judges returns or differences as they are modelled, and not as levels.
	Changes bool
	Seed    uint64
}

// Trial is the forecasts that every model must make. The recordings of a panel are
// lined up by their last rows, and rows are counted in the longest.
type Trial struct {
	Options
	// Series are the columns that are forecast, and actual their values.
	Series []string
	actual [][]float64

	set        *dataset.Set
	exogenous  []int
	recordings []dataset.Span
	longest    dataset.Span
}

// NewTrial takes a prepared set.
func NewTrial(set *dataset.Set, o Options) (*Trial, error) {
	given, err := wildcard.Mark(o.Exogenous, set.Names)
	if err != nil {
		return nil, fmt.Errorf("exogenous: %w", err)
	}
	t := &Trial{Options: o, set: set}
	for j, name := range set.Names {
		if given[j] {
			t.exogenous = append(t.exogenous, j)
			continue
		}
		values, _ := set.Levels(j)
		if values == nil || o.Changes {
			values = set.Columns[j]
		}
		t.Series = append(t.Series, name)
		t.actual = append(t.actual, values)
	}
	t.findRecordings()
	t.schedule()
	if t.first() < max(o.Past, 2) {
		return nil, fmt.Errorf("%d forecasts of %d steps, %d rows apart, leave too few of the %d rows to fit to; "+
			"ask for fewer origins or steps", t.Origins, t.Steps, t.Every, t.longest.End-t.longest.Start)
	}
	return t, nil
}

// Recordings returns the rows of each recording, and of the longest.
func Recordings(set *dataset.Set) (all []dataset.Span, longest dataset.Span) {
	for k, q := range set.Sequences {
		if k == 0 || q.Name != set.Sequences[k-1].Name {
			all = append(all, dataset.Span{Start: q.Start})
		}
		all[len(all)-1].End = q.End
	}
	return all, slices.MaxFunc(all, byLength)
}

func byLength(a, b dataset.Span) int { return (a.End - a.Start) - (b.End - b.Start) }

// findRecordings ends each at its last row with a value to forecast. Later ones hold exogenous futures at most.
func (t *Trial) findRecordings() {
	t.recordings, _ = Recordings(t.set)
	for k := range t.recordings {
		for r := &t.recordings[k]; r.End > r.Start && sumAt(t.actual, r.End-1) == nil; {
			r.End--
		}
	}
	t.longest = slices.MaxFunc(t.recordings, byLength)
}

// schedule completes the options: forecasts that do not overlap fill the last rows, and a few models share them.
func (t *Trial) schedule() {
	const mostOrigins, heldShare, mostFits = 20, 0.25, 4
	held := int(heldShare * float64(t.longest.End-t.longest.Start))
	t.Every = cmp.Or(t.Every, t.Steps)
	t.Origins = cmp.Or(t.Origins, min(max((held-t.Steps)/t.Every+1, 1), mostOrigins))
	t.Refit = cmp.Or(t.Refit, (t.Origins+mostFits-1)/mostFits)
}

func (t *Trial) first() int {
	return t.longest.End - t.longest.Start - t.Steps - (t.Origins-1)*t.Every
}

// Stints returns the work of each fitted model.
func (t *Trial) Stints() []rolling.Stint {
	return rolling.Schedule{First: t.first(), Count: t.Origins, Every: t.Every, Refit: t.Refit, Window: t.Window}.Stints()
}

// place returns the set's row for a row of the schedule, in one recording, or its first.
func (t *Trial) place(recording dataset.Span, row int) int {
	return max(recording.End-(t.longest.End-t.longest.Start-row), recording.Start)
}

// Training returns the rows that a stint's model is fitted to.
func (t *Trial) Training(s rolling.Stint) *dataset.Set {
	var spans []dataset.Span
	for _, r := range t.recordings {
		if span := (dataset.Span{Start: t.place(r, s.Train.Start), End: t.place(r, s.Train.End)}); span.End > span.Start {
			spans = append(spans, span)
		}
	}
	return t.set.Take(spans...)
}

// Time labels a row of the schedule.
func (t *Trial) Time(row int) string { return t.set.TimeLabel(t.longest.Start + row) }

// A Forecaster returns paths of the trial's Series for the steps after some rows of its
// set, as [series][step·Samples + path]. It reads no later row but the exogenous columns'.
type Forecaster func(ctx context.Context, past dataset.Span) ([][]float64, error)

// Judge scores the forecasts from each origin.
func (t *Trial) Judge(ctx context.Context, f Forecaster, origins iter.Seq[rolling.Origin]) ([]Score, error) {
	var scores []Score
	for origin := range origins {
		s, err := t.judge(ctx, f, origin)
		if err != nil {
			return nil, err
		}
		scores = append(scores, s)
	}
	return scores, nil
}

// judge scores the forecasts of all recordings from one origin.
func (t *Trial) judge(ctx context.Context, f Forecaster, origin rolling.Origin) (Score, error) {
	s := Score{BySeries: make([]Tally, len(t.Series)), ByStep: make([]Tally, t.Steps)}
	totalPaths := make([]float64, t.Steps*t.Samples)
	total := slices.Repeat([]float64{math.NaN()}, t.Steps)
	for _, r := range t.recordings {
		past := dataset.Span{Start: r.Start, End: t.place(r, origin.Next.Start)}
		steps := t.unbrokenSteps(past)
		if steps == 0 {
			continue
		}
		paths, err := f(ctx, past)
		if err != nil {
			return s, fmt.Errorf("the forecast of %s: %w", t.set.TimeLabel(past.End), err)
		}
		for j, x := range t.actual {
			begun := !num.AllMissing(x[past.Start:past.End])
			scale := naiveError(x[past.Start:past.End], t.Season)
			fan := make([][]float64, t.Steps)
			for step := 0; step < steps && begun; step++ {
				value, draws := x[past.End+step], paths[j][step*t.Samples:][:t.Samples]
				if !math.IsNaN(value) {
					floats.Add(totalPaths[step*t.Samples:][:t.Samples], draws)
					total[step] = num.Sum(num.Observed([]float64{total[step], value}))
				}
				fan[step] = quantiles(draws)
				tally := tally(fan[step], value, scale)
				s.BySeries[j].add(tally)
				s.ByStep[step].add(tally)
			}
			if r == t.longest && j < t.mostFans() {
				s.Fans = append(s.Fans, bands(fan))
			}
		}
	}
	fan := make([][]float64, t.Steps)
	for step, value := range total {
		if !math.IsNaN(value) {
			fan[step] = quantiles(totalPaths[step*t.Samples:][:t.Samples])
			s.Total.add(tally(fan[step], value, 0))
		}
	}
	s.TotalFan = bands(fan)
	if loss := sum(s.ByStep).Loss + s.Total.Loss; !(loss < 1e300) {
		return s, fmt.Errorf("the forecast of %s is not finite", t.Time(origin.Next.Start))
	}
	return s, nil
}

// unbrokenSteps counts the steps that follow the past without a hole in time. It is 0
// if too few rows lead up to them.
func (t *Trial) unbrokenSteps(past dataset.Span) int {
	k, _ := slices.BinarySearchFunc(t.set.Sequences, past.End+1, func(q dataset.Sequence, row int) int {
		return q.End - row
	})
	q := t.set.Sequences[k]
	if past.End-q.Start < max(t.Past, 2) {
		return 0
	}
	return min(q.End-past.End, t.Steps)
}

// quantiles sorts the draws, and returns their quantiles at 0.05, 0.10, …, 0.95.
func quantiles(draws []float64) []float64 {
	slices.Sort(draws)
	all := make([]float64, levels)
	for k := range all {
		// The ith of n draws has the share i/(n+1) of further ones below it.
		whole, part := math.Modf(min(max(level(k)*float64(len(draws)+1)-1, 0), float64(len(draws)-1)))
		below, above := draws[int(whole)], draws[min(int(whole)+1, len(draws)-1)]
		all[k] = below + part*(above-below)
	}
	return all
}
