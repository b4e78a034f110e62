package assess

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

// Transients returns the rows at which one of the marked columns starts to rise
// sharply: where x(t) − x(t − span) first exceeds its median by threshold
// robust deviations (1.48 times the median absolute deviation, in that
// sequence), after at least quiet rows in which it did not.
func Transients(set *dataset.Set, marked []bool, span, quiet int, threshold float64) (events []dataset.Event) {
	for _, q := range set.Sequences {
		for j, column := range set.Columns {
			if !marked[j] || q.End-q.Start <= span {
				continue
			}
			rises := floats.SubTo(make([]float64, q.End-q.Start-span), column[q.Start+span:q.End], column[q.Start:q.End-span])
			sorted := num.Sample(num.Observed(rises), 5000)
			if len(sorted) == 0 {
				continue
			}
			median := sorted[len(sorted)/2]
			for k, rise := range sorted {
				sorted[k] = math.Abs(rise - median)
			}
			slices.Sort(sorted)
			limit := median + threshold*1.4826*sorted[len(sorted)/2]
			last := -quiet - 1
			for k, rise := range rises {
				if rise > limit {
					if k-last > quiet {
						events = append(events, dataset.Event{Row: q.Start + span + k, Label: set.Names[j]})
					}
					last = k
				}
			}
		}
	}
	slices.SortStableFunc(events, func(a, b dataset.Event) int { return a.Row - b.Row })
	return events
}

// Distances place rows in bins by their signed distance from the nearest event
// of their sequence.
type Distances struct {
	// Width is that of a bin in rows, and Reach the bins on each side of 0.
	Width, Reach int
	// Bin is by row, and -1 if no event is within the window.
	Bin []int8
}

// NewDistances covers window rows on each side of the set's events.
func NewDistances(set *dataset.Set, window int) *Distances {
	const mostReach = 20
	d := &Distances{Width: (window + mostReach - 1) / mostReach, Bin: slices.Repeat([]int8{-1}, set.Rows())}
	d.Reach = window / d.Width
	next := 0
	for _, q := range set.Sequences {
		for row := q.Start; row < q.End; row++ {
			for next < len(set.Events) && set.Events[next].Row < row {
				next++
			}
			nearest := math.MaxInt32
			for _, e := range set.Events[max(next-1, 0):min(next+1, len(set.Events))] {
				if offset := row - e.Row; e.Row >= q.Start && e.Row < q.End && max(offset, -offset) < max(nearest, -nearest) {
					nearest = offset
				}
			}
			if bin := int(math.Round(float64(nearest) / float64(d.Width))); max(bin, -bin) <= d.Reach {
				d.Bin[row] = int8(d.Reach + bin)
			}
		}
	}
	return d
}

// Take returns the distances of some spans of the rows.
func (d *Distances) Take(spans ...dataset.Span) *Distances {
	if d == nil {
		return nil
	}
	return &Distances{d.Width, d.Reach, dataset.Gather(d.Bin, spans)}
}

// shifts is the number of shifted curves, whose range is then a 95% band.
const shifts = 39

// Curve holds sums by bin of distance, so that trials add up.
type Curve struct {
	Width  int       `json:"width"`
	Counts []float64 `json:"counts"`
	// Gains has the true curve first, then those with the events shifted.
	Gains [][]float64 `json:"gains"`
}

// curve sums the gains of the steps by bin. A chance curve moves all events by one
// random shift, which keeps their clusters, and each by up to their usual spacing
// more: a common shift alone would put periodic events back in step with themselves.
func (d *Distances) curve(steps []int, gains []float64) *Curve {
	c := &Curve{d.Width, make([]float64, 2*d.Reach+1), num.Columns(1+shifts, 2*d.Reach+1)}
	n := len(steps)
	windows := d.windows(steps)
	for _, w := range windows {
		for _, row := range steps[w.Start:w.End] {
			c.Counts[d.Bin[row]]++
		}
	}
	spacing := usualSpacing(windows, n)
	random := num.Random(uint64(n), len(windows))
	for shift, sums := range c.Gains {
		common := random.IntN(n)
		for _, w := range windows {
			offset := 0
			if shift > 0 {
				offset = common + random.IntN(spacing)
			}
			for k := w.Start; k < w.End; k++ {
				sums[d.Bin[steps[k]]] += gains[(k+offset)%n]
			}
		}
	}
	return c
}

// windows returns the positions among the steps that are near each event.
func (d *Distances) windows(steps []int) (windows []dataset.Span) {
	previous := int8(-1)
	for k, row := range steps {
		bin := d.Bin[row]
		if bin >= 0 {
			if previous < 0 || bin < previous {
				windows = append(windows, dataset.Span{Start: k})
			}
			windows[len(windows)-1].End = k + 1
		}
		previous = bin
	}
	return windows
}

// usualSpacing is the median distance between windows, or n if there is none.
func usualSpacing(windows []dataset.Span, n int) int {
	if len(windows) < 2 {
		return n
	}
	spacings := make([]int, len(windows)-1)
	for k := range spacings {
		spacings[k] = windows[k+1].Start - windows[k].Start
	}
	slices.Sort(spacings)
	return spacings[len(spacings)/2]
}

// Add returns the curve of both trials. c may be nil, and is reused.
func (c *Curve) Add(other *Curve) *Curve {
	if c == nil {
		return other
	}
	floats.Add(c.Counts, other.Counts)
	for shift := range c.Gains {
		floats.Add(c.Gains[shift], other.Gains[shift])
	}
	return c
}

// Point is the mean gain at one distance from an event, with the band that
// shifted events give.
type Point struct {
	Steps int `json:"steps"`
	// Seconds is 0 if the rate is unknown.
	Seconds float64 `json:"seconds"`
	Rows    int     `json:"rows"`
	Gain    float64 `json:"gain"`
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
}

// Points returns the bins that hold any rows.
func (c *Curve) Points(rate float64) (points []Point) {
	for bin, count := range c.Counts {
		if count == 0 {
			continue
		}
		p := Point{
			Steps: (bin - len(c.Counts)/2) * c.Width, Rows: int(count), Gain: c.Gains[0][bin] / count,
			Low: math.Inf(1), High: math.Inf(-1),
		}
		for _, shifted := range c.Gains[1:] {
			p.Low = min(p.Low, shifted[bin]/count)
			p.High = max(p.High, shifted[bin]/count)
		}
		if rate > 0 {
			p.Seconds = float64(p.Steps) / rate
		}
		points = append(points, p)
	}
	return points
}
