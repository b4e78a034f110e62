package marginals

import "github.com/dcbn/dcbn/sdk"

// Families returns the marginals.
func Families() []sdk.Family {
	return []sdk.Family{smoothFamily{}, histogramFamily{}, kdeFamily{}, normalFamily{}, studentFamily{},
		skewStudentFamily{}, returnsFamily{}, autoFamily{}}
}
