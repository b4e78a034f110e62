package num

import (
	"math"
	"testing"
)

func TestModeCrossesARidgeThatIsNotConvex(t *testing.T) {
	best, _ := Mode(func(v []float64) float64 {
		ridge := v[0] - v[1] - 1
		return 5000*ridge*ridge - 100*math.Exp(-(v[1]-2)*(v[1]-2)) + 1e4*v[2]*v[2]
	}, []float64{1, 0, 0.3}, 1e-3)
	if !(math.Abs(best[0]-3)+math.Abs(best[1]-2)+math.Abs(best[2]) < 0.02) {
		t.Errorf("the mode is %v, want [3 2 0]", best)
	}
}
