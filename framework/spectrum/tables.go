package spectrum

import (
	"cmp"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/sdk"
)

// Tables returns the analysis's tables, by the names of their files without the extension.
func (a *Analysis) Tables() map[string]table.Stream {
	return map[string]table.Stream{
		"edges":          blocks(1, a.edgeTable),
		"spectra":        blocks(len(a.Names), a.powerTable),
		"coherence":      blocks(max(len(a.Pairs), 1), a.coherenceTable),
		"bands":          blocks(1, a.bandTable),
		"directed":       blocks(1, a.directedTable),
		"independence":   blocks(1, a.testTable),
		"autocovariance": blocks(len(a.Autocovariances), a.lagTable),
		"covariance":     blocks(1, a.covarianceTable),
	}
}

// blocks streams a table whose parts are made only when they are written.
func blocks(count int, block func(k int) *table.Table) table.Stream {
	return func(emit func(*table.Table) error) error {
		for k := range count {
			if err := emit(block(k)); err != nil {
				return err
			}
		}
		return nil
	}
}

// short rounds a number of the order of 1 to the digits that are worth writing.
func short(x float64) float64 { return math.Round(x*1e7) / 1e7 }

func (a *Analysis) edgeTable(int) *table.Table {
	edges, none := a.Graph.Edges, new(math.NaN())
	return table.New(
		table.From("from", edges, func(e sdk.Edge) string { return e.From }),
		table.From("to", edges, func(e sdk.Edge) string { return e.To }),
		table.From("strength", edges, func(e sdk.Edge) float64 { return e.Strength }),
		table.From("undirected", edges, func(e sdk.Edge) bool { return e.Undirected }),
		table.From("confidence", edges, func(e sdk.Edge) float64 { return *cmp.Or(e.Confidence, none) }),
		table.From("q", edges, func(e sdk.Edge) float64 { return *cmp.Or(e.Q, none) }),
	)
}

func (a *Analysis) powerTable(j int) *table.Table {
	return table.New(
		table.Repeat("variable", len(a.Frequencies), a.Names[j]),
		table.From("frequency", a.Frequencies, a.Hz),
		table.From("density", a.Power[j], a.Density),
	)
}

func (a *Analysis) coherenceTable(k int) *table.Table {
	var p Pair // a single series has none, and its table only a header
	if k < len(a.Pairs) {
		p = a.Pairs[k]
	}
	rows := len(p.Cross)
	return table.New(
		table.Repeat("a", rows, a.Names[p.A]),
		table.Repeat("b", rows, a.Names[p.B]),
		table.From("frequency", a.Frequencies[:rows], a.Hz),
		table.From("coherence", p.Coherence, short),
		table.From("partial_coherence", p.Partial, short),
		table.From("phase", p.Cross, func(cross complex128) float64 { return short(cmplx.Phase(cross)) }),
	)
}

// byBand returns the columns that name each band in turn, for so many pairs.
func (a *Analysis) byBand(pairs int) *table.Table {
	n := len(a.Bands)
	return table.New(
		table.By("band", pairs*n, func(row int) string { return a.Bands[row%n].Name }),
		table.By("low", pairs*n, func(row int) float64 { return short(a.Hz(a.Bands[row%n].Low)) }),
		table.By("high", pairs*n, func(row int) float64 { return short(a.Hz(a.Bands[row%n].High)) }),
	)
}

func (a *Analysis) bandTable(int) *table.Table {
	n := len(a.Bands)
	rows := len(a.Pairs) * n
	return table.New(
		table.By("a", rows, func(row int) string { return a.Names[a.Pairs[row/n].A] }),
		table.By("b", rows, func(row int) string { return a.Names[a.Pairs[row/n].B] }),
	).Join(a.byBand(len(a.Pairs))).Add(
		table.By("coherence", rows, func(row int) float64 {
			return short(a.Bands[row%n].Mean(a.Pairs[row/n].Coherence))
		}),
		table.By("partial_coherence", rows, func(row int) float64 {
			return short(a.Bands[row%n].Mean(a.Pairs[row/n].Partial))
		}),
	)
}

func (a *Analysis) directedTable(int) *table.Table {
	all, n := a.Directed(), len(a.Bands)
	rows := len(all) * n
	var p []float64
	for _, one := range all {
		p = append(p, one.P...)
	}
	q := num.DiscoveryRates(p, float64(rows))
	return table.New(
		table.By("from", rows, func(row int) string { return a.Names[all[row/n].From] }),
		table.By("to", rows, func(row int) string { return a.Names[all[row/n].To] }),
	).Join(a.byBand(len(all))).Add(
		table.By("granger", rows, func(row int) float64 { return short(all[row/n].Granger[row%n]) }),
		table.By("p", rows, func(row int) float64 { return p[row] }),
		table.By("q", rows, func(row int) float64 { return q[row] }),
	)
}

func (a *Analysis) testTable(int) *table.Table {
	return table.New(
		table.From("a", a.Pairs, func(p Pair) string { return a.Names[p.A] }),
		table.From("b", a.Pairs, func(p Pair) string { return a.Names[p.B] }),
		table.From("p_marginal", a.Tests, func(t Test) float64 { return t.Marginal }),
		table.From("p_conditional", a.Tests, func(t Test) float64 { return t.Conditional }),
		table.From("joined", a.Tests, func(t Test) bool { return t.Joined }),
	)
}

// byEntry returns the columns that name each entry of a matrix of all series.
func (a *Analysis) byEntry() *table.Table {
	m := len(a.Names)
	return table.New(
		table.By("a", m*m, func(row int) string { return a.Names[row/m] }),
		table.By("b", m*m, func(row int) string { return a.Names[row%m] }),
	)
}

func (a *Analysis) entries(name string, at func(i, j int) float64) table.Column {
	m := len(a.Names)
	return table.By(name, m*m, func(row int) float64 { return at(row/m, row%m) })
}

func (a *Analysis) lagTable(lag int) *table.Table {
	m := len(a.Names)
	return a.byEntry().Add(table.Repeat("lag", m*m, lag), a.entries("covariance", a.Autocovariances[lag].At))
}

func (a *Analysis) covarianceTable(int) *table.Table {
	s := a.Association
	return a.byEntry().Add(
		a.entries("covariance", a.Autocovariances[0].At),
		a.entries("partial_covariance", s.Partial.At),
		a.entries("concentration", s.Concentration.At),
		a.entries("A", s.A.At),
		a.entries("delta", mat.NewDiagDense(len(s.Delta), s.Delta).At),
	)
}
