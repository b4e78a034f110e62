package filters

import "github.com/dcbn/dcbn/sdk"

// Families returns the filters of scale.
func Families() []sdk.Family {
	return []sdk.Family{volatility{}, garch{}, ewma{}}
}
