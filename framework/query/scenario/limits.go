package scenario

import "fmt"

// MaxHorizon is the most steps of a forecast.
const MaxHorizon = 100000

// CheckHorizon reports a horizon outside the limits.
func CheckHorizon(horizon int) error {
	if horizon < 1 || horizon > MaxHorizon {
		return fmt.Errorf("the horizon must be between 1 and %d steps", MaxHorizon)
	}
	return nil
}

// RoundSamples returns the number of paths to draw: whole batches, or the default.
func RoundSamples(asked, standard int) int {
	if asked <= 0 {
		return standard
	}
	return (min(asked, MaxCells) + Batches - 1) / Batches * Batches
}
