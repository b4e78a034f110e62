package clock

import (
	"math"
	"slices"
	"time"
)

// local returns the axis with the clock that the rows follow.
func (r Rhythm) local(axis Axis) Axis {
	if r.Zone != "" {
		axis.Zone = changingZones()[max(0, slices.Index(zoneIDs, r.Zone))]
	}
	return axis
}

// scheduleZone returns the zone whose clock the rows follow though they are written at one offset, as the bars of an
// exchange are in UTC; or "". There the rows that come after a pause keep to a few times of day, and to fewer.
func scheduleZone(recordings [][]float64, axis Axis) string {
	const pause, fewest, most = 2 * Hour, 16, 2000
	if !axis.Timed || axis.changes() {
		return ""
	}
	var openings []float64
	for _, times := range recordings {
		for i := len(times) - 1; i > 0 && len(openings) < most; i-- {
			if times[i]-times[i-1] >= pause {
				openings = append(openings, times[i])
			}
		}
	}
	own, best := coincidence(openings, axis), ""
	if len(openings) < fewest || own == 1 {
		return ""
	}
	// A schedule has at most eight openings in a day. Below that, times coincide by chance.
	highest := max(own, 1.0/9)
	for k, zone := range changingZones() {
		if chance := coincidence(openings, Axis{Zone: zone}); chance > highest+1e-9 {
			best, highest = zoneIDs[k], chance
		}
	}
	return best
}

// coincidence returns the chance that two of the times fall on the same minute of the day.
func coincidence(times []float64, axis Axis) float64 {
	counts, pairs := map[float64]int{}, 0
	for _, t := range times {
		wall := axis.Wall(t)
		minute := math.Round((wall - midnight(wall)) / (60 * Second))
		pairs += 2 * counts[minute]
		counts[minute]++
	}
	return float64(pairs) / float64(max(1, len(times)*(len(times)-1)))
}

// changes reports whether the zone has summer time, or ever had.
func (a Axis) changes() bool {
	if a.Zone == nil {
		return false
	}
	start, end := time.Unix(0, 0).In(a.Zone).ZoneBounds()
	return !start.IsZero() || !end.IsZero()
}

// followsWall reports whether the steps are more even by the local clock than in elapsed time.
func (r Rhythm) followsWall(recordings [][]float64, axis Axis) bool {
	if axis.Zone == nil || r.Step <= Hour {
		return false
	}
	count := func(f func(float64) float64) int {
		return len(slices.DeleteFunc(differences(recordings, f), func(step float64) bool { return step != r.Step }))
	}
	return count(axis.Wall) > count(identity)
}
