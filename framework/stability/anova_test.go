package stability

import (
	"testing"

	"github.com/dcbn/dcbn/internal/check"
)

func TestANOVAEqualsSciPy(t *testing.T) {
	check.Near(t, "f_oneway", anova([][]float64{{1, 2, 4}, {3, 5, 6, 7}, {2, 2.5}}), 0.06980214248773813, 1e-12)
}
