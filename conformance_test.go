package dcbn_test

import (
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset/synth"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

// variants returns the default options, and each other value of an option that has few.
func variants(info sdk.Info) []sdk.Options {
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
	return options
}

// composed returns the config's process, made of its parts.
func composed(t *testing.T, library *dcbn.Library, config dcbn.Config) sdk.Process {
	trainer := check.Must(library.Trainer(synth.Independent(2, 0).Sample(50, 1)))
	_, process, _, err := trainer.Design(t.Context(), config)
	check.NoError(t, err)
	return process
}

// A search is checked as a part of the default process, and so is each copula again.
func TestBuiltinsConform(t *testing.T) {
	library := dcbn.Open(nil)
	t.Cleanup(library.Close)
	for _, family := range dcbn.Builtins().Builtin() {
		info := family.Info()
		t.Run(string(info.Kind)+" "+info.Name, func(t *testing.T) {
			t.Parallel()
			choice, options := dcbn.Choice{Name: info.Name}, variants(info)
			switch info.Kind {
			case sdk.KindProcess:
				family = composed(t, library, dcbn.Config{Process: choice})
			case sdk.KindSearch:
				family, options = composed(t, library, dcbn.Config{Search: choice}), nil
			case sdk.KindCopula:
				check.NoError(t, sdktest.Check(composed(t, library, dcbn.Config{Copulas: []dcbn.Choice{choice}})))
			}
			check.NoError(t, sdktest.Check(family, options...))
		})
	}
}
