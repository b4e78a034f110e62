package synth

import (
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// Family returns the one of that name among some families.
func Family[F sdk.Family](families []sdk.Family, name string) F {
	return families[slices.IndexFunc(families, func(f sdk.Family) bool { return f.Info().Name == name })].(F)
}
