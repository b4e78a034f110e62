package dataset_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/table"
)

func asGiven(s *dataset.Set) *table.Table {
	t, _, err := s.AsGiven()
	return check.Must(t, err)
}

// withOnes returns the files of a set, with 1 in each gap of its variables.
func withOnes(s *dataset.Set) *table.Table {
	filled := *s
	filled.Columns = num.Clone(s.Columns)
	for _, column := range filled.Columns {
		for row, x := range column {
			if math.IsNaN(x) {
				column[row] = 1
			}
		}
	}
	return asGiven(&filled)
}

func asCSV(t *testing.T, given *table.Table) string {
	var text strings.Builder
	check.NoError(t, given.WriteCSV(&text))
	return text.String()
}

func TestFilesComeBackAsGiven(t *testing.T) {
	flat := lines("a,b,note", 200, func(i int) string {
		if i >= 100 && i < 160 {
			return "5,5,stuck"
		}
		return fmt.Sprintf("%d,%d,", noise(i), noise(i+4))
	})
	// Each § is a gap.
	for name, c := range map[string]struct{ text, want string }{
		"spellings": {text: "date,a,id,zip,ok,cost,note\n13/01/2024,1.50,1700000000123456789,007,True,NA,\" two\nlines\"\n" +
			"14/01/2024,§,1700000000123456790,010,False,-$5,'=x\n15/01/2024,2e3,1700000000123456791,,,12.5%,-\n"},
		"newest first":    {text: "date,a\n2024-01-03,4\n2024-01-02,§\n2024-01-01,2\n"},
		"a panel by time": {text: ",ds,sequence,a\n0,1,07,4\n1,1,b,§\n2,2,07,2\n3,2,b,9\n"},
		"parts of a time": {text: "year,week,a\n2024,01,4\n2024,02,§\n2024,03,2\n"},
		"an absent week": {text: "year,week,a\n2020,51,4\n2020,52,7\n2021,01,2\n2021,02,9\n",
			want: "year,week,a\n2020,51,4\n2020,52,7\n2020,53,1\n2021,01,2\n2021,02,9\n"},
		"a name twice":   {text: "a,x,x\n4,p,q\n§,r,s\n"},
		"a flat stretch": {text: flat},
		"a holiday":      {text: "date,a,note\n2024-01-04,4,\n2024-01-05,,shut\n2024-01-08,7,\n2024-01-09,2,\n"},
		"booleans":       {text: "a,b\nTRUE,3\n,5\nFALSE,4\n", want: "a,b\nTRUE,3\nTRUE,5\nFALSE,4\n"},
		"decimal commas": {text: "a;x\n1,50;1,234\n;2.000,5\n", want: "a,x\n1.50,1.234\n1,2000.5\n"},
		"an absent row": {text: "ds,sequence,a,x\n5,s,4,p\n4,s,7,q\n2,s,3,r\n1,s,8,t\n",
			want: "ds,sequence,a,x\n5,s,4,p\n4,s,7,q\n3,s,1,\n2,s,3,r\n1,s,8,t\n"},
		"an absent ISO day": {text: "date,a\n1.3.24,4\n2.3.24,7\n4.3.24,3\n5.3.24,8\n",
			want: "date,a\n2024-03-01,4\n2024-03-02,7\n2024-03-03,1\n2024-03-04,3\n2024-03-05,8\n"},
	} {
		o := options{Columns: []string{"a"}}
		if c.text == flat {
			o = options{}
		}
		if c.want == "" {
			c.want = strings.ReplaceAll(c.text, "§", "1")
		}
		if got := asCSV(t, withOnes(read(t, write(t, "d.csv", strings.ReplaceAll(c.text, "§", "")), o))); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestLongFormStaysLong(t *testing.T) {
	const text = "ds,item,y,note\n1,07,4,p\n2,07,§,q\n[3,07,1,\n]2,b,3,r\n3,b,8,s\n4,07,2,t\n"
	given := strings.NewReplacer("§", "", "[3,07,1,\n]", "").Replace(text)
	s := read(t, write(t, "d.csv", given), options{LongName: "item", LongValue: "y"})
	if got, want := asCSV(t, withOnes(s)), strings.NewReplacer("§", "1", "[", "", "]", "").Replace(text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestParquetComesBackAsGiven(t *testing.T) {
	for _, path := range check.Must(filepath.Glob("testdata/*.parquet")) {
		s, err := dataset.Read([]string{path}, options{})
		if err != nil || s.Rows() > 1000 {
			continue
		}
		copied := filepath.Join(t.TempDir(), "d.parquet")
		given := asGiven(s)
		check.NoError(t, given.Save(copied))
		again := read(t, copied, options{})
		if show(t, again) != show(t, s) || asCSV(t, asGiven(again)) != asCSV(t, given) {
			t.Errorf("%s: got %s, want %s", path, show(t, again), show(t, s))
		}
	}
}

func TestTextKeepsItsDigitsInParquet(t *testing.T) {
	const text = "a,id,zip,ok,huge\n1.5,1700000000123456789,007,true,99999999999999999999\n2.5,,010,false,1\n"
	path := filepath.Join(t.TempDir(), "d.parquet")
	check.NoError(t, withOnes(read(t, write(t, "d.csv", text), options{Columns: []string{"a"}})).Save(path))
	s := read(t, path, options{})
	if got := asCSV(t, asGiven(s)); got != text || fmt.Sprint(s.Names) != "[a ok]" {
		t.Errorf("got %s with the variables %v", got, s.Names)
	}
}

func TestASetOutlastsASmallFile(t *testing.T) {
	path := write(t, "d.csv", "a,id\n4,007\n2,008\n")
	s := read(t, path, options{})
	check.NoError(t, os.Remove(path))
	if got := asCSV(t, withOnes(s.Take(dataset.Span{Start: 1, End: 2}))); got != "a,id\n2,008\n" {
		t.Errorf("got %q", got)
	}
}

func TestFileRowsAfterReturns(t *testing.T) {
	s := read(t, write(t, "d.csv", "date,a\n2024-01-05,4\n2024-01-04,2\n2024-01-02,7\n2024-01-01,3\n"),
		options{Prepare: []string{"log_returns"}})
	if got := fmt.Sprint(s.FileRow(0), s.FileRow(1), s.FileRow(2), s.FileRow(3)); got != "2 -1 1 0" {
		t.Errorf("got the rows %s", got)
	}
}
