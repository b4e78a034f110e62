package dcbn_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/query"
)

func ExampleFit() {
	set, err := dcbn.Read("specs/seattle-weather.csv")
	if err != nil {
		log.Fatal(err)
	}
	m, err := dcbn.Fit(context.Background(), set, dcbn.Config{Marginals: dcbn.Marginal("kde")})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range m.Edges() {
		if e.Strength > 0.25 {
			fmt.Printf("%s -> %s at lag %d\n", e.From, e.To, e.Lag)
		}
	}
	// Output:
	// temp_max -> temp_max at lag 1
	// temp_max -> temp_min at lag 0
	// temp_min -> temp_min at lag 1
}

func ExampleRun() {
	out, err := os.MkdirTemp("", "dcbn")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(out)
	results, err := dcbn.Run(context.Background(), "specs/weather.hcl", out)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("the best model gains %.0f bits a day\n", results.Summaries[0].Gain.Mean)
	// Output: the best model gains 7 bits a day
}

func Example_forecast() {
	set, _ := dcbn.Read("specs/seattle-weather.csv")
	m, _ := dcbn.Fit(context.Background(), set, dcbn.Config{})
	history, _ := m.History(set, 0)
	p, err := query.Forecast(context.Background(), m, history, query.Question{Horizon: 1, Quantiles: []float64{0.5}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s on %s: median %.0f\n", m.Columns[0], p.Times[0], p.Summaries[0][0].Quantiles[0])
	// Output: precipitation on 2016-01-01: median 0
}
