package auto

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// vet drops the last leaders until one does no worse than the first, the default, in its
// simulations and its forecasts. Returns have next to no past, so their density says it all.
func (c *choice) vet(ctx context.Context, leaders []*candidate, situation Situation) []*candidate {
	if len(leaders) == 1 || situation.Returns {
		return leaders
	}
	s := c.splits[0]
	trial := s.newTrial(c.asked)
	var standard, last conduct
	parallel.Each(2, func(k int) {
		if k == 0 {
			standard = s.observe(ctx, leaders[0].quick, trial)
		} else {
			last = s.observe(ctx, leaders[len(leaders)-1].quick, trial)
		}
	})
	for {
		leader := leaders[len(leaders)-1]
		gain := (leader.trial.BitsPerStep - leaders[0].trial.BitsPerStep) * math.Ln2 / float64(situation.Variables)
		leader.trial.CRPS, leader.trial.Rejected = last.beside(standard, gain)
		if leader.trial.Rejected == "" {
			return leaders
		}
		if leaders = leaders[:len(leaders)-1]; len(leaders) == 1 {
			return leaders
		}
		last = s.observe(ctx, leaders[len(leaders)-1].quick, trial)
	}
}

// newTrial spreads a few origins over the held-out rows. It returns nil if they allow none.
func (s split) newTrial(config model.Config) *hindcast.Trial {
	const fewestSteps, mostSteps, mostOrigins, cells, samples = 12, 48, 12, 4000, 100
	if s.held.Options.ReadsAhead() != "" {
		return nil
	}
	recordings, longest := hindcast.Recordings(s.held)
	room := longest.End - longest.Start - s.context
	if s.context == 0 { // the first half of a new recording is its history
		room /= 2
	} else if len(recordings) > 1 {
		room = min(room, recordings[len(recordings)-1].End-recordings[len(recordings)-1].Start)
	}
	steps := 2 * fewestSteps
	if cycles := s.held.Cycles(); len(cycles) > 0 {
		steps = min(max(2*int(cycles[0].Steps), fewestSteps), mostSteps)
	}
	steps = max(min(steps, room), 1)
	width := steps * len(s.held.Names)
	recordings = recordings[max(len(recordings)-max(cells/width, 1), 0):]
	origins := min(max(cells/(width*len(recordings)), 2), mostOrigins, (room-steps)/max(steps/4, 1)+1)
	trial, err := hindcast.NewTrial(s.held.Take(recordings...), hindcast.Options{
		Steps: steps, Origins: origins, Every: max((room-steps)/max(origins-1, 1), 1), Refit: origins,
		Past: max(config.MinLag, slices.Max(append([]int{0}, config.Lags...))), Samples: samples,
		Exogenous: config.Exogenous, Changes: true, Seed: config.Seed,
	})
	if err != nil || origins < 1 {
		return nil
	}
	return trial
}

// conduct is what a model does beyond one step.
type conduct struct {
	// strays is nil if the model could not be fitted.
	strays []float64
	// scores is by origin, and nil if the model could not forecast.
	scores []hindcast.Score
}

func (s split) observe(ctx context.Context, config model.Config, trial *hindcast.Trial) (c conduct) {
	m, err := s.trainer.Fit(ctx, config)
	if err != nil {
		return c
	}
	c.strays = strays(m, s.train)
	if trial != nil {
		judge := func(ctx context.Context, _ rolling.Stint, origins iter.Seq[rolling.Origin]) (err error) {
			c.scores, err = trial.Judge(ctx, trial.Model(m), origins)
			return err
		}
		_ = rolling.Run(ctx, trial.Stints(), judge) // a failure leaves no scores
	}
	return c
}

// strays simulates far longer than short recordings are. It returns, for each variable, how
// many times the data's range the farthest 1% of the draws lies beyond it.
func strays(m *model.Model, set *dataset.Set) []float64 {
	const cells, fewestSteps, mostSteps, paths = 40000, 100, 1000, 4
	steps := min(max(cells/paths/len(m.Variables), fewestSteps), mostSteps)
	drawn, err := m.Start(paths, num.Random(m.Config.Seed, 0)).Draw(steps)
	ranges := make([]float64, len(m.Variables))
	for j, v := range m.Variables {
		if err != nil || num.HasNaN(drawn[j]) && v.Scored() {
			ranges[j] = math.Inf(1)
		} else if v.Scored() {
			x := num.Observed(set.Columns[slices.Index(set.Names, v.Name)])
			low, high := floats.Min(x), floats.Max(x)
			slices.Sort(drawn[j])
			far := len(drawn[j]) / 100
			ranges[j] = max(low-drawn[j][far], drawn[j][len(drawn[j])-1-far]-high, 0) / (high - low)
		}
	}
	return ranges
}

// beside returns the CRPS over the standard's, or 0, and the reason to prefer the standard, if there is one.
// gain is the lead in density, in nats a variable, which may buy a little CRPS.
func (c conduct) beside(standard conduct, gain float64) (ratio float64, reason string) {
	const slight, share, most = 0.005, 0.1, 0.03
	if standard.strays == nil {
		return 0, ""
	}
	if c.strays == nil {
		return 0, "it could not be fitted"
	}
	for j, strays := range c.strays {
		// A trend or a wandering level takes both models out of range, by amounts that chance varies.
		if strays > 3+10*standard.strays[j] {
			return 0, "its simulations run away"
		}
	}
	if standard.scores == nil {
		return 0, ""
	}
	if c.scores == nil {
		return 0, "it could not forecast"
	}
	excess := logRatio(hindcast.Merge(c.scores), hindcast.Merge(standard.scores))
	if excess > min(slight+share*gain, most) {
		reason = "its forecasts are worse"
	}
	return math.Exp(excess), reason
}

// logRatio compares two scores' losses. It is halfway between the ratio of their sums, which
// the large series decide, and the typical series' own ratio.
func logRatio(own, other hindcast.Score) float64 {
	var logs []float64
	for j, tally := range own.BySeries {
		if tally.Loss > 0 && other.BySeries[j].Loss > 0 {
			logs = append(logs, math.Log(tally.Loss/other.BySeries[j].Loss))
		}
	}
	if logs == nil {
		return 0
	}
	return (math.Log(own.Loss()/other.Loss()) + stat.Mean(logs, nil)) / 2
}
