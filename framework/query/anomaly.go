package query

import (
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Total is how likely a set is.
type Total struct {
	// Steps counts the rows with a full history, and BitsPerStep is their mean.
	Steps       int      `json:"steps"`
	BitsPerStep *float64 `json:"bits_per_step"`
	// TotalBits covers all rows, the first ones by G0.
	TotalBits float64 `json:"total_bits"`
	// Error is the Monte Carlo standard error of TotalBits, where gaps were
	// integrated out by sampling.
	Error float64 `json:"monte_carlo_error,omitempty"`
}

// Score returns the set's total, and the scores behind it. With tails it also
// computes what their tail probabilities need.
func Score(ctx context.Context, m *model.Model, set *dataset.Set, tails bool) (t Total, s *model.Scores, err error) {
	if tails {
		s, err = m.Diagnose(ctx, set, 0)
	} else {
		s, err = m.Score(ctx, set)
	}
	if err != nil {
		return t, nil, err
	}
	steps := model.Steps(s.Set, m.Depth())
	t = Total{Steps: len(steps), TotalBits: num.Sum(s.Bits), Error: s.Error}
	if len(steps) > 0 {
		t.BitsPerStep = new(s.Mean(steps))
	}
	return t, s, nil
}
