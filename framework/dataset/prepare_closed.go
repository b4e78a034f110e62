package dataset

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
)

// placesInWeek returns each row's place in the week, and the number of places, which is 0 without such a clock.
func (s *Set) placesInWeek() (places []int, count int) {
	_, week, _ := s.rhythm.Periods()
	if !s.onClock() || week < 2 || week > float64(s.Rows()) || week != math.Round(week) {
		return nil, 0
	}
	count = int(week)
	for _, step := range s.Steps() {
		places = append(places, (int(step)%count+count)%count)
	}
	return places, count
}

// closedPlaces reports for each place in the week whether the market was closed then: the price repeats the one
// before week after week, which chance would not give at its rate of repeats in the other places.
func closedPlaces(prices []float64, places []int, count int) []bool {
	const chance = 1e-7
	moves, repeats := make([]float64, count), make([]float64, count)
	for row := 1; row < len(prices); row++ {
		if prices[row] == prices[row-1] {
			repeats[places[row]]++
		} else if !math.IsNaN(prices[row] - prices[row-1]) {
			moves[places[row]]++
		}
	}
	usual := 0.5
	for place, moved := range moves {
		if moved > 0 {
			usual += repeats[place]
		}
	}
	rate := usual / (usual + num.Sum(moves))
	closed := make([]bool, count)
	for place, moved := range moves {
		closed[place] = moved == 0 && math.Pow(rate, repeats[place]) < chance
	}
	return closed
}

// withoutFilled is withoutStale for prices that may also have been filled forward over the closed hours of each
// week, as those of a stock are beside those of a coin.
func withoutFilled(prices []float64, places []int, count int) (fresh []float64, filled int) {
	if count == 0 {
		return withoutStale(prices)
	}
	closed := closedPlaces(prices, places, count)
	if !slices.Contains(closed, true) {
		return withoutStale(prices)
	}
	open := slices.DeleteFunc(num.Indices(len(prices)), func(row int) bool { return row > 0 && closed[places[row]] })
	traded, _ := withoutStale(num.Pick(prices, open))
	fresh = slices.Repeat([]float64{math.NaN()}, len(prices))
	for k, row := range open {
		fresh[row] = traded[k]
	}
	return fresh, len(num.Observed(prices)) - len(num.Observed(fresh))
}
