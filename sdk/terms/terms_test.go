package terms

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

// generate returns f of each row and a standard normal draw.
func generate(rows int, seed uint64, f func(t, z float64) float64) []float64 {
	random, x := num.Random(seed, 0), make([]float64, rows)
	for i := range x {
		x[i] = f(float64(i), random.NormFloat64())
	}
	return x
}

func noise(rows int, seed uint64) []float64 {
	return generate(rows, seed, func(_, z float64) float64 { return z })
}

// daysFrom returns daily rows from a date on.
func daysFrom(date string, rows int) *Rows {
	first := float64(check.Must(time.Parse(time.DateOnly, date)).Unix() / 86400)
	return &Rows{
		Steps: generate(rows, 0, func(t, _ float64) float64 { return first + t }),
		Dates: sdk.Dates{Days: []float64{0}, Span: 1},
	}
}

func covered(term Term, r *Rows) string {
	var dates []string
	for i, x := range term.Columns(r)[0] {
		if x == 1 {
			dates = append(dates, time.Unix(int64(r.Dates.Day(r.Steps[i]))*86400, 0).UTC().Format("01-02"))
		}
	}
	return strings.Join(dates, " ")
}

func TestDaysFallOnTheirDates(t *testing.T) {
	r := daysFrom("2024-01-15", 80)
	names, days, err := Holidays("us", 2023, 2025)
	check.NoError(t, err)
	r.Holidays = days
	for want, term := range map[string]Term{
		"02-01 03-01 04-01": {Kind: DayOfMonth, Index: 1},
		"01-31 02-29 03-31": {Kind: DayOfMonth, Index: LastDay},
		"02-14":             {Kind: Date, Index: 214},
		"02-19":             {Kind: Holiday, Index: slices.Index(names, "Presidents' Day")},
		"03-30":             {Kind: Holiday, Index: slices.Index(names, "Easter"), Lag: -1},
		"01-16 01-17":       {Kind: Span, From: r.Steps[1], To: r.Steps[2]},
	} {
		if got := covered(term, r); got != want {
			t.Errorf("%+v covers %q, want %q", term, got, want)
		}
	}
	if _, _, err := Holidays("Atlantis", 2023, 2025); err == nil {
		t.Error("an unknown country has holidays")
	}
}

func TestOnlyWhatRepeatsRecurs(t *testing.T) {
	r := daysFrom("2020-01-01", 1400)
	x := noise(1400, 1)
	want := []Term{{Kind: DayOfMonth, Index: 15}, {Kind: Date, Index: 1224}}
	floats.AddScaled(x, 2, want[0].Columns(r)[0])
	floats.AddScaled(x, -8, want[1].Columns(r)[0])
	x[100] = 1000
	if got := Recurring(x, r, 5.5); !slices.Equal(got, want) {
		t.Errorf("found %v", got)
	}
}

func TestSelectionIsLeastSquaresOnWhatPays(t *testing.T) {
	const rows = 300
	a, b, c := noise(rows, 1), noise(rows, 2), noise(rows, 3)
	y := generate(rows, 4, func(t, z float64) float64 { return 2*a[int(t)] + 2*b[int(t)] + c[int(t)] + z })
	// The decoy is the best of all alone, and useless beside the true ones.
	decoy := generate(rows, 5, func(t, z float64) float64 { return a[int(t)] + b[int(t)] + z/2 })
	var candidates []Candidate
	for _, columns := range [][][]float64{{decoy}, {a}, {b}, {c, c}, {noise(rows, 6)}} {
		candidates = append(candidates, Candidate{Columns: columns, Price: 4})
	}
	s := Select(y, candidates, rows)
	if s.Weights[0] != nil || s.Weights[4] != nil || s.Free != rows-3 {
		t.Fatalf("the weights are %v, with %v degrees of freedom", s.Weights, s.Free)
	}
	var want mat.VecDense
	check.NoError(t, want.SolveVec(mat.NewDense(3, rows, slices.Concat(a, b, c)).T(), mat.NewVecDense(rows, y)))
	for k := range 3 {
		check.Near(t, "weight", s.Weights[k+1][0], want.AtVec(k), 1e-9)
		check.Near(t, "its variance", s.Variances[k+1][0]*rows, 1, 0.3)
	}
}

func TestAFamilyPaysItsEntryOnce(t *testing.T) {
	const rows = 1000
	a, b := noise(rows, 1), noise(rows, 2)
	for strength, want := range map[float64]bool{0: false, 1: true} {
		y := generate(rows, 3, func(t, z float64) float64 { return strength*a[int(t)] + 0.15*b[int(t)] + z })
		s := Select(y, []Candidate{
			{Columns: [][]float64{a}, Price: 2, Entry: 50}, {Columns: [][]float64{b}, Price: 2, Entry: 50},
		}, rows)
		if got := s.Weights[1] != nil; got != want {
			t.Errorf("beside a member of strength %v, the faint one entered: %v", strength, got)
		}
	}
}

// The frequencies lie on either side of those of the transform, so a peak must be moved the right way.
func TestALineIsFoundBetweenTheFrequenciesOfTheTransform(t *testing.T) {
	const rows = 1024
	for _, turns := range []float64{82.3, 82.7, 200.45, 12.6} {
		x := generate(rows, 1, func(t, z float64) float64 { return 4*math.Sin(2*math.Pi*turns*t/rows+1) + z })
		x[17] = math.NaN()
		lines := Search{Window: rows, Chance: 0.003, Most: 4}.Lines(x)
		if len(lines) != 1 {
			t.Fatalf("%v turns: found %v", turns, lines)
		}
		check.Near(t, fmt.Sprint(turns, " turns"), lines[0].Frequency*rows, turns, 0.04)
	}
}

func TestARhythmIsNoLine(t *testing.T) {
	search := Search{Window: 1024, Chance: 0.003, Most: 4}
	for seed := range uint64(20) {
		var last, before float64
		rhythm := generate(4000, seed, func(_, z float64) float64 {
			last, before = 1.5*last-0.85*before+z, last
			return last
		})
		burst := generate(8000, seed, func(t, z float64) float64 { return 2*math.Floor(t/6900)*math.Sin(t/3) + z })
		if lines := append(search.Lines(rhythm), search.Lines(burst)...); lines != nil {
			t.Errorf("seed %d: found %v", seed, lines)
		}
	}
}
