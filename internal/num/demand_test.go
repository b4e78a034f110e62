package num

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// bothMoments returns those of the same columns, held and on demand, and both without two causes.
func bothMoments(count, rows int) [2][2]*Moments {
	x := normals(count, rows, 1)
	for j := 1; j < count; j++ {
		AddScaled(x[j], Golden(j), x[j/2])
		floats.AddConst(0.3, x[j])
	}
	shared := normals(count, 2, 2)
	for _, own := range shared {
		floats.Scale(0.2, own)
	}
	held, lazy := NewMoments(x), OnDemand(x)
	return [2][2]*Moments{{held, lazy}, {held.Less(shared), lazy.Less(shared)}}
}

func TestMomentsOnDemandEqualThoseHeld(t *testing.T) {
	const count = 40
	sums := []Weighted{{[]int{0, 7}, []float64{1, -0.5}}, {}, {[]int{7, 3, 39}, []float64{2, 1, 1}}}
	for _, pair := range bothMoments(count, 300) {
		held, lazy := pair[0], pair[1]
		heldValues, _ := held.Leading(2)
		lazyValues, _ := lazy.Leading(2)
		for name, both := range map[string][2][]float64{
			"Submatrix": {held.Cov, lazy.Submatrix(nil, Indices(count))},
			"Among":     {held.Cov, lazy.Among(Indices(count)).Cov},
			"Full":      {held.Cov, lazy.Full().Cov},
			"Mixed":     {held.Mixed(sums).Cov, lazy.Mixed(sums).Full().Cov},
			"Leading":   {heldValues, lazyValues},
		} {
			if !floats.EqualApprox(both[0], both[1], 1e-9) {
				t.Errorf("%s differs", name)
			}
		}
	}
}

func TestClosestEqualsASortOfAllCorrelations(t *testing.T) {
	const count, offered, most = 150, 141, 5
	sums := make([]Weighted, 67)
	for k := range sums {
		sums[k] = Weighted{[]int{k, k + 9}, []float64{1, -0.4}}
	}
	eligible := func(k, column int) bool { return column != k && column%7 != 0 }
	for _, pair := range bothMoments(count, 430) {
		held := pair[0]
		for k, got := range pair[1].Closest(sums, offered, most, eligible) {
			size := func(c int) float64 { return math.Abs(held.At(k, c)-0.4*held.At(k+9, c)) / math.Sqrt(held.At(c, c)) }
			want := slices.DeleteFunc(Indices(offered), func(c int) bool { return !eligible(k, c) })
			slices.SortFunc(want, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
			if !slices.Equal(got, want[:most]) {
				t.Errorf("sum %d: %v, want %v", k, got, want[:most])
			}
		}
	}
}
