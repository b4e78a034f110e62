package network_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// simulate returns series named a, b, c and so on. step sets a row from the one before.
func simulate(variables, rows int, seed uint64, step func(now, last []float64, random *rand.Rand)) *dataset.Set {
	random, columns := num.Random(seed, 7), num.Columns(variables, rows)
	names, last := make([]string, variables), make([]float64, variables)
	for i := range rows {
		now := make([]float64, variables)
		step(now, last, random)
		for j, value := range now {
			columns[j][i] = value
		}
		last = now
	}
	for j := range names {
		names[j] = string(rune('a' + j))
	}
	return dataset.New(names, columns)
}

// unconnected returns series that each follow x(t) = memory·x(t−1) + a normal shock.
func unconnected(variables, rows int, memory float64, seed uint64) *dataset.Set {
	return simulate(variables, rows, seed, func(now, last []float64, random *rand.Rand) {
		for j := range now {
			now[j] = memory*last[j] + random.NormFloat64()
		}
	})
}

// add adds a function of the variable and the row to every cell.
func add(set *dataset.Set, f func(j, i int) float64) *dataset.Set {
	for j, column := range set.Columns {
		for i := range column {
			column[i] += f(j, i)
		}
	}
	return set
}

func noisy(set *dataset.Set, deviation float64) *dataset.Set {
	random := num.Random(1, 8)
	return add(set, func(int, int) float64 { return deviation * random.NormFloat64() })
}

// inRecordings cuts the set into recordings of so many rows.
func inRecordings(set *dataset.Set, rows int) *dataset.Set {
	columns := []dataset.Column{{Name: "sequence", Numbers: make([]float64, set.Rows())}}
	for i := range columns[0].Numbers {
		columns[0].Numbers[i] = math.Floor(float64(i) / float64(rows))
	}
	for j, name := range set.Names {
		columns = append(columns, dataset.Column{Name: name, Numbers: set.Columns[j]})
	}
	return check.Must(dataset.FromColumns(columns, dataset.Options{}))
}

// fit leaves out the filters, so that the network alone meets the confounds.
func fit(t *testing.T, set *dataset.Set, config dcbn.Config) *dcbn.Model {
	config.Season = dcbn.Choice{Name: "none"}
	config.Filters = []dcbn.Choice{{Name: "none"}}
	return check.Must(dcbn.Fit(t.Context(), set, config))
}

// between returns the edges that join different variables.
func between(m *dcbn.Model) []sdk.Edge {
	return slices.DeleteFunc(slices.Clone(m.Edges()), func(e sdk.Edge) bool { return e.From == e.To })
}

// wantEdges compares them with a list such as "a1>b b0-c": from, lag, arrow or line, and to.
func wantEdges(t *testing.T, m *dcbn.Model, want string) {
	t.Helper()
	var got []string
	for _, e := range between(m) {
		if e.Undirected {
			got = append(got, min(e.From, e.To)+"0-"+max(e.From, e.To))
		} else {
			got = append(got, fmt.Sprintf("%s%d>%s", e.From, e.Lag, e.To))
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		t.Errorf("the edges are %q, want %q", got, want)
	}
}

func found(m *dcbn.Model, text string) bool {
	return strings.Contains(strings.Join(m.Findings, "\n"), text)
}
