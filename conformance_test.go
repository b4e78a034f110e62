package dcbn_test

import (
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

// TestBuiltinsConform checks the defaults, and each other value of an option
// that has few.
func TestBuiltinsConform(t *testing.T) {
	for _, family := range dcbn.Builtins().Builtin() {
		info := family.Info()
		if info.Kind == sdk.KindProcess || info.Kind == sdk.KindSearch {
			continue
		}
		options := []sdk.Options{nil}
		for _, option := range info.Options {
			if on, ok := option.Default.(bool); ok {
				options = append(options, sdk.Options{option.Name: !on})
			}
			for _, choice := range option.Choices {
				if choice != option.Default {
					options = append(options, sdk.Options{option.Name: choice})
				}
			}
		}
		t.Run(string(info.Kind)+" "+info.Name, func(t *testing.T) {
			if err := sdktest.Check(family, options...); err != nil {
				t.Error(err)
			}
		})
	}
}
