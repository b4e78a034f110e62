package risk

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
)

// The headings of a table of weights.
var (
	weightHeadings   = []string{"weight", "weights"}
	exposureHeadings = []string{"exposure", "exposures"}
	nameHeadings     = []string{"name", "asset", "ticker", "symbol"}
	dateHeadings     = []string{"date", "time", "day", "as_of", "as of"}
)

// ReadWeights sets what the portfolio holds from a table of name,weight, with or without
// that header. The heading exposure means money. With a column of dates, which are read
// as the options say, the weights change; the assets may then be columns too.
func (p *Portfolio) ReadWeights(path string, o dataset.Options) error {
	t, err := dataset.ReadTable(path, slices.Concat(weightHeadings, exposureHeadings)...)
	if err != nil {
		return err
	}
	if err := p.hold(t, o); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// position is one entry of a table of weights.
type position struct {
	date, name string
	size       float64
}

func (p *Portfolio) hold(t dataset.Table, o dataset.Options) error {
	const mostLeverage = 20
	positions, err := readPositions(t, o)
	if err != nil {
		return err
	}
	p.Money = t.Column(exposureHeadings...) >= 0
	p.Dated = map[string]Weights{}
	gross, most := map[string]float64{}, 0.0
	for _, e := range positions {
		if p.Dated[e.date] == nil {
			p.Dated[e.date] = Weights{}
		}
		if _, twice := p.Dated[e.date][e.name]; twice {
			return fmt.Errorf("%q must be listed once%s", e.name, forDate(e.date))
		}
		if math.IsNaN(e.size - e.size) {
			return fmt.Errorf("%q has no size%s; list it with a number such as 0.25 or 25%%", e.name, forDate(e.date))
		}
		p.Dated[e.date][e.name] = e.size
		gross[e.date] += math.Abs(e.size)
		most = max(most, gross[e.date])
	}
	if most == 0 || most > mostLeverage && !p.Money {
		return fmt.Errorf("the weights' sizes add up to %g; give fractions of the portfolio's value, "+
			"such as 0.25 or 25%%, or money under the heading exposure", most)
	}
	if p.Weights = p.Dated[""]; p.Weights != nil {
		p.Dated = nil
	}
	return nil
}

func forDate(date string) string {
	if date == "" {
		return ""
	}
	return " for " + date
}

func readPositions(t dataset.Table, o dataset.Options) (positions []position, err error) {
	name, date := t.Column(nameHeadings...), t.Column(dateHeadings...)
	size := t.Column(exposureHeadings...)
	if size < 0 {
		size = t.Column(weightHeadings...)
	}
	body := t[1:]
	switch {
	case date >= 0 && name < 0 && size < 0:
		return readColumns(t, date, o)
	case len(t[0]) == 2 && size >= 0 && date < 0:
		name = 1 - size
	case len(t[0]) == 2 && date < 0:
		name, size = 0, 1
		if t[0][1] == "" || strings.ContainsAny(t[0][1], "0123456789") { // there is no header
			body = t
		}
	case name < 0 || size < 0:
		return nil, errors.New("weights need two columns, or a header with name and weight")
	}
	sizes, err := body.Numbers(size)
	if err != nil {
		return nil, err
	}
	dates, err := readDates(body, date, o)
	for row := 0; row < len(body) && err == nil; row++ {
		positions = append(positions, position{dates[row], body[row][name], sizes[row]})
	}
	return positions, err
}

// readColumns reads a table with a row for each date and a column for each asset.
func readColumns(t dataset.Table, date int, o dataset.Options) (positions []position, err error) {
	dates, err := readDates(t[1:], date, o)
	if err != nil {
		return nil, err
	}
	for j, name := range t[0] {
		if j == date {
			continue
		}
		sizes, err := t[1:].Numbers(j)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", name, err)
		}
		for row, size := range sizes {
			if math.IsNaN(size) { // it is not held then
				size = 0
			}
			positions = append(positions, position{dates[row], name, size})
		}
	}
	return positions, nil
}

// readDates returns empty ones if the column is -1.
func readDates(body dataset.Table, column int, o dataset.Options) ([]string, error) {
	if column < 0 {
		return make([]string, len(body)), nil
	}
	dates, err := body.Dates(column, o)
	if _, notNumbers := body.Numbers(column); err != nil && notNumbers == nil { // the data's time may be a count too
		dates, err = make([]string, len(body)), nil
		for row := range body {
			dates[row] = body[row][column]
		}
	}
	if row := slices.Index(dates, ""); row >= 0 {
		return nil, fmt.Errorf("the row %q has no date", strings.Join(body[row], ","))
	}
	return dates, err
}
