package auto

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/framework/internal/rolling"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/parallel"
)

// vet drops the last leaders until one does no worse than the first, the default, in its
// forecasts. Returns have next to no past, so their density says it all.
func (c *choice) vet(ctx context.Context, leaders []*candidate, situation Situation) []*candidate {
	if len(leaders) == 1 || situation.Returns {
		return leaders
	}
	s := c.splits[0]
	trial := s.newTrial(c.asked)
	if trial == nil {
		return leaders
	}
	var standard, last []hindcast.Score
	parallel.Each(2, func(k int) {
		if k == 0 {
			standard = s.forecast(ctx, leaders[0].config, trial)
		} else {
			last = s.forecast(ctx, leaders[len(leaders)-1].config, trial)
		}
	})
	for {
		leader := leaders[len(leaders)-1]
		gain := (leader.trial.BitsPerStep - leaders[0].trial.BitsPerStep) * math.Ln2 / float64(situation.Variables)
		leader.trial.CRPS, leader.trial.Rejected = beside(last, standard, gain)
		if leader.trial.Rejected == "" {
			return leaders
		}
		if leaders = leaders[:len(leaders)-1]; len(leaders) == 1 {
			return leaders
		}
		last = s.forecast(ctx, leaders[len(leaders)-1].config, trial)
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

// forecast returns a config's scores by origin, or nil if it could not be fitted or could not forecast.
func (s split) forecast(ctx context.Context, config model.Config, trial *hindcast.Trial) (scores []hindcast.Score) {
	config.NoCombination = true
	m, err := s.trainer.Fit(ctx, config)
	if err != nil {
		return nil
	}
	judge := func(ctx context.Context, _ rolling.Stint, origins iter.Seq[rolling.Origin]) (err error) {
		scores, err = trial.Judge(ctx, trial.Model(m), origins)
		return err
	}
	_ = rolling.Run(ctx, trial.Stints(), judge) // a failure leaves no scores
	return scores
}

// beside returns the CRPS over the standard's, or 0, and the reason to prefer the standard, if there is one.
// gain is the lead in density, in nats a variable, which may buy a little CRPS.
func beside(own, standard []hindcast.Score, gain float64) (ratio float64, reason string) {
	const slight, share, most = 0.005, 0.1, 0.03
	if standard == nil {
		return 0, ""
	}
	if own == nil {
		return 0, "it could not forecast"
	}
	excess := logRatio(hindcast.Merge(own), hindcast.Merge(standard))
	if !(excess <= min(slight+share*gain, most)) {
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
