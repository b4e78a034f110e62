package dcbn_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// usualSales are those of a store on a day without a promotion, which adds 40.
func usualSales(store, day int) float64 { return 100*float64(1+store) + 15*float64(day%7/5) }

// salesTable has so many days for each store, of which the last few hold only the promotion.
func salesTable(future int, days ...int) []dataset.Column {
	random := num.Random(1, 0)
	columns := []dataset.Column{{Name: "store"}, {Name: "date"}, {Name: "sales"}, {Name: "promo"}}
	for store, count := range days {
		for day := range count {
			promo := float64(random.IntN(5) / 4)
			sales := usualSales(store, day) + 40*promo + 3*random.NormFloat64()
			if day >= count-future {
				sales, promo = math.NaN(), float64((count-day)%2)
			}
			columns[0].Text = append(columns[0].Text, fmt.Sprint("S", store))
			columns[1].Times = append(columns[1].Times, time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC))
			columns[2].Numbers = append(columns[2].Numbers, sales)
			columns[3].Numbers = append(columns[3].Numbers, promo)
		}
	}
	return columns
}

func salesSet(columns []dataset.Column) *dataset.Set {
	return check.Must(dataset.FromColumns(columns, dataset.Options{Sequence: "store"}))
}

// salesRows returns the forecast's rows for the sales, by the names of its columns.
func salesRows(t *testing.T, m *dcbn.Model, set *dataset.Set, o dcbn.ForecastOptions) (rows []map[string]string) {
	var text bytes.Buffer
	check.NoError(t, check.Must(dcbn.Forecast(t.Context(), m, set, o)).WriteCSV(&text))
	records := check.Must(csv.NewReader(&text).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for k, name := range records[0] {
			row[name] = record[k]
		}
		if row["variable"] == "sales" {
			rows = append(rows, row)
		}
	}
	return rows
}

func checkSales(t *testing.T, row map[string]string, store, day int, promo float64) {
	t.Helper()
	date := time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	if row["time"] != date {
		t.Errorf("the forecast is of %s, want %s", row["time"], date)
	}
	for column, offset := range map[string]float64{"q0.05": -5, "q0.5": 0, "q0.95": 5} {
		got := check.Must(strconv.ParseFloat(row[column], 64))
		check.Near(t, date+" "+column, got, usualSales(store, day)+40*promo+offset, 4) // a short series has wide intervals
	}
}

func TestAKnownFutureIsForecast(t *testing.T) {
	const days, future = 200, 3
	set := salesSet(salesTable(future, days))
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Exogenous: []string{"promo"}}))
	for name, c := range map[string]struct {
		options dcbn.ForecastOptions
		promos  []float64
	}{
		"all of it":  {dcbn.ForecastOptions{}, []float64{1, 0, 1}},
		"part of it": {dcbn.ForecastOptions{Horizon: 2}, []float64{1, 0}},
		"changed, on": {dcbn.ForecastOptions{
			Horizon: 4, Assumptions: []query.Assumption{{Name: "promo", Step: 3, Through: 4}},
		}, []float64{1, 0, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Samples = 1000
			rows := salesRows(t, m, set, c.options)
			if len(rows) != len(c.promos) {
				t.Fatalf("%d steps", len(rows))
			}
			for step, promo := range c.promos {
				checkSales(t, rows[step], 0, days-future+step, promo)
			}
		})
	}
}

func TestEverySequenceOfAPanelIsForecast(t *testing.T) {
	days := []int{90, 30, 120, 100}
	set := salesSet(salesTable(1, days...))
	m := check.Must(dcbn.Fit(t.Context(), set, dcbn.Config{Exogenous: []string{"promo"}}))
	rows := salesRows(t, m, set, dcbn.ForecastOptions{Samples: 1000})
	if len(rows) != len(days) {
		t.Fatalf("%d forecasts", len(rows))
	}
	for store, row := range rows {
		if row["sequence"] != fmt.Sprint("S", store) {
			t.Errorf("forecast %d is labelled %q", store, row["sequence"])
		}
		checkSales(t, row, store, days[store]-1, 1)
	}
}

// The link bends the scale and the errors are tempered, but the density is still one.
func TestASeasonalDensityIntegratesToOne(t *testing.T) {
	const rows, points = 120, 400
	random, x := num.Random(1, 0), make([]float64, rows)
	for i := range x {
		x[i] = math.Exp(0.02*float64(i) + math.Sin(math.Pi*float64(i)/6)/2 + random.NormFloat64()/20)
	}
	set := func() *dataset.Set { return dataset.New([]string{"x"}, [][]float64{slices.Clone(x)}) }
	m := check.Must(dcbn.Fit(t.Context(), set(), dcbn.Config{}))
	if !slices.Contains(m.Findings, "a season of 12 steps in x") {
		t.Fatalf("found %q", m.Findings)
	}
	width, total := 2*x[rows-1]/points, 0.0
	for k := range points {
		x[rows-1] = (float64(k) + 0.5) * width
		total += width * math.Exp2(check.Must(m.Score(t.Context(), set())).Bits[rows-1])
	}
	check.Near(t, "total probability", total, 1, 0.005)
}
