package dcbn

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/query"
)

// StepQuantiles are another forecaster's quantiles of one variable at one step, for ForecastOptions.Marginals.
type StepQuantiles = query.Marginal

// ReadMarginals reads a table of quantiles with a row for each step and variable: as Forecast writes it, or as
// statsforecast, AutoGluon or Chronos return it.
func ReadMarginals(path string) ([]StepQuantiles, error) {
	t, err := dataset.ReadTable(path, "step", "time", "ds", "timestamp", "date")
	if err != nil {
		return nil, err
	}
	marginals, err := labelMarginals(t)
	if err == nil {
		err = readQuantiles(t, marginals)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return marginals, nil
}

// labelMarginals returns a marginal for each row below the header, without its quantiles.
func labelMarginals(t dataset.Table) ([]StepQuantiles, error) {
	rows := t[1:]
	step, time := t.Column("step"), t.Column("time", "ds", "timestamp", "date")
	if len(rows) == 0 || step < 0 && time < 0 {
		return nil, errors.New(`marginals need a column "step" or "time", and a row for each step and variable`)
	}
	texts := func(j int) []string {
		cells := make([]string, len(rows))
		for i := 0; j >= 0 && i < len(rows); i++ {
			cells[i] = rows[i][j]
		}
		return cells
	}
	sequences := texts(t.Column("sequence", "unique_id", "item_id", "id"))
	variables, times := texts(t.Column("variable", "target_name")), texts(time)
	if _, err := strconv.ParseFloat(times[0], 64); time >= 0 && err != nil {
		if dates, err := rows.Dates(time, dataset.Options{}); err == nil {
			times = dates
		}
	}
	marginals := make([]StepQuantiles, len(rows))
	for i, text := range texts(step) {
		marginals[i] = StepQuantiles{Sequence: sequences[i], Variable: variables[i], Time: times[i]}
		var err error
		if marginals[i].Step, err = strconv.Atoi(text); step >= 0 && (err != nil || marginals[i].Step < 1) {
			return nil, fmt.Errorf("row %d: the step %.20q is not a whole number from 1 up", i+1, text)
		}
	}
	return marginals, nil
}

// readQuantiles adds to each marginal the quantiles of its row. An empty cell is none.
func readQuantiles(t dataset.Table, marginals []StepQuantiles) error {
	columns, err := quantileColumns(t[0])
	if err != nil {
		return err
	}
	for _, level := range slices.Sorted(maps.Keys(columns)) {
		values, err := t[1:].Numbers(columns[level])
		if err != nil {
			return fmt.Errorf("column %q: %w", t[0][columns[level]], err)
		}
		for i, value := range values {
			if !math.IsNaN(value) {
				marginals[i].Levels = append(marginals[i].Levels, level)
				marginals[i].Quantiles = append(marginals[i].Quantiles, value)
			}
		}
	}
	return nil
}

var (
	quantileHeading = regexp.MustCompile(`^[qQ]?(0?\.\d+|\de-\d+)$`)
	intervalHeading = regexp.MustCompile(`^(.+)-(lo|hi)-(\d+(?:\.\d+)?)$`)
)

// quantileColumns returns the position of each level's column: q0.1, 0.1 or MODEL-lo-80. Beside intervals,
// the column MODEL is their centre, and so the median.
func quantileColumns(headings []string) (map[float64]int, error) {
	columns := map[float64]int{}
	method := ""
	for j, heading := range headings {
		var level float64
		if match := quantileHeading.FindStringSubmatch(heading); match != nil {
			level, _ = strconv.ParseFloat(match[1], 64)
		} else if match := intervalHeading.FindStringSubmatch(heading); match != nil {
			if method != "" && method != match[1] {
				return nil, fmt.Errorf("it holds the intervals of both %q and %q; keep the columns of one", method, match[1])
			}
			method = match[1]
			percent, _ := strconv.ParseFloat(match[3], 64)
			if match[2] == "lo" {
				percent = -percent
			}
			level = (100 + percent) / 200
		} else {
			continue
		}
		if other, twice := columns[level]; twice {
			return nil, fmt.Errorf("the columns %q and %q are the same quantile; keep one", headings[other], heading)
		}
		columns[level] = j
	}
	for _, centre := range []string{method + "-median", method} {
		if _, has := columns[0.5]; method != "" && !has && slices.Contains(headings, centre) {
			columns[0.5] = slices.Index(headings, centre)
		}
	}
	if len(columns) < 2 {
		return nil, errors.New("marginals need two columns of quantiles or more, named as q0.1, 0.1 or MODEL-lo-80 are")
	}
	return columns, nil
}
