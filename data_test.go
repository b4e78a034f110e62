package dcbn_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/internal/check"
)

// A set that was read without options serves for a column of text too, and comes back unharmed.
func TestExogenousTextInGo(t *testing.T) {
	text := "sales,promo,order_id\n"
	for row := range 120 {
		promo, sales := "none", 100+math.Sin(float64(row*row))
		if math.Sin(float64(row*row*row)) > 0.5 {
			promo, sales = "tv", sales+60
		}
		text += fmt.Sprintf("%.2f,%s,1700000000123456%03d\n", sales, promo, row)
	}
	set := check.Must(dcbn.Read(check.File(t, t.TempDir(), "d.csv", text+",tv,007\n")))
	config := dcbn.Config{Exogenous: []string{"promo"}}
	m := check.Must(dcbn.Fit(t.Context(), set, config))
	forecast := check.Must(dcbn.Forecast(t.Context(), m, set, dcbn.ForecastOptions{Samples: 400}))
	check.Near(t, "the sales with tv", forecast.Floats("mean")[0], 160, 2)

	var filled strings.Builder
	check.NoError(t, check.Must(dcbn.Impute(t.Context(), m, set, dcbn.ImputeOptions{})).Table().WriteCSV(&filled))
	last, ok := strings.CutPrefix(filled.String(), text)
	if !ok || !strings.HasSuffix(last, ",tv,007\n") || last[0] != '1' {
		t.Errorf("impute gave\n%s", filled.String())
	}

	past := check.Must(dcbn.Read(check.File(t, t.TempDir(), "d.csv", text)))
	e := check.Must(dcbn.Evaluate(t.Context(), past, dcbn.EvaluateOptions{Config: config, Horizon: 7, Origins: 2}))
	if *e.MASE > 0.2 {
		t.Errorf("with the promotions known, the MASE is %v", *e.MASE)
	}
}
