package sdk_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/sdk"
)

// strict is a scorer that charges each parameter twenty times what BIC does.
type strict struct{}

func (strict) Info() sdk.Info { return sdk.Info{Kind: sdk.KindScorer, Name: "strict", Version: "1"} }

func (strict) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	for i := range out {
		out[i] = e.LogLik[i] - 10*math.Log(e.Rows)*e.Params[i]
	}
	return nil
}

// A program can use a family of its own without making a plugin of it.
func ExampleScorer() {
	set, err := dcbn.Read("../specs/seattle-weather.csv")
	if err != nil {
		log.Fatal(err)
	}
	for _, scorer := range []string{"bic", "strict"} {
		m, err := dcbn.Open(nil, strict{}).Fit(context.Background(), set, dcbn.Config{Scorer: dcbn.Choice{Name: scorer}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(scorer, "keeps more than ten edges:", len(m.Edges()) > 10)
	}
	// Output:
	// bic keeps more than ten edges: true
	// strict keeps more than ten edges: false
}
