package risk

import (
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/model"
)

// calibration returns the factor on all losses. It is 1 but for a model file of format 1 whose backtest
// rescaled this very question.
func (q Question) calibration(c *model.Calibration, weights []float64) (factor float64, warnings []string) {
	if c == nil {
		return 1, nil
	}
	factor = 1
	if q.Horizon == 1 && len(q.Assumptions) == 0 && len(q.MoreLevels) == 0 && c.Level == q.Level &&
		slices.Equal(c.Weights, weights) {
		factor = c.Factor
	}
	return factor, []string{fmt.Sprintf("the model's backtest rescaled risk by %.3f for one step at its own weights "+
		"and level, and these losses are rescaled by %.3f. A new backtest needs no factor", c.Factor, factor)}
}
