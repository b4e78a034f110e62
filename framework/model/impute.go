package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/progress"
	"github.com/dcbn/dcbn/sdk"
)

// Guess is the distribution of a missing cell.
type Guess struct {
	Variable, Row int
	// Error is the Monte Carlo standard error of Mean.
	Mean, Error      float64
	Quantiles, Draws []float64
}

// Guessing asks for quantiles of each gap, and for joint draws of them all.
type Guessing struct {
	Quantiles []float64
	Draws     int
	// Particles, if set, is their number where the process is not Gaussian.
	Particles int
	Seed      uint64
	// Changes, if set, says which columns hold the levels whose changes are modelled.
	Changes []dataset.Change
}

// mostValues bounds the draws or particles that are held at once: 1 GB.
const mostValues = 125e6

// Guess returns the gaps of the variables that are not derived, given all values of
// their sequence, in the order of the rows. The set is in the model's order and units.
func (m *Model) Guess(ctx context.Context, set *dataset.Set, ask Guessing) ([]Guess, error) {
	if m.rules != nil {
		return m.guessRuled(ctx, set, ask)
	}
	return m.guess(ctx, set, ask)
}

func (m *Model) guess(ctx context.Context, set *dataset.Set, ask Guessing) ([]Guess, error) {
	if ask.Changes == nil {
		ask.Changes = make([]dataset.Change, len(m.Variables))
	}
	gaps := len(kalman.Unknown(set.Columns))
	if float64(gaps)*float64(ask.Draws) > mostValues {
		return nil, fmt.Errorf("%d draws of %d gaps are more than the limit of %.0f values; ask for at most %d",
			ask.Draws, gaps, mostValues, int(mostValues)/gaps)
	}
	ctx, advance := progress.Start(ctx, gaps*(solvingEffort+ask.Draws))
	steps, all := set.Steps(), make([][]Guess, len(set.Sequences))
	err := parallel.For(len(all), func(k int) (err error) {
		q := set.Sequences[k]
		y := num.Rows(set.Columns, q.Start, q.End)
		if !slices.ContainsFunc(freeOf(m, y), num.HasNaN) {
			return nil
		}
		from := m.in(set, q, steps).Start(1, num.Random(ask.Seed, k)).Expect(steps[q.Start:q.End])
		all[k], err = ask.sequence(ctx, from, y, advance)
		for i := range all[k] {
			all[k][i].Row += q.Start
		}
		return err
	})
	return slices.Concat(all...), err
}

// solvingEffort is about the number of draws that cost as much as finding the mode.
const solvingEffort = 200

func (ask Guessing) sequence(ctx context.Context, from *Paths, y [][]float64, advance func(int)) ([]Guess, error) {
	summed := make([]bool, len(y))
	for j, change := range ask.Changes {
		summed[j] = change != ""
		if change == dataset.LogReturns {
			y[j] = slices.Clone(y[j])
			for i, price := range y[j] {
				y[j][i] = math.Log(price)
			}
		}
	}
	s, err := newSmoother(from, y, summed)
	if err != nil {
		return nil, err
	}
	if s.alone() && from.model.rowsStandAlone() {
		return ask.byRows(ctx, s, advance)
	}
	n, err := ask.particles(s)
	if err != nil {
		return nil, err
	}
	if n > 0 {
		return ask.sample(ctx, s, n, advance)
	}
	if err := s.solve(ctx, func(cells int) { advance(cells * solvingEffort) }); err != nil {
		return nil, err
	}
	return ask.describe(ctx, s, advance)
}

// describe reads the guesses off a smoother that is solved.
func (ask Guessing) describe(ctx context.Context, s *smoother, advance func(int)) ([]Guess, error) {
	const reach = 5.0
	nodes := 21 // for the mean, which takes more where values come in steps
	if slices.ContainsFunc(s.model.Variables, func(v margin.Variable) bool { return v.Masses != nil || v.Support.Whole }) {
		nodes = 81
	}
	offsets, weights := make([]float64, nodes), make([]float64, nodes)
	for k := range offsets {
		offsets[k] = reach * (2*float64(k)/float64(nodes-1) - 1)
		weights[k] = math.Exp(num.LogNormal(offsets[k]))
	}
	for _, level := range ask.Quantiles {
		offsets = append(offsets, num.Quantile(level))
	}
	guesses := make([]Guess, len(s.field.Cells))
	for k, c := range s.field.Cells {
		guesses[k] = Guess{Variable: s.model.free[c.Variable], Row: c.Row}
	}
	restore := func(g *Guess, values []float64) []float64 {
		for i := 0; i < len(values) && ask.Changes[g.Variable] == dataset.LogReturns; i++ {
			values[i] = math.Exp(values[i])
		}
		return values
	}
	err := s.values(func(int) []float64 { return offsets }, func(k int, values []float64) {
		g := &guesses[k]
		restore(g, values)
		g.Mean, g.Quantiles = stat.Mean(values[:nodes], weights), slices.Clone(values[nodes:])
	})
	if err != nil || ask.Draws == 0 {
		return guesses, err
	}
	draws, err := s.draws(ctx, ask.Draws, s.from.random, func(int) { advance(len(guesses)) })
	for k, values := range draws {
		guesses[k].Draws = restore(&guesses[k], values)
	}
	return guesses, err
}

