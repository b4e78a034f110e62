package auto

import (
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/num"
)

// Situation describes the training data, and how far the choice has come, to a Change.
type Situation struct {
	Variables, Rows int
	// Returns says that every column is two-sided, with no value that it mostly holds, and
	// that few have much memory. Only there may a repeated value be treated as any other.
	Returns bool
	// Leader is the best complete config so far.
	Leader model.Config
}

func newSituation(set *dataset.Set) Situation {
	const enough, littleMemory, leastShare = 5000, 0.15, 0.2
	s := Situation{Variables: len(set.Names), Rows: set.Rows(), Returns: true}
	memory := 0.0
	for _, column := range set.Columns {
		x := num.Observed(column[max(len(column)-enough, 0):])
		var rises, falls, whole float64
		for _, value := range x {
			rises += indicator(value > 0)
			falls += indicator(value < 0)
			whole += indicator(value == math.Trunc(value))
		}
		if n := float64(len(x)); min(rises, falls) <= leastShare*n || whole == n {
			s.Returns = false
		} else {
			memory += math.Abs(num.Dot(x[1:], x) / num.Dot(x, x))
		}
	}
	s.Returns = s.Returns && memory < littleMemory*float64(s.Variables)
	return s
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
