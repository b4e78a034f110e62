package model

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/framework/internal/kalman"
	"github.com/dcbn/dcbn/internal/num"
)

// Conditioned is some rows of paths that agree with the evidence.
type Conditioned struct {
	// Paths have moved past the rows.
	Paths *Paths
	// X holds the rows, and From the earlier path that each continues.
	X    [][]float64
	From []int
	// LogEvidence estimates the log density of the known cells.
	LogEvidence float64
	// prior are the cells under the first draws, before any weighting, and effective
	// the number of equal weights that the last weighting left.
	prior     Cells
	effective float64
}

// variance estimates that of LogEvidence from n paths.
func (c *Conditioned) variance(n int) float64 {
	return (float64(n)/c.effective - 1) / float64(max(n-1, 1))
}

// swarm is one draw of the rows on every path.
type swarm struct {
	after    *Paths
	x, noise [][]float64
	cells    Cells
	logLik   []float64
}

// Condition draws the unknown cells of the next rows given the known ones, which
// are the same on every path. Cells in set are imposed and carry no evidence.
//
// It weights draws by the likelihood of the known cells. Where that would leave
// few, as in a stress scenario, it lets the evidence in gradually and moves the
// draws' noise by Metropolis steps in between (sequential Monte Carlo).
func (p *Paths) Condition(rows [][]float64, set map[kalman.Cell]bool) (*Conditioned, error) {
	const mostStages = 200
	n, steps := p.Paths, len(rows[0])
	if p.ties == nil {
		rows = p.model.deduce(rows)
	}
	s, err := p.propose(rows, set, p.noise(steps*n))
	if err != nil {
		return nil, err
	}
	c := &Conditioned{From: num.Indices(n), prior: s.cells}
	movable := slices.ContainsFunc(rows, num.HasNaN)
	weights, stride := make([]float64, n), 0.5
	for stage, heat := 0, 0.0; heat < 1; stage++ {
		step := 1 - heat
		least := 0.5 // the share of effective paths that a stage must leave
		if stage == 0 {
			least = 0.1
		}
		for movable && stage < mostStages && step > 1e-12 && effective(weights, s.logLik, step) < least*float64(n) {
			step, least = step*0.7, 0.5
		}
		c.effective = effective(weights, s.logLik, step)
		c.LogEvidence += step*floats.Max(s.logLik) + math.Log(num.Sum(weights)/float64(n))
		if math.IsNaN(c.LogEvidence) {
			return nil, errors.New("the known values are impossible under the model")
		}
		if step == 1-heat {
			heat = 1
		} else {
			heat += step
		}
		from := systematic(weights, p.random.Float64())
		s, c.From = s.resample(from, steps), num.Pick(c.From, from)
		if heat < 1 || stage > 0 {
			if s, err = p.Resample(c.From).move(s, rows, set, heat, &stride); err != nil {
				return nil, err
			}
		}
	}
	c.Paths, c.X = s.after, s.x
	c.reconcile(p, rows)
	return c, nil
}

// propose runs copies of the paths over the rows.
func (p *Paths) propose(rows [][]float64, set map[kalman.Cell]bool, noise [][]float64) (*swarm, error) {
	n := p.Paths
	d := len(rows)
	size := len(noise[0])
	s := &swarm{after: p.Resample(num.Indices(n)), x: num.Columns(d, size), noise: noise, logLik: make([]float64, n)}
	s.cells = Cells{num.Columns(d, size), num.Columns(d, size), num.Columns(d, size)}
	seen := p.offsets(rows)
	for j, column := range seen {
		for t, value := range column {
			num.Fill(s.x[j][t*n:(t+1)*n], value)
		}
	}
	if err := s.after.advanceSetting(s.x, noise, s.cells, set); err != nil {
		return nil, err
	}
	for j, column := range seen {
		for t, value := range column {
			if !math.IsNaN(value) && !set[kalman.Cell{Variable: j, Row: t}] && p.model.Variables[j].Scored() {
				floats.Add(s.logLik, s.cells.Marginal[j][t*n:(t+1)*n])
				floats.Add(s.logLik, s.cells.Dependence[j][t*n:(t+1)*n])
			}
		}
	}
	if p.ties == nil {
		s.after.build(s.x)
		s.after.derive(s.x)
		p.model.addMisses(s.logLik, rows, seen, s.x)
	}
	return s, nil
}

