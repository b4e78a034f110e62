package sdktest

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

type copula struct {
	sdk.Copula
	options sdk.Options
}

type table struct {
	name    string
	child   []float64
	parents [][]float64
}

// regressed returns a child with the given weights on correlated parents.
func regressed(name string, rows int, weights ...float64) table {
	t := table{name: name, child: normals(rows, 10)}
	shared := normals(rows, 11)
	for k, weight := range weights {
		parent := floats.ScaleTo(make([]float64, rows), 0.6, shared)
		floats.AddScaled(parent, 0.8, normals(rows, uint64(12+k)))
		floats.AddScaled(t.child, weight, parent)
		t.parents = append(t.parents, parent)
	}
	floats.Scale(1/stat.StdDev(t.child, nil), t.child)
	return t
}

func tables() []table {
	return []table{
		regressed("a child that rises with its parent", 800, 1),
		regressed("a child that falls with its parent", 800, -0.7),
		regressed("a child of three parents", 800, 0.4, 0.9, -0.6),
	}
}

func (c copula) checks() ([]check, error) {
	on := func(test func(table, sdk.Params)) func() {
		return func() {
			for _, t := range tables() {
				within("fitted to "+t.name, func() { test(t, c.fit(t)) })
			}
		}
	}
	var checks []check
	if v, ok := c.Copula.(interface{ Pair() vine.Pair }); ok {
		p := pair{v.Pair()}
		if err := catch(p.checkDeclaration); err != nil {
			return nil, err
		}
		checks = p.checks()
	}
	return append(checks,
		check{"density", on(func(t table, p sdk.Params) {
			c.given(p, len(t.parents), []float64{-2.5, 0.3, 2}, law.checkMass)
		})},
		check{"tails", on(func(t table, p sdk.Params) {
			c.given(p, len(t.parents), farScores(), func(l law) { l.checkTails(farScores()) })
		})},
		check{"recovery", on(c.checkRecovery)},
		check{"capabilities", on(c.checkCapabilities)},
		check{"ties", c.checkTies},
		check{"search", c.checkLikelihood},
		check{"save and load", func() {
			t := tables()[2]
			checkSaving(func() sdk.Params { return c.fit(t) }, func() { c.fit(tables()[1]) }, func(p sdk.Params) []float64 {
				return append(c.ratio(p, t), c.innovation(p, t)...)
			})
			checkDamage(c.fit(t), func(p sdk.Params) error {
				return c.LogDensity(p, t.child, t.parents, make([]float64, len(t.child)))
			})
		}},
	), nil
}

// farScores reach within 1e-30, and 1e-299, of 0 and 1.
func farScores() []float64 { return []float64{-37, -11.5, 0, 11.5, 37} }

func (t table) columns() [][]float64 { return append([][]float64{t.child}, t.parents...) }

func (c copula) fit(t table) sdk.Params {
	return fitted(t.columns(), func() (sdk.Params, error) { return c.Fit(c.options, t.child, t.parents) })
}

func (t table) apply(name string, method func(sdk.Params, []float64, [][]float64, []float64) error,
	p sdk.Params) []float64 {
	return column(name, len(t.child), append(t.columns(), p), func(out []float64) error {
		return method(p, t.child, t.parents, out)
	})
}

func (c copula) ratio(p sdk.Params, t table) []float64 { return t.apply("LogDensity", c.LogDensity, p) }

func (c copula) innovation(p sdk.Params, t table) []float64 {
	return t.apply("Normalize", c.Normalize, p)
}

// draw takes t.child for innovations.
func (c copula) draw(p sdk.Params, t table) []float64 {
	return t.apply("Invert", func(p sdk.Params, w []float64, parents [][]float64, child []float64) error {
		return sdk.InvertCopula(c.Copula, p, w, parents, child)
	}, p)
}

// given tests the child's law with the first parent at each of the scores.
func (c copula) given(p sdk.Params, parents int, scores []float64, test func(law)) {
	for _, score := range scores {
		values := generate(parents, func(k int) float64 { return score / float64(1+k) })
		at := func(child []float64) table {
			t := table{child: child}
			for _, value := range values {
				t.parents = append(t.parents, constant(len(child), value))
			}
			return t
		}
		within(fmt.Sprintf("in normal scores, with parents at %.3g", values), func() {
			test(law{
				logDensity: func(z []float64) []float64 {
					return floats.AddTo(make([]float64, len(z)), c.ratio(p, at(z)), mapped(z, num.LogNormal))
				},
				normalize: func(z []float64) []float64 { return c.innovation(p, at(z)) },
				invert:    func(w []float64) []float64 { return c.draw(p, at(w)) },
			})
		})
	}
}

