package dataset_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
)

func TestColumnsThatAreNotModelled(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"1.csv": "state,date,a,id,b\nstop,2024-01-12,3,8,1\nrun,2024-01-11,1,7,\nrun,2024-01-09,2,7,5\n",
		"2.csv": "date,b,a,id,note\n2020-01-07,4,9,1,x\n2020-01-08,6,8,2,y\n",
	}))
	s := read(t, "*.csv", options{Exclude: []string{"b"}}).Take(dataset.Span{Start: 1, End: 5})
	var got []string
	for _, name := range s.Header() {
		got = append(got, name+"="+strings.Join(s.Text(name), ","))
	}
	want := "state=,run,stop, date=2024-01-10,2024-01-11,2024-01-12,2020-01-07 a=,1,3,9 id=,7,8,1 b=,,1,4 note=,,,x"
	if strings.Join(got, " ") != want || s.Text("other") != nil {
		t.Errorf("got %s", got)
	}
}

func TestAColumnIsATag(t *testing.T) {
	const text = "sequence,mouse,light,a\n1,m,0,1\n1,m,0,5\n1,m,1,2\n1,m,0,7\n2,n,1,3\n2,n,1,9\n"
	s := read(t, write(t, "d.csv", text), options{})
	groups, err := s.Groups("light")
	if got := fmt.Sprint(groups, err, s.Sequences[1].Tags); got !=
		"[{0 [{0 2} {3 4}]} {1 [{2 3} {4 6}]}] <nil> map[mouse:n sequence:2]" {
		t.Errorf("got %s", got)
	}
	s = read(t, write(t, "d.csv", text), options{TagColumns: []string{"light", "elsewhere"}})
	var got []string
	for _, q := range s.Sequences {
		got = append(got, fmt.Sprint(q.Name, " ", q.Tags["mouse"], q.Tags["light"], " ", q.End))
	}
	if strings.Join(got, ",") != "1:0 m0 2,1:1 m1 3,1:0:2 m0 4,2:1 n1 6" || !slices.Equal(s.Names, []string{"a"}) {
		t.Errorf("got %q of %v", got, s.Names)
	}
	s = read(t, write(t, "d.csv", "t (s),mouse,a\n0,1,4\n0,2,5\n1,1,7\n1,2,3\n"), options{TagColumns: []string{"mouse"}})
	if got := show(t, s); got != "sequence,t (s),a 1,0,4 1,1,7 2,0,5 2,1,3" {
		t.Errorf("got %s", got)
	}
}

func TestPartsOfOneTable(t *testing.T) {
	t.Chdir(folder(t, map[string]string{
		"hive/shop=a/month=9/0.csv":  "date,x\n2024-09-29,1\n2024-09-30,5\n",
		"hive/shop=a/month=10/0.csv": "date,x\n2024-10-01,2\n2024-10-02,7\n",
		"hive/shop=b/month=10/0.csv": "date,x\n2024-10-03,3\n2024-10-04,9\n",
		"hive/_SUCCESS":              "",
		"days/date=2024-01-09/0.csv": "x\n4\n", "days/date=2024-01-10/0.csv": "x\n1\n",
		"apart/feb.csv": "date,x\n2024-02-06,1\n2024-02-07,5\n", "apart/jan.csv": "date,x\n2024-01-02,2\n2024-01-03,7\n",
	}))
	for pattern, want := range map[string]string{
		"hive": "sequence,date,x a,2024-09-29,1 a,2024-09-30,5 a,2024-10-01,2 a,2024-10-02,7 " +
			"shop=b/month=10/0.csv,2024-10-03,3 shop=b/month=10/0.csv,2024-10-04,9",
		"hive/shop=a/*/*": "date,x 2024-09-29,1 2024-09-30,5 2024-10-01,2 2024-10-02,7",
		"hive/shop=a/{part}/*": "sequence,date,x month=10/0.csv,2024-10-01,2 month=10/0.csv,2024-10-02,7 " +
			"month=9/0.csv,2024-09-29,1 month=9/0.csv,2024-09-30,5",
		"days":  "date,x 2024-01-09,4 2024-01-10,1",
		"apart": "sequence,date,x feb.csv,2024-02-06,1 feb.csv,2024-02-07,5 jan.csv,2024-01-02,2 jan.csv,2024-01-03,7",
	} {
		if got := show(t, read(t, pattern, options{})); got != want {
			t.Errorf("%s: got %s", pattern, got)
		}
	}
}

func TestKnownFutureSurvives(t *testing.T) {
	s := read(t, write(t, "d.csv", lines("y,z,promo,price", 300, func(i int) string {
		if i >= 240 {
			return ",,0,2"
		}
		return fmt.Sprintf("%d,%d,%d,%d", noise(i), noise(i+3), noise(i)&1, noise(i+9))
	})), options{})
	if s.Rows() != 300 {
		t.Errorf("got %d rows", s.Rows())
	}
}

func TestSmallTables(t *testing.T) {
	for text, want := range map[string]string{
		"My book\nname;weight\nA;−0,2\nB;(0,15)\nC;135 %\nTotal;1\n": "[-0.2 -0.15 1.35]",
		"name,weight\n\"A;a\",0.2\nBP,\nTotal,0.8\n":                 "[0.2 NaN 0.8]",
		gzipped("name\tweight\nA\t$1,200.50\n"):                      "[1200.5]",
	} {
		table, err := dataset.ReadTable(write(t, "w", text), "weight")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := table[1:].Numbers(table.Column("weight")); fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, file := range []string{"plain.parquet", "index.parquet"} {
		table, err := dataset.ReadTable(filepath.Join("testdata", file), "a")
		if err != nil || table[2][table.Column("a")] != "-2.25" {
			t.Fatalf("%s: got %v, %v", file, table, err)
		}
	}
	if got, err := (dataset.Table{{"1/2/24"}, {"1/13/24"}}).Dates(0,
		options{}); fmt.Sprint(got) != "[2024-01-02 2024-01-13]" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestTagsInAnyOrderOfColumns(t *testing.T) {
	t.Chdir(folder(t, map[string]string{"a.csv": "x\n1\n5\n", "tags.csv": "dose;File\n1,5;a\n"}))
	if got := fmt.Sprint(read(t, "a.csv", options{Tags: "tags.csv"}).Sequences[0].Tags); got != "map[dose:1,5]" {
		t.Errorf("got %s", got)
	}
}
