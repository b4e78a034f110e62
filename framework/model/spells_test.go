package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

// plant returns two sensors, one with a season, a constant, and the total of the first two.
func plant(rows int, seed uint64) *dataset.Set {
	a := latent(rows, 0.8, seed, identity)
	b := latent(rows, 0, seed+100, identity)
	c := latent(rows, 0.5, seed+200, identity)
	total := make([]float64, rows)
	for i := range total {
		a[i], b[i] = a[i]+10, b[i]+10
		c[i] = c[i]/2 + 2*math.Sin(2*math.Pi*float64(i)/20)
		total[i] = a[i] + b[i]
	}
	return table(a, b, c, make([]float64, rows), total)
}

func TestRecentProbabilitiesHoldTheirLevelOnSoundData(t *testing.T) {
	var p []float64
	spells := 0
	for seed := range uint64(6) {
		scores := check.Must(saved(t, plant(2000, seed), dcbn.Config{}).Diagnose(t.Context(), plant(3000, seed+10), 0))
		for row := range scores.Set.Rows() {
			p = append(p, scores.RecentProbability(row))
		}
		spells += len(scores.Spells())
	}
	for level, tolerance := range map[float64]float64{0.5: 0.15, 0.1: 0.04, 0.01: 0.008, 0.001: 0.002} {
		check.Near(t, "the share of alarms", share(p, func(p float64) bool { return p < level }), level, tolerance)
	}
	check.Near(t, "spells in six sound sets", float64(spells), 0, 1)
}

func TestFaultsAreFlaggedAndNamed(t *testing.T) {
	const start, end = 400, 500
	m := saved(t, plant(1000, 1), dcbn.Config{})
	for _, fault := range []struct {
		column int
		cause  string
		spoil  func(value, first float64, row int) float64
	}{
		{0, "too high", func(x, _ float64, _ int) float64 { return x + 4 }},
		{1, "too low", func(x, _ float64, row int) float64 { return x - float64(row)/8 }},
		{1, "too quiet", func(x, _ float64, _ int) float64 { return 10.8 + x/10 - 1 }},
		{1, "too noisy", func(x, _ float64, _ int) float64 { return 10 + 3*(x-10) }},
		{2, "too high", func(x, _ float64, _ int) float64 { return x + 4 }},
		{2, "stuck", func(_, first float64, _ int) float64 { return first }},
		{3, "off its rule", func(float64, float64, int) float64 { return 1000 }},
		{4, "off its rule", func(float64, float64, int) float64 { return 0 }},
	} {
		set := plant(800, 2)
		x := set.Columns[fault.column][start:end]
		for row, value := range slices.Clone(x) {
			change := fault.spoil(value, x[0], row) - value
			x[row] = fault.spoil(value, x[0], row)
			if fault.column < 2 {
				set.Columns[4][start+row] += change
			}
		}
		scores, flagged := check.Must(m.Diagnose(t.Context(), set, 0)), 0.0
		for row := start; row < end; row++ {
			if scores.RecentProbability(row) < 0.001 {
				flagged++
			}
		}
		name, spells := set.Names[fault.column], scores.Spells()
		check.Near(t, name+" "+fault.cause, flagged/(end-start), 1, 0.3)
		if len(spells) != 1 || spells[0].Columns[0] != name || spells[0].Causes[0] != fault.cause ||
			spells[0].Start < start || spells[0].End > end+60 || !num.Finite(scores.Bits) {
			t.Errorf("%s is %s, and the spells are %v", name, fault.cause, spells)
		}
		p := max(scores.CellProbability(fault.column, start), scores.TailProbability(start))
		if fault.column > 2 && p > 1e-9 {
			t.Errorf("%s breaks its rule unnoticed", name)
		}
	}
}

func TestAColumnThatHardlyMovesIsOnNoCoarseGrid(t *testing.T) {
	peg := latent(1000, 0, 1, func(z float64) float64 { return 7.8 + math.Round(10*z)/1e5 })
	m := saved(t, table(peg), dcbn.Config{})
	peg[900] += 0.01
	check.Near(t, "the spike's p", check.Must(m.Diagnose(t.Context(), table(peg), 0)).TailProbability(900), 0, 1e-9)
}

func TestADeclarationOfWholeNumbersBindsAPlainModel(t *testing.T) {
	n := latent(300, 0, 1, func(z float64) float64 { return math.Round(20 * z) })
	x := simulate(saved(t, table(n), dcbn.Config{Plain: true, Bounds: []string{"a=whole"}}), 100)[0]
	check.Near(t, "the whole share", share(x, func(x float64) bool { return x == math.Trunc(x) }), 1, 0)
}
