package dataset

import (
	"math"
	"testing"
)

func TestWeekendsThatWereFilledForwardAreGaps(t *testing.T) {
	const days, lastTrade = 140, 123
	prices, places := make([]float64, days), make([]int, days)
	for row := range prices {
		places[row] = row % 7
		prices[row] = 100 + math.Sin(float64(row))
		if places[row] >= 5 || row == 30 || row > lastTrade {
			prices[row] = prices[row-1]
		}
	}
	fresh, _ := withoutFilled(prices, places, 7)
	for row, price := range fresh {
		if gap := places[row] >= 5 || row > lastTrade; math.IsNaN(price) != gap {
			t.Errorf("row %d is %v", row, price)
		}
	}
}
