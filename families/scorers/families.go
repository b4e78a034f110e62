package scorers

import "github.com/dcbn/dcbn/sdk"

// Families returns the scorers.
func Families() []sdk.Family {
	return []sdk.Family{serialBIC{}, bic{}, aic{}, heldout{}}
}
