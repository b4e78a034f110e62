package season

import (
	"cmp"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// falseAlarm is the chance that one kind of test takes any series of a file that has nothing to find.
const falseAlarm = 0.003

// fitter fits the model of some training data.
type fitter struct {
	*model
	training *sdk.Training
	// periods is the option, and calendar the cycles that dates suggest or the option imposes.
	periods  string
	calendar []sdk.Cycle
	// holidayNames are those of the model's holidays.
	holidayNames []string
	// all takes every variable, whatever it shows.
	all bool
}

// group is the series that lean on each other: the recordings of one column of a panel, or else all columns.
type group struct {
	members []*learner
	panel   bool
	// offsets says that the recordings of a panel differ in level or in scale, and that a filter suits them.
	offsets bool
	// cycles are those that its series were tested for.
	cycles []sdk.Cycle
}

// fit takes the variables that show anything, or all.
func fit(o sdk.Options, t *sdk.Training, all bool) (a sdk.Adapted, err error) {
	f := &fitter{training: t, periods: o.Text("periods"), all: all}
	f.model = &model{dated: len(t.Cycles) > 0, dates: t.Dates, exogenous: exogenousMeans(t)}
	if err := cmp.Or(f.findCalendar(), f.findHolidays(o.Text("country"))); err != nil {
		return a, err
	}
	byVariable := make([][]*learner, len(t.Names))
	var cycles []sdk.Cycle
	for _, g := range f.groups() {
		f.findCycles(g)
		cycles = append(cycles, g.cycles...)
		for _, l := range f.fitGroup(g) {
			byVariable[l.variable] = append(byVariable[l.variable], l)
		}
	}
	a.Cycles = sorted(cycles)
	if f.periods == noPeriods {
		a.Cycles = []sdk.Cycle{}
	}
	for j, members := range byVariable {
		if members != nil {
			a.Variables = append(a.Variables, j)
			f.columns = append(f.columns, newColumn(members))
		}
	}
	if a.Variables != nil {
		a.Params, a.Findings = f.encode(), f.findings(slices.Concat(byVariable...))
	}
	return a, nil
}

func exogenousMeans(t *sdk.Training) []float64 {
	means := make([]float64, len(t.Exogenous))
	for e := range means {
		var sum, count float64
		for _, q := range t.Sequences {
			x := num.Observed(q.Exogenous[e])
			sum += num.Sum(x)
			count += float64(len(x))
		}
		means[e] = sum / max(count, 1)
	}
	return means
}

// groups surveys every series. Recordings without dates are often repeats of one experiment, so they are series
// of their own only where their levels differ.
func (f *fitter) groups() []*group {
	t := f.training
	whole, recordings := f.newTimeline(t, num.Indices(len(t.Sequences))), f.recordings(t)
	columns := make([]*learner, len(t.Names))
	parallel.Each(len(columns), func(j int) { columns[j] = f.survey(newTrack(t, j, whole)) })
	groups := []*group{{}}
	for j, column := range columns {
		if recordings == nil || column.flag || !f.dated && !column.offsets {
			groups[0].members = append(groups[0].members, column)
			continue
		}
		g := &group{members: make([]*learner, len(recordings)), panel: true}
		g.offsets = (column.offsets || column.scalesDiffer()) && column.suits()
		parallel.Each(len(recordings), func(k int) {
			l := f.survey(newTrack(t, j, recordings[k]))
			l.resolution = cmp.Or(l.resolution, column.resolution)
			l.flag, l.inPanel = false, g.offsets
			g.members[k] = l
		})
		g.members = slices.DeleteFunc(g.members, func(l *learner) bool { return l.rows == 0 })
		groups = append(groups, g)
	}
	return slices.DeleteFunc(groups, func(g *group) bool { return len(g.members) == 0 })
}

// fitGroup returns the members that the filter takes, fitted. It takes all of a panel, or none.
func (f *fitter) fitGroup(g *group) []*learner {
	const plenty, leastRows, mostRows = 200000, 150, 6000 // of cells and rows, for a few rates that are pooled besides
	each := func(f func(*learner)) { parallel.Each(len(g.members), func(j int) { f(g.members[j]) }) }
	// Where many dated levels wander, the doubtful ones are likely to as well, as are a collection's of short series.
	collection := len(g.members) >= manySeries && common(g.members, (*learner).short)
	wandering := func(l *learner) bool { return l.cycles == nil && l.roughness < 0.6 }
	lenient := g.panel || f.dated && (collection || common(g.members, wandering))
	each(func(l *learner) { l.judge(f, lenient, len(g.members)) })
	taken := func(l *learner) bool { return l.wanted || f.all }
	if g.panel && (g.offsets || common(g.members, taken)) {
		taken = func(*learner) bool { return true }
	} else if g.panel {
		return nil
	}
	g.members = slices.DeleteFunc(g.members, func(l *learner) bool { return !taken(l) })
	fresh := slices.DeleteFunc(slices.Clone(g.members), func(l *learner) bool { return l.x != nil })
	rows := min(max(plenty/max(len(g.members), 1), leastRows), mostRows)
	chooseLinks(fresh, rows)
	parallel.Each(len(fresh), func(j int) { fresh[j].decompose() })
	if f.dated {
		shareProfiles(g.members)
	}
	shrinkDrifts(g.members)
	each(func(l *learner) { l.prepare(rows) })
	fitRates(g.members)
	each((*learner).finish)
	return g.members
}

// common reports whether a good share of several series pass a test.
func common[T any](values []T, passes func(T) bool) bool {
	count := 0
	for _, v := range values {
		if passes(v) {
			count++
		}
	}
	return count >= 2 && 4*count >= len(values)
}

// findHolidays gives the model a country's, from the training rows to far beyond them.
func (f *fitter) findHolidays(country string) (err error) {
	const daysInYear, epoch, yearsAhead = 365.25, 1970, 40
	if country == noCountry || country == "" {
		return nil
	}
	if len(f.dates.Days) == 0 {
		return errNoDates
	}
	var years []int
	for _, q := range f.training.Sequences {
		for _, step := range []float64{q.Steps[0], q.Steps[len(q.Steps)-1]} {
			years = append(years, epoch+int(f.dates.Day(step)/daysInYear))
		}
	}
	f.holidayNames, f.holidays, err = terms.Holidays(country, slices.Min(years)-2, slices.Max(years)+yearsAhead)
	return err
}
