package compare

import (
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
)

func TestTheTestsEqualR(t *testing.T) {
	y := []float64{1, 2, 4, 3, 5, 6, 7, 2, 2.5}
	conditions := []int{0, 0, 0, 1, 1, 1, 1, 2, 2}
	units := strings.Split("abcabcdad", "")
	check.Near(t, "aov", oneWay(y, strings.Split("000111122", "")), 0.06980214248773813, 1e-12)
	check.Near(t, "oneway.test", welch([][]float64{y[:3], y[3:7], y[7:]}), 0.0961041557966024, 1e-12)
	check.Near(t, "lm(y ~ unit + condition)", withinUnits(y, conditions, units), 0.0767483656940878, 1e-12)
	check.Near(t, "paired t.test", withinUnits(y[:6], conditions[:6], units[:6]), 0.0198039411803931, 1e-12)
}

func TestQEqualsR(t *testing.T) {
	var all []Difference
	for _, p := range []float64{0.04, 0.001, 0.5, 0.03} {
		all = append(all, Difference{P: &p, Correlations: []float64{0, 0}})
	}
	rank(all)
	for k, want := range []float64{0.004, 0.16 / 3, 0.16 / 3, 0.5} {
		check.Near(t, "p.adjust", *all[k].Q, want, 1e-12)
	}
}
