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

// CheckPanel refuses more sample values in all recordings together than MaxCells or, if each one's are dropped once
// they are summarized, than take some minutes to draw.
func CheckPanel(recordings, paths, steps, variables int, kept bool) error {
	limit := 40 * MaxCells
	if kept {
		limit = MaxCells
	}
	if recordings > 1 && float64(recordings)*float64(paths)*float64(steps)*float64(variables) > limit {
		return fmt.Errorf("%d recordings with %d paths of %d steps and %d variables are more than the limit of %g values; "+
			"ask for fewer", recordings, paths, steps, variables, limit)
	}
	return nil
}
