package dcbn_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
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
		if e.Strength > 0.15 {
			fmt.Printf("%s -> %s at lag %d\n", e.From, e.To, e.Lag)
		}
	}
	// Output:
	// temp_max -> temp_max at lag 1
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

func ExampleForecast() {
	// A table in memory: a year of daily sales.
	random := rand.New(rand.NewPCG(1, 2))
	days, sales := make([]time.Time, 364), make([]float64, 364)
	for k := range days {
		days[k] = time.Date(2024, 1, 1+k, 0, 0, 0, 0, time.UTC)
		sales[k] = 100 + random.NormFloat64()
	}
	columns := []dataset.Column{{Name: "day", Times: days}, {Name: "sales", Numbers: sales}}
	set, err := dataset.FromColumns(columns, dataset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	m, err := dcbn.Fit(context.Background(), set, dcbn.Config{})
	if err != nil {
		log.Fatal(err)
	}
	p, err := dcbn.Forecast(context.Background(), m, set, dcbn.ForecastOptions{Horizon: 2})
	if err != nil {
		log.Fatal(err)
	}
	for row, day := range p.Times("time") { // or fmt.Println(p), or p.Save("forecast.parquet")
		fmt.Printf("%s: %.0f to %.0f\n", day.Weekday(), p.Floats("q0.05")[row], p.Floats("q0.95")[row])
	}
	// Output:
	// Monday: 98 to 102
	// Tuesday: 98 to 102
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
