package dataset

import (
	"errors"
	"fmt"
	"math"

	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/num"
)

// ReadPositions reads a table of name, x, y, with or without that header, in which some of the names must be. Under
// the headings longitude and latitude, x is scaled so that distances are true. An empty path gives no positions.
func ReadPositions(path string, names []string) (graph.Positions, error) {
	if path == "" {
		return nil, nil
	}
	t, err := ReadTable(path)
	if err != nil {
		return nil, err
	}
	positions, err := t.positions()
	if err == nil {
		err = positions.Check(names)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return positions, nil
}

func (t Table) positions() (graph.Positions, error) {
	if len(t[0]) < 3 {
		return nil, errors.New("positions need three columns: name, x and y")
	}
	longitude, latitude := t.Column("longitude", "lon", "long", "lng"), t.Column("latitude", "lat")
	x, y := max(t.Column("x"), longitude), max(t.Column("y"), latitude)
	if x < 0 || y < 0 {
		x, y = 1, 2
	}
	name := max(t.Column("name"), 0)
	for name == x || name == y {
		name++
	}
	if _, notNumber := t[:1].Numbers(x); notNumber != nil {
		t = t[1:]
	}
	xs, badX := t.Numbers(x)
	ys, badY := t.Numbers(y)
	if err := errors.Join(badX, badY); err != nil {
		return nil, err
	}
	stretch := 1.0
	if x == longitude && y == latitude {
		stretch = math.Cos(num.Median(num.Observed(ys)) * math.Pi / 180)
	}
	positions := graph.Positions{}
	for row, cells := range t {
		if _, twice := positions[cells[name]]; twice {
			return nil, fmt.Errorf("%q must be listed once", cells[name])
		}
		if size := math.Abs(xs[row]) + math.Abs(ys[row]); size < math.Inf(1) { // and not missing
			positions[cells[name]] = [2]float64{stretch * xs[row], ys[row]}
		}
	}
	if len(positions) == 0 {
		return nil, errors.New("no row has a name, an x and a y")
	}
	return positions, nil
}
