package risk

import (
	"fmt"
	"math"

	"github.com/dcbn/dcbn/framework/model"
)

// ages returns the rows since each asset's last price. Returns that are missing or
// exactly 0 have none behind them.
func ages(a assets, h *model.History) []int {
	all := make([]int, len(a.Names))
	copy(all, h.Ages)
	changes, _ := a.Options.Changes(a.Names)
	for j, column := range a.Columns {
		for row := len(column) - 1; row >= 0 && changes[j] == ""; row-- {
			if !math.IsNaN(column[row]) && (column[row] != 0 || !a.kinds[j].isPrice()) {
				break
			}
			all[j]++
		}
	}
	return all
}

// checkAges refuses a position whose price is old, since its size is then unknown too.
func (p Portfolio) checkAges(a assets, ages []int, weights []float64, r *Measure) error {
	var stale []string
	held := 0
	for j, weight := range weights {
		if weight == 0 {
			continue
		}
		held++
		if ages[j] > p.maxAge() {
			stale = append(stale, fmt.Sprintf("%s for %d rows%s", a.Names[j], ages[j], a.since(ages[j])))
		}
	}
	if stale == nil {
		return nil
	}
	return fmt.Errorf("as of %s, %d of the %d positions have had no new price: %s; give newer prices, end the data "+
		"earlier with --to, take them out of the weights, or allow for it with --max-age",
		r.AsOf, len(stale), held, list(stale))
}

func (a assets) since(age int) string {
	if a.TimeName == "" || age >= a.Rows() {
		return ""
	}
	return " (since " + a.TimeLabel(a.Rows()-1-age) + ")"
}
