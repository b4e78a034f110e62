package dense

import "github.com/dcbn/dcbn/sdk"

// Families returns the dense processes.
func Families() []sdk.Family {
	return []sdk.Family{gaussianProcess{}, studentProcess{}}
}
