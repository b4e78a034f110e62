package clock

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// Rhythm is how time moves from one row to the next: by even steps, through the
// months, or through the open times of each week. Model files hold it.
type Rhythm struct {
	// Dated and Unit are those of the Axis.
	Dated bool    `json:"dated,omitempty"`
	Unit  float64 `json:"unit,omitempty"`
	// Step is the usual difference, or 0 if there is no pair of rows.
	Step float64 `json:"step,omitempty"`
	// Phase is the time of step 0.
	Phase float64 `json:"phase,omitempty"`
	// Regular says that most rows are one step apart.
	Regular bool `json:"regular,omitempty"`
	// Rounded says that uneven steps come from rounding the times.
	Rounded bool `json:"rounded,omitempty"`
	// Months is the step of a series that follows the months, and Days says where
	// in each of its months the rows fall.
	Months int        `json:"months,omitempty"`
	Days   []monthDay `json:"days,omitempty"`
	// Open lists the steps of the week that have rows, unless all have.
	Open week `json:"open,omitempty"`
	// Zone names the clock that the rows follow, if they are not written in it.
	Zone string `json:"zone,omitempty"`
	// ByWall says that a step is an hour shorter or longer when the clocks change.
	ByWall bool `json:"by_wall,omitempty"`
	// skip counts the steps that lie between two rows of a thinned series.
	skip int
}

// Infer finds the rhythm of recordings, each with its times in rising order.
func Infer(recordings [][]float64, axis Axis) Rhythm {
	r := Rhythm{Dated: axis.Dated, Unit: axis.Unit, Zone: scheduleZone(recordings, axis)}
	axis = r.local(axis)
	steps := differences(recordings, identity)
	if len(steps) == 0 {
		return r
	}
	r.Step = median(steps)
	if axis.Dated && r.inferMonths(recordings, steps, axis) {
		return r
	}
	if axis.Dated && near(steps[0], Day) && r.Step < 3.5*Day {
		daily := Rhythm{Dated: true, Unit: axis.Unit, Step: Day, Regular: true, Zone: r.Zone}
		daily.align(recordings, axis)
		if daily.inferWeek(recordings, axis) {
			return daily
		}
	}
	count, sum := 0.0, 0.0
	for _, step := range steps {
		if near(step, r.Step) {
			count, sum = count+1, sum+step
		}
	}
	r.Regular = count >= 0.5*float64(len(steps)) && steps[len(steps)/10] > r.Step/2
	if len(recordings) == 1 && len(steps) >= 20 && count < 0.9*float64(len(steps)) {
		if step, even := evenButRounded(recordings[0], steps[0]); even {
			r.Step, r.Regular, r.Rounded = step, true, true
			return r
		}
	}
	switch {
	case onGrid(steps):
		r.Step, r.Regular = steps[0], true
	case !r.Regular:
		return r
	case r.followsWall(recordings, axis):
		r.ByWall = true
	case axis.Dated && steps[len(steps)/10] == steps[len(steps)*9/10]:
	case !axis.Dated || r.Step < Day:
		r.Step = Round(sum / count)
	}
	// A logger that is late now and then still means whole seconds.
	if whole := math.Round(r.Step/Second) * Second; axis.Dated && math.Abs(whole-r.Step) < 1e-3*r.Step {
		r.Step = whole
	}
	r.align(recordings, axis)
	if axis.Dated && r.Step >= Second && r.Step < Day && math.Mod(Day, r.Step) == 0 &&
		steps[len(steps)-1] >= max(2*r.Step, Hour/2) {
		r.inferWeek(recordings, axis)
	}
	return r
}

// onGrid reports whether the sorted steps are whole multiples of a smallest that is common,
// however many rows are absent.
func onGrid(steps []float64) bool {
	return len(steps) >= 20 && steps[len(steps)/4] == steps[0] && median(steps) > steps[0] &&
		steps[len(steps)-1] > 2*steps[0] &&
		!slices.ContainsFunc(steps, func(step float64) bool { return math.Mod(step, steps[0]) != 0 })
}

