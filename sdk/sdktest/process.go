package sdktest

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

type process struct {
	sdk.Process
	options sdk.Options
}

const processRows, processVariables = 1500, 3

// design returns standard normal scores that follow their past and share a factor.
func (p process) design(seed uint64) *sdk.Design {
	d := &sdk.Design{
		Names: []string{"a", "b", "c"}, Lags: []int{1}, Starts: []int{0}, Unbroken: true, MinLag: 1,
		Exogenous: make([]bool, processVariables), Ties: make([]sdk.Ties, processVariables),
	}
	if lagger, ok := p.Process.(sdk.Lagger); ok {
		d.Lags = lagger.Lags(p.options, d.Lags)
	}
	lags := slices.Concat([]int{0}, d.Lags)
	depth := slices.Max(lags)
	shared := normals(processRows+depth, 10*seed)
	z := make([][]float64, processVariables)
	for j := range z {
		last, own := 0.0, normals(len(shared), 10*seed+uint64(j)+1)
		z[j] = generate(len(shared), func(i int) float64 {
			last = 0.4*last + math.Sqrt(0.84/2)*(shared[i]+own[i])
			return last
		})
	}
	for _, lag := range lags {
		d.Columns = append(d.Columns, num.Rows(z, depth-lag, depth-lag+processRows)...)
	}
	return d
}

func (p process) checks() []check {
	fit := sync.OnceValue(func() (law sdk.Law) {
		d := p.design(1)
		unchanged("Fit", d.Columns, func() (err error) {
			law, err = p.Fit(context.Background(), p.options, d)
			return err
		})
		return law
	})
	on := func(test func(l fittedLaw)) func() {
		return func() { test(fittedLaw{fit(), p.design(2).Columns}) }
	}
	return []check{
		{"fit", on(fittedLaw.checkFit)},
		{"density", on(fittedLaw.checkDensity)},
		{"draws", on(fittedLaw.checkDraws)},
		{"blocks", on(fittedLaw.checkBlocks)},
		{"traits", on(fittedLaw.checkTraits)},
		{"save and load", on(p.checkSaving)},
	}
}

// fittedLaw is a law, with held-out rows that are laid out as its design was.
type fittedLaw struct {
	sdk.Law
	held [][]float64
}

// rows returns a block over z, from the law's first state.
func (l fittedLaw) rows(z [][]float64) *sdk.Rows {
	n := len(z[0])
	r := &sdk.Rows{
		Z: num.CloneRagged(z), Ties: make([]sdk.Ties, processVariables), States: [][]float64{slices.Clone(l.Traits().State)},
		Ratio: num.Columns(processVariables, n), Innovation: num.Columns(processVariables, n),
	}
	for j := range processVariables {
		r.Noise = append(r.Noise, normals(n, 100+uint64(j)))
	}
	return r
}

// ratios advances over r, and returns each row's log ratio.
func (l fittedLaw) ratios(r *sdk.Rows) []float64 {
	must(l.Advance(r))
	sums := make([]float64, len(r.Z[0]))
	for _, ratio := range r.Ratio {
		floats.Add(sums, ratio)
	}
	return sums
}

// alternatives returns a frozen block of the given current slices, after one past.
func (l fittedLaw) alternatives(current [][]float64) *sdk.Rows {
	z := slices.Clone(current)
	for _, lagged := range l.held[processVariables:] {
		z = append(z, constant(len(current[0]), lagged[0]))
	}
	r := l.rows(z)
	r.Frozen = true
	return r
}

func (l fittedLaw) checkFit() {
	gain := stat.Mean(l.ratios(l.rows(l.held)), nil)
	require(gain > 0.1, "it gains %.3g nats a row on held-out scores whose correlations are 0.5; "+
		"Ratio is the log of the conditional density over the standard normal one", gain)
}