func (c copula) checkRecovery(t table, p sdk.Params) {
	gain := stat.Mean(c.ratio(p, t), nil)
	require(gain > -0.005,
		"the fit is %.3g nats a row worse than independence; Fit must maximise the likelihood that LogDensity gives", -gain)

	t.child = normals(len(t.child), 20)
	t.child = c.draw(p, t)
	loss := stat.Mean(c.ratio(p, t), nil) - stat.Mean(c.ratio(c.fit(t), t), nil)
	// A refitted vine may order several parents differently.
	require(loss < 0.01+0.04*float64(len(t.parents)-1), "refitted to its own samples, it is %.3g nats a row worse than "+
		"the parameters that made them; Fit must estimate what the other methods describe", loss)
}

func (c copula) checkCapabilities(t table, p sdk.Params) {
	if c.Info().Linear {
		require(len(p) == 2+len(t.parents),
			"it is declared linear, so its parameters must be an intercept, a deviation and a weight for each parent")
		for i, w := range c.innovation(p, t) {
			mean := p[0] + floats.Dot(p[2:], generate(len(t.parents), func(k int) float64 { return t.parents[k][i] }))
			require(near(w, (t.child[i]-mean)/p[1], 1e-8),
				"it is declared linear, but Normalize is not the residual of its regression")
		}
	}
	if c.Info().Symmetric && len(t.parents) == 1 {
		reversed := table{child: t.parents[0], parents: [][]float64{t.child}}
		forth := stat.Mean(c.ratio(p, t), nil)
		back := stat.Mean(c.ratio(c.fit(reversed), reversed), nil)
		require(math.Abs(forth-back) < 0.01,
			"it is declared symmetric, but gains %.3g nats a row in one direction and %.3g in the other", forth, back)
	}
}

// checkTies uses independent columns that mostly sit at one point, and then a
// parent that is given twice.
func (c copula) checkTies() {
	round := func(z float64) float64 { return math.Round(z/1.5) * 1.5 }
	t := table{child: mapped(normals(800, 21), round), parents: [][]float64{mapped(normals(800, 22), round)}}
	for range 2 {
		gain := stat.Mean(c.ratio(c.fit(t), t), nil)
		require(gain < 0.1 && gain > -0.1, "on independent columns with many ties it gains %.3g nats a row; "+
			"bound the parameters so that the density cannot spike", gain)
		t.parents = append(t.parents, t.parents[0])
	}
}

func (c copula) checkLikelihood() {
	t := tables()[2]
	d := &sdk.Design{Names: []string{"a", "b", "c", "d"}, Columns: t.columns(), Starts: []int{0}, Validation: 200}
	l, err := sdk.Bind(c.Copula, c.options, d)
	must(err)
	defer l.Close()
	train := d.Rows() - d.Validation
	for _, q := range []sdk.Query{{Candidates: []int{2, 1}}, {Parents: []int{3, 1}, Candidates: []int{2}},
		{Parents: []int{2}, Candidates: []int{1, 3}}} {
		n := 1 + len(q.Candidates)
		out := sdk.Fits{LogLik: constant(n, math.NaN()), Validation: constant(n, math.NaN()), Params: constant(n, math.NaN())}
		unchanged("Extend", d.Columns, func() error { return l.Extend(q, out) })
		for i := range n {
			set := slices.Sorted(slices.Values(slices.Concat(q.Parents, q.Candidates[max(i-1, 0):i])))
			if len(set) == 0 {
				require(out.LogLik[i] == 0 && out.Validation[i] == 0 &&
					out.Params[i] == 0, "the empty set of parents must have zero for all three results")
				continue
			}
			p := c.fit(table{child: t.child[:train], parents: d.Pick(set, 0, train)})
			ratio := c.ratio(p, table{child: t.child, parents: d.Pick(set, 0, d.Rows())})
			logLik := floats.Sum(ratio[:train])
			validation := floats.Sum(ratio[train:])
			// A search may approximate a fit.
			require(near(out.LogLik[i]/100, logLik/100, 0.02) && near(out.Validation[i]/100, validation/100, 0.02),
				"for the parents %v Extend gives %.5g on the fitted rows and %.5g on the validation rows, but Fit and "+
					"LogDensity give %.5g and %.5g", set, out.LogLik[i], out.Validation[i], logLik, validation)
			require(out.Params[i] >= 0, "for the parents %v Extend counts %v parameters", set, out.Params[i])

			whole := sdk.NewFits(1)
			slices.Reverse(set)
			must(l.Extend(sdk.Query{Parents: set}, whole))
			require(near(whole.LogLik[0], out.LogLik[i], 1e-7),
				"the parents %v have the log likelihood %.10g or %.10g, depending on their order",
				set, whole.LogLik[0], out.LogLik[i])
		}
	}
}