// align sets the phase by the last row. A row just before a whole step belongs to it.
func (r *Rhythm) align(recordings [][]float64, axis Axis) {
	times := recordings[len(recordings)-1]
	last := axis.Wall(times[len(times)-1])
	r.Phase = last - r.Step*math.Floor(last/r.Step+1.0/32)
}

// Round removes the noise that sums and differences leave in the last digits.
func Round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}

func near(step, usual float64) bool { return math.Abs(step-usual) < usual/2 }

func median(sorted []float64) float64 { return sorted[(len(sorted)-1)/2] }

// Steady reports whether nearly all steps of a recording are the same, as those of events are not even by chance.
func Steady(times []float64) bool {
	steps := differences([][]float64{times}, identity)
	return steps[len(steps)*3/4] < 1.15*steps[len(steps)/4]
}

// MedianStep returns the median step of recordings, one of which must have two times.
func MedianStep(recordings [][]float64) float64 { return median(differences(recordings, identity)) }

func identity(t float64) float64 { return t }

// differences returns the sorted steps of a function of time.
func differences(recordings [][]float64, f func(float64) float64) []float64 {
	var steps []float64
	for _, times := range recordings {
		steps = slices.Grow(steps, len(times))
		for i := 1; i < len(times); i++ {
			steps = append(steps, f(times[i])-f(times[i-1]))
		}
	}
	slices.Sort(steps)
	return steps
}

// evenButRounded reports whether times lie on a line, to their resolution.
func evenButRounded(times []float64, resolution float64) (step float64, even bool) {
	step = (times[len(times)-1] - times[0]) / float64(len(times)-1)
	for i, t := range times {
		if math.Abs(t-times[0]-float64(i)*step) > resolution {
			return 0, false
		}
	}
	return step, true
}

// Every returns the rhythm of every nth row.
func (r Rhythm) Every(n int) Rhythm {
	r.skip = n*r.Stride() - 1
	return r
}

// Unthinned undoes Every.
func (r Rhythm) Unthinned() Rhythm {
	r.skip = 0
	return r
}

// Valid reports whether a stored rhythm is one that Infer could have found.
func (r Rhythm) Valid() bool {
	return (r.Zone == "" || slices.Contains(zoneIDs, r.Zone)) &&
		(r.Step > 0 || !r.Regular) && (r.Months > 0) == (len(r.Days) > 0) && (r.Open == nil || r.Open.size() >= 1)
}

// Alike reports whether two rhythms count the same rows, if from another origin.
func (r Rhythm) Alike(other Rhythm) bool {
	return r.Regular == other.Regular && r.Months == other.Months && len(r.Days) == len(other.Days) &&
		r.Zone == other.Zone && slices.Equal(r.Open, other.Open) &&
		(r.Months > 0 || math.Abs(r.Step-other.Step) <= 0.01*r.Step)
}

// Stride returns the number of steps from one row to the next.
func (r Rhythm) Stride() int { return r.skip + 1 }

// Business reports whether the series skips weekends or nights, and so holidays too.
func (r Rhythm) Business() bool { return r.Open != nil }

// Counts reports whether Place tells the steps of times.
func (r Rhythm) Counts() bool { return r.Regular && !r.Rounded }

// Place returns the number of steps from a fixed origin to a time, by the local
// clock.
func (r Rhythm) Place(t float64, axis Axis) float64 {
	return math.Floor(r.place(r.local(axis).Wall(t)) / float64(r.Stride()))
}

func (r Rhythm) place(wall float64) float64 {
	switch {
	case r.Months > 0:
		return r.placeInMonths(wall)
	case r.Business():
		return r.Open.before(r.slot(wall), r.slotsInWeek())
	}
	return r.slot(wall)
}

// slot counts the steps up to a time, open or not.
func (r Rhythm) slot(wall float64) float64 { return math.Floor((wall-r.Phase)/r.Step + 0.5) }

