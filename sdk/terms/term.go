package terms

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// Kind is a kind of Term. Model files hold these numbers.
type Kind int

// The kinds of term, with the fields that each reads.
const (
	// Harmonic is the cosine and the sine of a Period.
	Harmonic Kind = iota
	// Trend is Legendre's polynomial of degree Index between the steps From and To. Outside them it is level.
	Trend
	// DayOfMonth is 1 on the day Index of each month, or on the last if that is LastDay.
	DayOfMonth
	// Date is 1 on a day of each year, whose Index is 100·month + day.
	Date
	// Holiday is 1 so many days after each day of Rows.Holidays[Index] as Lag says.
	Holiday
	// Input is Rows.Inputs[Index], such as a response to an exogenous series.
	Input
	// Span is 1 from the step From to the step To: an outlier, a temporary change or, up to +Inf, a shift in level.
	Span
	// Transition rises from 0 to 1 on a logistic curve, by three quarters between the steps From and To.
	Transition
)

// LastDay is the Index of the last day of a month.
const LastDay = 32

// Term is a regressor, or a pair of them.
type Term struct {
	Kind     Kind
	Index    int
	Lag      int
	Period   float64
	From, To float64
}

// Rows are some rows of a clock, past or future. Only Steps is needed by every term.
type Rows struct {
	Steps []float64
	Dates sdk.Dates
	// Holidays holds the days of each, ascending, and Inputs is indexed [input][row].
	Holidays, Inputs [][]float64

	days []day
}

// NewRows returns rows that are safe for concurrent use.
func NewRows(steps []float64, dates sdk.Dates, holidays, inputs [][]float64) *Rows {
	r := &Rows{Steps: steps, Dates: dates, Holidays: holidays, Inputs: inputs}
	if len(dates.Days) > 0 {
		r.calendar()
	}
	return r
}

// Slice returns a view of the rows from start up to end.
func (r *Rows) Slice(start, end int) *Rows {
	part := *r
	part.Steps = r.Steps[start:end]
	part.Inputs = num.Rows(r.Inputs, start, end)
	if r.days != nil {
		part.days = r.days[start:end]
	}
	return &part
}

// day is the date of a row.
type day struct {
	number float64
	// date is 100·month + day, and last says that it ends a month.
	date int
	last bool
}

func (r *Rows) calendar() []day {
	const secondsInDay = 86400
	if r.days != nil {
		return r.days
	}
	r.days = make([]day, len(r.Steps))
	for i, step := range r.Steps {
		number := r.Dates.Day(step)
		if i > 0 && number == r.days[i-1].number {
			r.days[i] = r.days[i-1]
			continue
		}
		at := time.Unix(int64(number)*secondsInDay, 0).UTC()
		_, month, date := at.Date()
		r.days[i] = day{number, 100*int(month) + date, date >= 28 && at.Add(24*time.Hour).Day() == 1}
	}
	return r.days
}

// Width returns the number of the term's regressors.
func (t Term) Width() int {
	if t.Kind == Harmonic {
		return 2
	}
	return 1
}

// Columns returns the term's regressors in those rows.
func (t Term) Columns(r *Rows) [][]float64 {
	columns := num.Columns(t.Width(), len(r.Steps))
	switch t.Kind {
	case Harmonic:
		for i, step := range r.Steps {
			if i > 0 && step == r.Steps[i-1] { // the same step on another path
				columns[0][i], columns[1][i] = columns[0][i-1], columns[1][i-1]
				continue
			}
			turns := step / t.Period
			columns[1][i], columns[0][i] = math.Sincos(2 * math.Pi * (turns - math.Floor(turns)))
		}
	case Trend:
		for i, step := range r.Steps {
			columns[0][i] = legendre(t.Index, min(max(2*(step-t.From)/(t.To-t.From)-1, -1), 1))
		}
	case Transition:
		for i, step := range r.Steps {
			columns[0][i] = num.Logistic(2*(2*step-t.From-t.To)/(t.To-t.From), 0, 1)
		}
	case Input:
		copy(columns[0], r.Inputs[t.Index])
	default:
		for i := range r.Steps {
			if t.Covers(r, i) {
				columns[0][i] = 1
			}
		}
	}
	return columns
}

// Covers reports whether a term that is 0 or 1 is 1 in row i.
func (t Term) Covers(r *Rows, i int) bool {
	switch t.Kind {
	case DayOfMonth:
		d := r.calendar()[i]
		return d.date%100 == t.Index || d.last && t.Index == LastDay
	case Date:
		return r.calendar()[i].date == t.Index
	case Holiday: // a weekly row holds the seven days from its own on
		first, days := r.calendar()[i].number-float64(t.Lag), r.Holidays[t.Index]
		next, _ := slices.BinarySearch(days, first)
		return next < len(days) && days[next] < first+max(math.Floor(r.Dates.Stride()), 1)
	case Span:
		return t.From <= r.Steps[i] && r.Steps[i] <= t.To
	default:
		return false
	}
}

func legendre(degree int, u float64) float64 {
	before, p := 0.0, 1.0
	for n := range degree {
		before, p = p, (float64(2*n+1)*u*p-float64(n)*before)/float64(n+1)
	}
	return p
}

// Columns returns the regressors of all the terms, in order.
func Columns(all []Term, r *Rows) (columns [][]float64) {
	for _, t := range all {
		columns = append(columns, t.Columns(r)...)
	}
	return columns
}

// Harmonics returns the first few of a period, as far as whole steps can show them.
func Harmonics(period float64, most int) (all []Term) {
	for k := 1.0; k <= min(float64(most), period/2); k++ {
		all = append(all, Term{Kind: Harmonic, Period: period / k})
	}
	return all
}

// SeasonName names a cycle as a finding: "a weekly season".
func SeasonName(c sdk.Cycle) string {
	switch c.Name {
	case "":
		return fmt.Sprintf("a season of %.4g steps", c.Steps)
	case "hourly":
		return "an hourly season"
	}
	return "a " + c.Name + " season"
}
