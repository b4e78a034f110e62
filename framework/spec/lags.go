package spec

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dcbn/dcbn/framework/model"
)

// Lags reads what Steps does, and ranges of that, such as "1..24".
func Lags(texts []string, rate func() (float64, error)) ([]int, error) {
	lags := make([]int, 0, len(texts))
	for _, text := range texts {
		from, to, isRange := strings.Cut(text, "..")
		if !isRange {
			to = from
		}
		first, err := Steps(from, rate)
		if err != nil {
			return nil, err
		}
		last, err := Steps(to, rate)
		if err != nil {
			return nil, err
		}
		if last < first {
			return nil, fmt.Errorf("the range %q must run from the smaller lag to the larger", text)
		}
		if last-first >= model.MaxLags {
			return nil, fmt.Errorf("the range %q holds more lags than the limit of %d", text, model.MaxLags)
		}
		for lag := first; lag <= last; lag++ {
			lags = append(lags, lag)
		}
	}
	return lags, nil
}

// Steps reads a whole number of steps, or a duration such as "500ms", which it
// rounds to steps. rate is called only for a duration.
func Steps(text string, rate func() (float64, error)) (int, error) {
	text = strings.TrimSpace(text)
	steps, err := strconv.ParseFloat(text, 64)
	if err != nil {
		duration, err := time.ParseDuration(text)
		if err != nil {
			return 0, fmt.Errorf("%q is neither a number of steps nor a duration such as 500ms", text)
		}
		perSecond, err := rate()
		if err != nil {
			return 0, err
		}
		if perSecond == 0 {
			return 0, fmt.Errorf("%q needs the rate of the data; give it as rate or --rate, in rows per second", text)
		}
		steps = math.Round(duration.Seconds() * perSecond)
	}
	if !(steps >= 1 && steps <= model.MaxLag) || steps != math.Trunc(steps) {
		return 0, fmt.Errorf("%q is not a whole number of steps between 1 and %d", text, model.MaxLag)
	}
	return int(steps), nil
}
