package spec

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dcbn/dcbn/framework/model"
)

// Lags reads whole numbers of steps, and durations such as "500ms", which it
// rounds to steps. rate is called only for a duration.
func Lags(texts []string, rate func() (float64, error)) ([]int, error) {
	lags := make([]int, len(texts))
	for k, text := range texts {
		text = strings.TrimSpace(text)
		steps, err := strconv.ParseFloat(text, 64)
		if err != nil {
			duration, err := time.ParseDuration(text)
			if err != nil {
				return nil, fmt.Errorf("%q is neither a number of steps nor a duration such as 500ms", text)
			}
			perSecond, err := rate()
			if err != nil {
				return nil, err
			}
			if perSecond == 0 {
				return nil, fmt.Errorf("%q needs the rate of the data; give it as rate or --rate, in rows per second", text)
			}
			steps = math.Round(duration.Seconds() * perSecond)
		}
		if !(steps >= 1 && steps <= model.MaxLag) || steps != math.Trunc(steps) {
			return nil, fmt.Errorf("%q is not a whole number of steps between 1 and %d", text, model.MaxLag)
		}
		lags[k] = int(steps)
	}
	return lags, nil
}