// checkDensity integrates the density of a row on a grid: as it is, and with the first
// variable's negative scores tied.
func (l fittedLaw) checkDensity() {
	const nodes, width = 30, 0.35
	node := func(k int) float64 { return width * (float64(k%nodes) + 0.5 - nodes/2) }
	below := sdk.Mass{Low: -20, Mid: num.Quantile(0.25), High: 0}
	for _, ties := range []sdk.Ties{{}, {Masses: []sdk.Mass{below}}} {
		grid, logWeights := make([][]float64, processVariables), make([]float64, nodes*nodes*nodes)
		for j, stride := range []int{1, nodes, nodes * nodes} {
			grid[j] = generate(len(logWeights), func(i int) float64 { return node(i / stride) })
			floats.Add(logWeights, mapped(grid[j], func(z float64) float64 { return num.LogNormal(z) + math.Log(width) }))
		}
		grid[0] = mapped(grid[0], func(z float64) float64 { return ties.Snap(0, z) })
		r := l.alternatives(grid)
		r.Ties[0] = ties
		floats.Add(logWeights, l.ratios(r))
		total := math.Exp(floats.LogSumExp(logWeights))
		require(math.Abs(total-1) < 0.01, "with %d point masses, the density of a row integrates to %.4g, not 1",
			len(ties.Masses), total)
	}
}

// checkDraws scores the law's own draws, whose innovations must be independent
// standard normals.
func (l fittedLaw) checkDraws() {
	const draws, tolerance = 5000, 0.06
	drawn := l.alternatives(num.Unknown(processVariables, draws))
	require(floats.Norm(l.ratios(drawn), 1) == 0, "a drawn cell has a ratio; it must have 0")
	scored := l.alternatives(drawn.Z[:processVariables])
	l.ratios(scored)
	for j, w := range scored.Innovation {
		mean, deviation := num.MeanDeviation(w)
		correlation := stat.Correlation(w, scored.Innovation[(j+1)%processVariables], nil)
		require(max(math.Abs(mean), math.Abs(deviation-1), math.Abs(correlation)) < tolerance,
			"the innovations of its own draws have the mean %.3g, the deviation %.3g and a correlation of %.3g; "+
				"it must draw from the density that it scores by", mean, deviation, correlation)
	}
}

func (l fittedLaw) checkBlocks() {
	const rows, cut = 100, 37
	want := l.ratios(l.rows(num.Rows(l.held, 0, rows)))
	first, second := l.rows(num.Rows(l.held, 0, cut)), l.rows(num.Rows(l.held, cut, rows))
	second.States = first.States
	got := slices.Concat(l.ratios(first), l.ratios(second))
	require(agree([][]float64{got}, [][]float64{want}),
		"two blocks of rows score differently from one; keep all memory in the state, and update it in place")
}

func (l fittedLaw) checkTraits() {
	traits := l.Traits()
	require(traits.Sparse || traits.Edges == nil, "it has edges, but does not declare that it is sparse")
	if traits.Linear == nil {
		return
	}
	require(traits.State == nil, "a linear law can have no state")
	must(traits.Linear.Check(processVariables, len(l.held)))
	linear := fittedLaw{traits.Linear, l.held}
	require(floats.EqualApprox(linear.ratios(linear.rows(l.held)), l.ratios(l.rows(l.held)), 1e-7),
		"its linear form, which dcbn runs in its place, scores differently from Advance")
}

func (p process) checkSaving(l fittedLaw) {
	text, err := json.Marshal(l.Law)
	must(err)
	loaded, err := p.Load(text, processVariables, len(l.held))
	must(err)
	again := fittedLaw{loaded, l.held}
	require(agree([][]float64{again.ratios(again.rows(l.held))}, [][]float64{l.ratios(l.rows(l.held))}),
		"the loaded law scores differently; keep all that is fitted in its JSON")
	_, err = p.Load(text, processVariables+1, len(l.held)/processVariables*(processVariables+1))
	require(err != nil, "Load accepted a law of 3 variables for a model of 4; check it against the sizes given")
}
