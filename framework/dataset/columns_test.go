package dataset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
)

func TestLeftOut(t *testing.T) {
	path := write(t, "d.csv", lines("n,a,same,none,word,subject_id,b", 20, func(i int) string {
		return fmt.Sprintf("%d,%d,7,,rain,%d,%d", i+1, noise(i), i/10, noise(i+3))
	}))
	s := read(t, path, options{Exclude: []string{"b"}})
	want := []dataset.LeftOut{
		{Name: "word", Reason: "text"}, {Name: "b", Reason: "excluded"}, {Name: "n", Reason: "an index"},
		{Name: "none", Reason: "empty"}, {Name: "subject_id", Reason: "an identifier"},
	}
	if !slices.Equal(s.Names, []string{"a", "same"}) || !slices.Equal(s.LeftOut, want) || len(s.Notes) != 1 {
		t.Errorf("got %v, leaving out %v, with the notes %q", s.Names, s.LeftOut, s.Notes)
	}
	named := []string{"n", "same", "none", "subject_id"}
	if s := read(t, path, options{Columns: named}); !slices.Equal(s.Names, named) {
		t.Errorf("named columns: got %v", s.Names)
	}
	if s := read(t, path, options{Columns: []string{"*"}}); !slices.Equal(s.Names, []string{"a", "same", "b"}) {
		t.Errorf("a glob: got %v", s.Names)
	}
}

func TestColumns(t *testing.T) {
	run(t, []example{
		{
			name: "absent", text: clean, options: options{Columns: []string{"a", "c"}},
			fault: `"c" matches no column; the file has "a", "b"`,
		},
		{name: "absent exclusion", text: clean, options: options{Exclude: []string{"c"}}, fault: `"c" matches no column`},
		{
			name: "text by name", text: "a,b\n1,x\n2,y\n", options: options{Columns: []string{"b"}},
			fault: `d.csv:2: column "b": "x" is not a number`,
		},
		{name: "one new row", text: "a,b\n1,\n", options: options{Columns: []string{"a", "b"}}, want: "a,b 1,"},
		{name: "nothing left", text: "id,b\n1,x\n1,y\n", fault: `"id" is an identifier`},
		{name: "sentinel", text: "a,b\n1,2\n-999,1\n4,5\n", note: `in "a"; if it is, use --missing=-999`},
		{name: "no sentinel", text: "a\n-200\n-190\n150\n", want: "a -200 -190 150"},
		{name: "index with a hole", text: lines("n,a", 30, func(i int) string {
			return fmt.Sprintf("%d,%d", i+i/20, noise(i))
		}), note: "jumps from 19 to 21"},
		{name: "rising", text: lines("n,a", 30, func(i int) string {
			return fmt.Sprintf("%d,%d", 200*i+noise(i), noise(i))
		}), note: `use --time "n"`},
	})
}

func TestSequencesAndLongForm(t *testing.T) {
	const long = "date,symbol,close,volume\n2024-01-31,B,4,1\n2024-01-30,B,3,2\n2024-01-30,A,1,3\n2024-02-01,A,2,4\n"
	run(t, []example{
		{name: "found", text: "sequence,a\n1,5\n2,7\n1,6\n", want: "sequence,a 1,5 1,6 2,7"},
		{name: "split", text: "a\n5\n7\n6\n1\n", options: options{Split: 2}, want: "sequence,a 1,5 1,7 2,6 2,1"},
		{name: "uneven split", text: "a\n5\n7\n6\n", options: options{Split: 2}, fault: "do not divide"},
		{name: "misspelt", text: "sequence,a\nx,5\nX,7\n", note: `"x" and "X" were kept apart`},
		{
			name: "as recordings", text: long, options: options{Sequence: "symbol", Time: "none"},
			want: "symbol,close,volume B,4,1 B,3,2 A,1,3 A,2,4",
		},
		{name: "in doubt", text: long, fault: `use --long "symbol,close"`},
		{
			name: "long", text: long, options: options{LongName: "symbol", LongValue: "close"},
			want: "date,A,B 2024-01-30,1,3 2024-01-31,,4 2024-02-01,2,",
		},
		{
			name: "all values", text: long, options: options{LongName: "symbol", LongValue: "*", Columns: []string{"*/A"}},
			want: "date,close/A,volume/A 2024-01-30,1,3 2024-01-31,, 2024-02-01,2,4",
		},
		{
			name: "no doubt", text: "date,v,name\n2024-01-30,1,A\n2024-01-30,3,NA\n2024-01-31,2,A\n2024-01-31,4,NA\n",
			want: "date,A,NA 2024-01-30,1,3 2024-01-31,2,4",
		},
		{
			name: "twice", text: long + "2024-01-30,A,9,9\n", options: options{LongName: "symbol", LongValue: "close"},
			fault: `d.csv:6: column "symbol": "A" at 2024-01-30 is a duplicate`,
		},
	})
}

func TestLooksLikePrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name         string
		memory, base float64
		want         bool
	}{{"walk", 1, 0, true}, {"noise", 0, 0, false}, {"mean reverting", 0.8, 0, false}, {"negative", 1, -200, false}} {
		column, level := make([]float64, 800), 0.0
		for i := range column {
			level = c.memory*level + 0.02*random.NormFloat64()
			column[i] = c.base + 100*math.Exp(level)
		}
		column[5] = math.NaN()
		if dataset.LooksLikePrices(column) != c.want {
			t.Errorf("%s: want %v", c.name, c.want)
		}
	}
}