// advanceSetting is advance, with the cells in set imposed.
func (p *Paths) advanceSetting(x, noise [][]float64, out Cells, set map[kalman.Cell]bool) error {
	if len(set) == 0 {
		return p.advance(x, noise, out)
	}
	defer func() { p.imposed = nil }()
	for step := range len(x[0]) / p.Paths {
		p.imposed = make([]bool, len(x))
		for j := range x {
			p.imposed[j] = set[kalman.Cell{Variable: j, Row: step}]
		}
		start, end := step*p.Paths, (step+1)*p.Paths
		if err := p.advance(num.Rows(x, start, end), num.Rows(noise, start, end), out.rows(start, end)); err != nil {
			return err
		}
	}
	return nil
}

func (s *swarm) resample(from []int, steps int) *swarm {
	rows := interleave(from, len(from), steps)
	return &swarm{
		after: s.after.Resample(from), x: num.PickRows(s.x, rows), noise: num.PickRows(s.noise, rows),
		logLik: num.Pick(s.logLik, from),
	}
}

// move takes Crank–Nicolson steps about the mean of the paths' noise, and tunes
// their stride toward a third accepted.
func (p *Paths) move(s *swarm, rows [][]float64, set map[kalman.Cell]bool, heat float64,
	stride *float64) (*swarm, error) {
	const moves = 8
	n := p.Paths
	for range moves {
		// logPrior is the log of N(0, I) over N(centre, I), at the new noise over the old.
		noise := p.noise(len(s.noise[0]))
		logPrior := make([]float64, n)
		keep := math.Sqrt(1 - *stride**stride)
		for j := range noise {
			for i := 0; i < len(noise[j]); i += n {
				old, fresh := s.noise[j][i:i+n], noise[j][i:i+n]
				centre := num.Sum(old) / float64(n)
				for path, w := range old {
					fresh[path] = centre + keep*(w-centre) + *stride*fresh[path]
					logPrior[path] -= centre * (fresh[path] - w)
				}
			}
		}
		trial, err := p.propose(rows, set, noise)
		if err != nil {
			return nil, err
		}
		accepted := 0.0
		for path, logLik := range trial.logLik {
			if -p.random.ExpFloat64() < heat*(logLik-s.logLik[path])+logPrior[path] {
				accepted++
				s.logLik[path] = logLik
				for j := range noise {
					for i := path; i < len(noise[j]); i += n {
						s.noise[j][i] = noise[j][i]
					}
				}
			}
		}
		*stride = min(*stride*math.Exp(accepted/float64(n)-0.33), 1)
	}
	return p.propose(rows, set, s.noise)
}

// effective sets the weights to exp(heat·logLik), the largest being 1, and
// returns the number of equal weights that they are worth.
func effective(weights, logLik []float64, heat float64) float64 {
	most := floats.Max(logLik)
	for k, l := range logLik {
		weights[k] = math.Exp(heat * (l - most))
	}
	sum := num.Sum(weights)
	return sum * sum / num.Dot(weights, weights)
}

// systematic resamples with one uniform number.
func systematic(weights []float64, u float64) []int {
	from := make([]int, len(weights))
	step := num.Sum(weights) / float64(len(weights))
	reached := weights[0]
	source := 0
	for k := range from {
		for ; reached < (float64(k)+u)*step && source < len(weights)-1; reached += weights[source] {
			source++
		}
		from[k] = source
	}
	return from
}
