package clock

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines without a database of zones

	"github.com/dcbn/dcbn/internal/num"
)

// zoneIDs names a zone for each offset and rule by which many clocks change.
var zoneIDs = strings.Fields(`Europe/Berlin Europe/London Europe/Athens America/New_York America/Chicago
	America/Denver America/Los_Angeles America/Anchorage America/Halifax America/St_Johns America/Mexico_City
	America/Santiago America/Sao_Paulo Australia/Sydney Australia/Adelaide Pacific/Auckland Asia/Jerusalem
	Africa/Cairo Europe/Moscow Atlantic/Azores`)

var changingZones = sync.OnceValue(func() (zones []*time.Location) {
	for _, name := range zoneIDs {
		zone, _ := time.LoadLocation(name) // the database is built in
		zones = append(zones, zone)
	}
	return zones
})

// findZone returns the first of changingZones that fits, or nil.
func findZone(fits func(Axis) bool) *time.Location {
	for _, zone := range changingZones() {
		if fits(Axis{Zone: zone}) {
			return zone
		}
	}
	return nil
}

// abbreviations gives the offsets of zones as dates name them. Where a name has several meanings there is none, so
// the times are taken as local.
var abbreviations = map[string]string{
	"WET": "+00", "WEST": "+01", "BST": "+01", "CET": "+01", "CEST": "+02", "EET": "+02", "EEST": "+03", "MSK": "+03",
	"HKT": "+08", "SGT": "+08", "AWST": "+08", "JST": "+09", "KST": "+09", "ACST": "+09:30", "ACDT": "+10:30",
	"AEST": "+10", "AEDT": "+11", "NZST": "+12", "NZDT": "+13", "HST": "-10", "AKST": "-09", "AKDT": "-08",
	"PST": "-08", "PDT": "-07", "MST": "-07", "MDT": "-06", "EST": "-05", "EDT": "-04", "CST": "", "CDT": "", "IST": "",
}

// LoadZone returns the zone with a name such as Asia/Tokyo or +09:00.
func LoadZone(name string) (*time.Location, error) {
	if t, err := time.Parse("Z07:00", strings.TrimPrefix(name, "UTC")); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset), nil
	}
	zone, err := time.LoadLocation(strings.TrimPrefix(name, "dateutil/"))
	if err != nil {
		return nil, fmt.Errorf("the time zone %.60q is unknown; convert the times to UTC", name)
	}
	return zone, nil
}

// Wall returns what the local clock showed at a time.
func (a Axis) Wall(t float64) float64 {
	if a.Zone == nil || math.IsNaN(t) {
		return t
	}
	_, offset := ToTime(t).In(a.Zone).Zone()
	return t + float64(offset)*Second
}

// Instant is the inverse of Wall. Of an hour that comes twice it takes the first.
func (a Axis) Instant(wall float64) float64 {
	if a.Zone == nil {
		return wall
	}
	for _, nearby := range []float64{wall - Day, wall + Day} {
		if t := wall - (a.Wall(nearby) - nearby); a.Wall(t) == wall {
			return t
		}
	}
	return wall - (a.Wall(wall-Day) - (wall - Day))
}

// zoneOf returns a zone with the offsets of the stamps, so that the changes to come
// are known too. Failing that, the last offset holds throughout.
func zoneOf(stamps []Stamp) *time.Location {
	last := 0.0
	for _, s := range stamps {
		if s.Zoned {
			last = s.Offset
		}
	}
	if slices.ContainsFunc(stamps, func(s Stamp) bool { return s.Zoned && s.Offset != last }) {
		zone := findZone(func(a Axis) bool {
			return !slices.ContainsFunc(stamps, func(s Stamp) bool { return s.Zoned && a.Wall(s.Wall-s.Offset) != s.Wall })
		})
		if zone != nil {
			return zone
		}
	}
	return time.FixedZone("", int(last/Second))
}

// Settle gives a column of dates its final axis, and may change the times to suit.
// Rows at one local time each day need no zone, and local times that skip or repeat
// an hour as a zone does are given that zone. If the rows are not one series in order,
// inOrder returns them series by series.
func Settle(times []float64, a Axis, inOrder func() []int) Axis {
	if !a.Dated {
		return a
	}
	first, daily := math.NaN(), true
	for _, t := range times {
		if math.IsNaN(first) {
			first = t
		}
		wall := a.Wall(t)
		a.Timed = a.Timed || wall > midnight(wall)
		if apart := wall - a.Wall(first); t != first && (apart == 0 || math.Abs(math.Mod(apart, Day)) > 0) {
			daily = false
			break
		}
	}
	switch {
	case daily:
		for row, t := range times {
			times[row] = a.Wall(t)
		}
		a.Zone = nil
	case a.Zone == nil:
		a.Timed = true
		if inOrder == nil {
			a.Zone = localize(times)
		} else {
			a.Zone = localizeRows(times, inOrder())
		}
		a.Naive = a.Zone != nil
	default:
		a.Timed = true
	}
	return a
}

func localizeRows(walls []float64, rows []int) *time.Location {
	ordered := num.Pick(walls, rows)
	zone := localize(ordered)
	for k, row := range rows {
		walls[row] = ordered[k]
	}
	return zone
}

// localize looks for a zone whose changes explain a skipped or repeated hour in
// local times. If there is one, it turns the times into instants.
func localize(walls []float64) *time.Location {
	// A change of the clocks is a step that is an hour off the step before it.
	var changes []int
	for row := 2; row < len(walls) && len(changes) < 1000; row++ {
		before, step := walls[row-1]-walls[row-2], walls[row]-walls[row-1]
		if before > 0 && before <= Hour && math.Abs(step-before) == Hour && (step <= 0 || len(changes) < 100) {
			changes = append(changes, row)
		}
	}
	if changes == nil {
		return nil
	}
	var times []float64
	zone := findZone(func(a Axis) bool {
		explains := func(row int) bool {
			return a.Wall(a.Instant(walls[row-1])+walls[row-1]-walls[row-2]) == walls[row]
		}
		// Among many absent hours, one may fall on a change by chance. None repeats so.
		explained := slices.DeleteFunc(slices.Clone(changes), func(row int) bool { return !explains(row) })
		if 4*len(explained) < len(changes) &&
			!slices.ContainsFunc(explained, func(row int) bool { return walls[row] <= walls[row-1] }) {
			return false
		}
		times = a.instants(walls)
		return times != nil
	})
	if zone != nil {
		copy(walls, times)
	}
	return zone
}

// instants places local times that come in order, or returns nil if the zone skips
// one of them.
func (a Axis) instants(walls []float64) []float64 {
	times := make([]float64, len(walls))
	for row, wall := range walls {
		t := a.Instant(wall)
		if !math.IsNaN(wall) && a.Wall(t) != wall {
			return nil
		}
		if row > 0 && t <= times[row-1] && a.Wall(t+Hour) == wall {
			t += Hour
		}
		times[row] = t
	}
	return times
}
