package combination

import (
	"math"
	"slices"

	"github.com/dcbn/dcbn/sdk"
)

// Clock is what the members know of time, in steps.
type Clock struct {
	// Period is that of the shortest season, or 1.
	Period int `json:"period"`
	// Echoes are longer periods, at whose multiples the network looks back.
	Echoes []int `json:"echoes,omitempty"`
	// Cycles are the periods of the calendar that the training rows hold twice.
	Cycles []float64 `json:"cycles,omitempty"`
	// Reach is the last step at which the members count in full. They fade out by twice that.
	Reach int `json:"reach"`
}

const (
	longestPeriod = 400
	longestEcho   = 2100
	// repeats is the most multiples of a period that are looked back at.
	repeats = 4
)

// newClock suits sequences of about so many rows.
func newClock(cycles []sdk.Cycle, rows int) Clock {
	const shortestReach, usualReach, slip = 8, 56, 0.01
	c := Clock{Period: 1, Reach: usualReach}
	for _, cycle := range cycles {
		steps := int(math.Round(cycle.Steps))
		if 2*steps > rows {
			break
		}
		c.Cycles = append(c.Cycles, cycle.Steps)
		switch {
		case math.Abs(cycle.Steps-float64(steps)) > slip*cycle.Steps: // its phases would drift apart
		case c.Period == 1 && steps <= longestPeriod:
			c.Period = steps
		case steps <= longestEcho && steps > c.Period: // a year ago is both the same date and the same day of the week
			c.Echoes = slices.Compact(append(c.Echoes, steps, steps/c.Period*c.Period))
		}
		if cycle.Name == "weekly" && steps <= longestPeriod {
			c.Reach = max(c.Reach, steps)
		}
		if cycle.Name == "yearly" {
			c.Reach = min(c.Reach, 2*steps)
		}
	}
	c.Reach = min(c.Reach, max(rows/4, shortestReach, min(2*c.Period, rows/2)))
	return c
}

// window is the number of last rows from which a season and a level are taken.
func (c *Clock) window() int { return max(120, min(7*c.Period, 3*longestPeriod)) }

// lookBacks is the number of multiples of an echo that are read.
func lookBacks(echo int) int { return min(repeats, longestEcho/echo) }

// Memory is the number of last rows that the members read.
func (c *Clock) Memory() int {
	rows := c.window()
	for _, echo := range c.Echoes {
		rows = max(rows, lookBacks(echo)*echo+c.Period)
	}
	return rows
}

// presence is the share of their weights that the members keep so many steps ahead.
func (c *Clock) presence(ahead int) float64 {
	t := min(max(2-float64(ahead)/float64(c.Reach), 0), 1)
	return t * t * (3 - 2*t)
}

func (c *Clock) valid() bool {
	return c.Period >= 1 && c.Period <= longestPeriod && c.Reach >= 1 && c.Reach <= longestPeriod &&
		!slices.ContainsFunc(c.Echoes, func(echo int) bool { return echo < 1 || echo > longestEcho }) &&
		!slices.ContainsFunc(c.Cycles, func(steps float64) bool { return steps < 1 })
}