// particles returns the number to fill the gaps with, or 0 if the smoother does better.
// They follow a process that is not Gaussian exactly, but cannot bridge a long gap.
func (ask Guessing) particles(s *smoother) (int, error) {
	const fewest, longest = 200, 10
	m := s.model
	if _, linear := m.gaussian(); linear || !s.alone() {
		return 0, nil
	}
	gaps := 0
	for _, r := range s.series {
		if r == nil {
			continue
		}
		if m.Depth() > 0 && longestGap(r.known) > longest {
			return 0, nil
		}
		gaps += len(r.known) - len(num.Observed(r.known))
	}
	if ask.Particles == 0 {
		n := s.affordable()
		if n < max(fewest, min(ask.Draws, ampleParticles)) || ask.Draws > 10*ampleParticles {
			return 0, nil
		}
		return max(n, ask.Draws), nil
	}
	// A particle holds several copies of its state, and the draws that are not settled.
	size := 8*(len(s.z)*(1+m.Depth())+len(m.Process.traits.State)*m.Config.MinLag) + min(gaps, 4*m.Depth()*len(s.z))
	n := max(ask.Particles, ask.Draws)
	return n, s.checkRoom(n, size, "particles")
}

const ampleParticles = 1000

// affordable returns the number of particles that the usual effort allows.
func (s *smoother) affordable() int {
	const effort = 1e7
	return min(int(effort)/cellsInGapRows(s.z), ampleParticles)
}

// checkRoom refuses n things of a size, if they are more than mostValues.
func (s *smoother) checkRoom(n, size int, things string) error {
	if most := int(mostValues) / size; n > most {
		return fmt.Errorf("%d %s of %d variables are more than the limit of %.0f values; ask for at most %d",
			n, things, len(s.z), mostValues, most)
	}
	return nil
}

// alone reports whether the process alone carries the gaps: no later value is their sum, and no filter remembers them.
func (s *smoother) alone() bool {
	const faint = 0.02
	return !slices.ContainsFunc(s.series, func(r *series) bool {
		return r != nil && (r.summed || num.Dot(r.kernel, r.kernel) > 1+faint)
	})
}

// pending is a gap whose scores, one for each particle, later rows may yet resample.
type pending struct {
	kalman.Cell
	scores []float64
}

// sample follows the rows with n particles. A gap's draws are resampled with them for
// as long as later rows can say much about it (a fixed-lag smoother).
func (ask Guessing) sample(ctx context.Context, s *smoother, n int, advance func(int)) ([]Guess, error) {
	m, random := s.model, s.from.random
	near, err := m.nearestGaussian()
	if err != nil {
		return nil, err
	}
	z, ties := s.z, s.ties
	var guesses []Guess
	var waiting []pending
	var failure error
	chosen := random.Perm(n)[:ask.Draws]
	settle := func(before int) {
		for ; len(waiting) > 0 && waiting[0].Row < before; waiting = waiting[1:] {
			g, err := ask.fromScores(s, waiting[0], chosen)
			guesses, failure = append(guesses, g), cmp.Or(failure, err)
			advance(solvingEffort + ask.Draws)
		}
	}
	lastGap := -1
	f := follower{particles: n, guide: near.Guide(), visit: func(row int, c *Conditioned) {
		if row > lastGap+m.Depth() { // the particles are new
			settle(row)
		}
		for k := range waiting {
			waiting[k].scores = num.Pick(waiting[k].scores, c.From)
		}
		for _, j := range m.free {
			if math.IsNaN(z[j][row]) {
				waiting, lastGap = append(waiting, pending{kalman.Cell{Variable: j, Row: row}, c.X[j]}), row
			}
		}
		// A gap waits longer while its own variable is still missing.
		for len(waiting) > 0 && waiting[0].Row <= row-m.Depth() &&
			(waiting[0].Row <= row-10*m.Depth() || !num.HasNaN(z[waiting[0].Variable][row-m.Depth()+1:row+1])) {
			settle(waiting[0].Row + 1)
		}
	}}
	_, err = f.follow(ctx, m.startProcess(ties, 0, random), z)
	settle(math.MaxInt)
	return guesses, cmp.Or(err, failure)
}

// valuesAt returns the values of some scores that the process drew for one row.
func valuesAt(v *margin.Variable, row int, scores []float64, c margin.Rows, ties sdk.Ties) ([]float64, error) {
	z, values := slices.Clone(scores), make([]float64, len(scores))
	for i := 0; i < len(z) && v.Shift != nil; i++ {
		z[i] = (z[i] + ties.Shift[row]) * v.Shift.Deviation
	}
	err := v.InvertLatent(z, values)
	for i := 0; i < len(z) && c.Mean != nil; i++ {
		values[i] = c.Mean[row] + c.Scale[row]*values[i]
	}
	v.Confine(values)
	return values, err
}

// fromScores describes a gap by its scores, of which the chosen are its draws.
func (ask Guessing) fromScores(s *smoother, gap pending, chosen []int) (Guess, error) {
	j := gap.Variable
	values, err := valuesAt(&s.model.Variables[j], gap.Row, gap.scores, columnOf(s.passed, j, s.x, nil), s.ties[j])
	return ask.summarize(gap.Cell, values, chosen), err
}

// summarize describes a gap by the particles' values, which it sorts.
func (ask Guessing) summarize(c kalman.Cell, values []float64, chosen []int) Guess {
	g := Guess{Variable: c.Variable, Row: c.Row, Draws: num.Pick(values, chosen)}
	mean, deviation := num.MeanDeviation(values)
	slices.Sort(values)
	for _, level := range ask.Quantiles {
		g.Quantiles = append(g.Quantiles, stat.Quantile(level, stat.Empirical, values, nil))
	}
	// Copies of one particle count once.
	g.Mean, g.Error = mean, deviation/math.Sqrt(float64(len(slices.Compact(values))))
	return g
}
