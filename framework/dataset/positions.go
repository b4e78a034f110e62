package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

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
	xHeadings, yHeadings := []string{"x", "longitude", "lon", "long", "lng"}, []string{"y", "latitude", "lat"}
	header := slices.IndexFunc(t, func(row []string) bool {
		return min(Table{row}.Column(xHeadings...), Table{row}.Column(yHeadings...)) >= 0
	})
	x, y, degrees := 1, 2, false
	if header >= 0 {
		t = t[header:]
		x, y = t.Column(xHeadings...), t.Column(yHeadings...)
		degrees = t.Column("x") != x
	}
	name := t.Column("name")
	for j := 0; name < 0 && j < len(t[0]); j++ {
		if j != x && j != y && t[len(t)-1][j] != "" {
			name = j
		}
	}
	if name < 0 {
		return nil, errors.New("no column holds the names")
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
	if degrees {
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