// After returns the time some steps after t. Holidays are not foreseen.
func (r Rhythm) After(t float64, steps int, axis Axis) float64 {
	steps *= r.Stride()
	axis = r.local(axis)
	switch {
	case r.Months > 0:
		return axis.Instant(r.afterMonths(axis.Wall(t), steps))
	case r.Business():
		slot := r.slot(axis.Wall(t))
		next := r.Open.slot(r.Open.before(slot+1, r.slotsInWeek())+float64(steps-1), r.slotsInWeek())
		return axis.Instant(axis.Wall(t) + (next-slot)*r.Step)
	case r.ByWall:
		return axis.Instant(axis.Wall(t) + float64(steps)*r.Step)
	case r.Dated:
		return t + math.Round(float64(steps)*r.Step)
	}
	return Round(t + float64(steps)*r.Step)
}

// Absent returns the number of rows that are absent between two times. A
// holiday is no absence.
func (r Rhythm) Absent(before, after float64, axis Axis) int {
	if !r.Counts() || r.Months == 0 && after-before < 1.5*r.Step {
		return 0
	}
	steps := math.Round((after - before) / r.Step)
	if r.Months > 0 || r.Business() || r.ByWall {
		axis = r.local(axis)
		before, after = axis.Wall(before), axis.Wall(after)
		if r.Business() && after-before <= longestClosure && math.Floor(before/Day) != math.Floor(after/Day) {
			return 0
		}
		steps = r.place(after) - r.place(before)
	}
	return max(0, int(min(steps, math.MaxInt32))/r.Stride()-1)
}

// Rate returns the rows per second, or 0 if that is not constant and known.
func (r Rhythm) Rate() float64 {
	if !r.Regular || r.Months > 0 || r.Business() {
		return 0
	}
	return Round(r.Unit / r.Step / float64(r.Stride()))
}

// Periods returns the steps in a day, a week and a year: 0 for those that the
// rhythm does not follow.
func (r Rhythm) Periods() (day, week, year float64) {
	const daysInYear = 365.25
	switch {
	case !r.Counts():
	case r.Months > 0:
		year = float64(12*len(r.Days)) / float64(r.Months)
	case r.Business():
		day, week = r.Open.inDay(Day/r.Step), r.Open.size()
		year = week * daysInYear / 7
	case r.Dated:
		day = Day / r.Step
		week, year = 7*day, daysInYear*day
	case r.Unit > 0 && r.Step >= 60*r.Unit:
		day = Day / Second * r.Unit / r.Step
	}
	n := float64(r.Stride())
	return day / n, week / n, year / n
}

// Holds reports whether recordings, whose own rhythm is given, can be a stretch of
// a series with this one. A few rows may well suggest another.
func (r Rhythm) Holds(recordings [][]float64, own Rhythm, axis Axis) bool {
	const enough = 20
	axis = r.local(axis)
	steps := differences(recordings, func(t float64) float64 { return r.place(axis.Wall(t)) })
	switch {
	case len(steps) == 0:
		return true
	case len(steps) < enough:
		return steps[0] == 1 || steps[0] == 0 && median(steps) == 1 && !r.Business() || len(steps) == 1 && steps[0] > 0
	case own.Business() && !r.Business():
		return false
	case r.Months == 0 && own.Regular && math.Abs(own.Step/r.Step-1) > 0.01:
		return false
	}
	return steps[len(steps)/10] == 1
}

// String puts the rhythm in words.
func (r Rhythm) String() string {
	step, months := r.Step*float64(r.Stride()), r.Months*r.Stride()
	switch {
	case !r.Regular:
		return "irregular"
	case len(r.Days) > 1:
		return fmt.Sprintf("%.3g times a month", float64(len(r.Days))/float64(months))
	case months == 1:
		return "monthly"
	case months > 0:
		return fmt.Sprintf("every %d months", months)
	case r.Business() && r.Step < Day:
		return fmt.Sprintf("every %v in business hours", time.Duration(step*1e3))
	case r.Business() && step > Day:
		return fmt.Sprintf("every %g business days", step/Day)
	case r.Business():
		return "business days"
	case r.Dated && step == Day:
		return "daily"
	case r.Dated && step > Day:
		return fmt.Sprintf("every %g days", step/Day)
	case r.Unit > 0:
		return "every " + time.Duration(math.Round(step/r.Unit*1e9)).String()
	}
	return fmt.Sprintf("every %g", step)
}
