package dataset_test

import (
	"archive/zip"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/dcbn/dcbn/framework/dataset"
)

type options = dataset.Options

const (
	clean = "date,a,b\n2024-01-30,1.5,10\n2024-01-31,-2.25,40\n2024-02-01,1234.5,20\n2024-02-02,0.125,30\n"
	// dated is how the clean table is shown, and plain the same without dates.
	dated = "date,a,b 2024-01-30,1.5,10 2024-01-31,-2.25,40 2024-02-01,1234.5,20 2024-02-02,0.125,30"
	plain = "a,b 1.5,10 -2.25,40 1234.5,20 0.125,30"
	bare  = "x1,x2 1.5,10 -2.25,40 1234.5,20 0.125,30"
)

func respell(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func TestSpellingsOfOneTable(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(respell(",", "\t", "\n", "\r\n"))
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	member, _ := archive.Create("d.csv")
	_, _ = member.Write([]byte(clean))
	_ = archive.Close()
	var examples []example
	for name, text := range map[string]string{
		"clean":                     clean,
		"CRLF":                      respell("\n", "\r\n"),
		"CR":                        respell("\n", "\r"),
		"CRCRLF":                    respell("\n", "\r\r\n"),
		"no last line end":          strings.TrimSpace(clean),
		"BOM":                       "\ufeff" + clean,
		"UTF-16":                    utf16,
		"gzip":                      gzipped(clean),
		"zip":                       zipped.String(),
		"semicolons":                respell(",", ";"),
		"bars":                      respell(",", "|"),
		"spaces":                    respell(",", "   ", "\n", " \n  "),
		"padding":                   respell(",", " , "),
		"decimal commas":            respell(",", ";", ".", ","),
		"decimal commas and spaces": respell(",", " ", ".", ","),
		"quoted decimal commas":     `"` + strings.TrimSuffix(respell(",", `","`, ".", ",", "\n", "\"\n\""), `"`),
		"thousands commas":          respell("1234.5", `"1,234.5"`),
		"thousands points":          respell("1234.5", "1.234,5", ",", ";", ".", ","),
		"thousands spaces":          respell("1234.5", "1\u00a0234.5"),
		"percent":                   respell("0.125", "12.5%"),
		"currency and brackets":     respell("1.5", "$1.50", "-2.25", "($2.25)"),
		"sep line":                  "sep=;\n" + respell(",", ";"),
		"titles":                    "Prices, daily\nExported,2024-03-01\n\n" + clean,
		"padded titles":             "Prices,,\nBy,Ann,\n" + clean,
		"comments":                  "# made in 2024\n" + respell("b\n", "b\n# start\n", "40\n", "40\n# 1,2,3\n"),
		"notes":                     clean + "\nSource: the bureau, 2024\n",
		"notes at once":             clean + "Source: the bureau,,\n",
		"code fence":                "```csv\n" + clean + "```\n",
		"units":                     respell("b\n", "b\n,mm,(kg)\n"),
		"empty rows":                respell("40\n", "40\n\n,,\n  \n") + ",,\n,,\n\n",
		"empty columns":             respell("\n", ",,\n"),
		"separator after rows":      respell("0\n", "0,\n"),
		"pandas index": ",date,a,b\n0,2024-01-30,1.5,10\n1,2024-01-31,-2.25,40\n" +
			"2,2024-02-01,1234.5,20\n3,2024-02-02,0.125,30\n",
		"line break in text": respell("b\n", "b,note\n", "40\n", "40,\"x,\n\"\"y\"\"\"\n", "0\n", "0,z\n"),
		"newest first": "date,a,b\n2024-02-02,0.125,30\n2024-02-01,1234.5,20\n" +
			"2024-01-31,-2.25,40\n2024-01-30,1.5,10\n",
	} {
		examples = append(examples, example{name: name, text: text, want: dated})
	}
	run(t, examples)
}

func TestHeaders(t *testing.T) {
	const rows = "1.5,10\n-2.25,40\n1234.5,20\n0.125,30\n"
	run(t, []example{
		{name: "none", text: rows, want: bare},
		{name: "title only", text: "# some remarks on this\n" + strings.ReplaceAll(rows, ",", " "), want: bare},
		{name: "numpy", text: "# a b\n" + strings.ReplaceAll(rows, ",", " "), want: plain},
		{
			name: "R write.table", text: `"a" "b"` + "\n" + `"1" 1.5 10` + "\n" + `"2" -2.25 40` + "\n",
			want: "a,b 1.5,10 -2.25,40",
		},
		{name: "R write.csv", text: `"","a"` + "\n" + `"1",1.5` + "\n" + `"2",3` + "\n", want: "a 1.5 3"},
		{
			name: "pandas numbers", text: "0,1\n" + rows, want: "0" + strings.Replace(plain[1:], "b", "1", 1),
			note: "taken for the header",
		},
		{
			name: "maturities", text: "date,2,10\n2024-01-30,1.5,2\n2024-01-31,1,3\n",
			want: "date,2,10 2024-01-30,1.5,2 2024-01-31,1,3", note: "taken for the header",
		},
		{
			name: "yfinance", text: "Price,Close,Close\nTicker,A,B\nDate,,\n2024-01-30,1,2\n2024-01-31,3,5\n",
			want: "Date,Close/A,Close/B 2024-01-30,1,2 2024-01-31,3,5",
		},
		{name: "merged cells", text: ",L,,R,\nn,x,y,x,y\np,1,2,3,4\nq,2,1,5,3\n", want: "L/x,L/y,R/x,R/y 1,2,3,4 2,1,5,3"},
		{name: "starts with gaps", text: "nan nan\n1 2\n3 1\n", want: "x1,x2 , 1,2 3,1"},
		{name: "Latin-1", text: "T \xb0C,b\n" + rows, want: "T °C" + plain[1:], note: "UTF-8"},
		{name: "escaped", text: "'=a,b\n" + rows, want: "'=" + plain},
		{name: "same name", text: "a,a\n" + rows, fault: `two columns are named "a"`},
		{name: "too few names", text: "a,b\n1.5,2,3,4\n2,3,4,5\n", fault: "d.csv:1: the header has 2 names and the rows 4"},
		{
			name:    "in rows",
			text:    "A title\ndate,2024-01-30,2024-01-31,2024-02-01,2024-02-02\na,1.5,-2.25,1234.5,0.125\nb,10,40,20,30\n",
			options: options{Transpose: true}, want: dated,
		},
		{name: "bare rows", text: "1.5 -2.25 1234.5 0.125\n10 40 20 30\n", options: options{Transpose: true}, want: bare},
		{
			name: "uneven rows", text: "1,2,3\n4,5\n", options: options{Transpose: true},
			fault: "d.csv:2: the line has 2 fields",
		},
	})
}

func TestBelowTheTable(t *testing.T) {
	const two = "a,b\n1,2\n3,1\n\nAnnual\na,b\n7,8\n9,5\n\nCopyright 2024\n"
	run(t, []example{
		{name: "first table", text: two, want: "a,b 1,2 3,1", note: "line 6; choose one with --table"},
		{name: "second table", text: two, options: options{Table: 2}, want: "a,b 7,8 9,5"},
		{name: "third table", text: two, options: options{Table: 3}, fault: "last table is number 2"},
		{name: "total under dates", text: clean + "Total,1233.875,100\n", want: dated, note: "d.csv:6: the totals"},
		{name: "total under numbers", text: "a,b\n1,2\n3,1\nTotal,3\n", want: "a,b 1,2 3,1", note: "totals"},
		{name: "text among rows", text: "a,b\n1,2\n3,1\npaused\n5,6\n", fault: "d.csv:4"},
		{name: "header again", text: "a,b\n1,2\n3,1\na,b\n5,6\n", fault: "d.csv:4: the header comes again"},
		{name: "cut in a row", text: clean[:len(clean)-6], fault: `d.csv:5: column "b": the line ends after 2 of 3`},
		{name: "cut in a date", text: clean + "2024-0", fault: "d.csv:6"},
		{name: "cut gzip", text: gzipped(clean)[:40], fault: "cut short"},
	})
}

func TestCells(t *testing.T) {
	run(t, []example{
		{name: "usual marks", text: "a,b\n1,NA\n,2\nNaN,#N/A\nnull,.\n#N/A,4\n3,5\n", want: "a,b 1, ,2 , , ,4 3,5"},
		{
			name: "own marks", text: "a;b\n1,5;-200,0\nn.d.;2\n3;5\n", options: options{Missing: []string{"-200", "n.d."}},
			want: "a,b 1.5, ,2 3,5",
		},
		{name: "blank in one column", text: "a\n1\n\n3\n\n", want: "a 1  3"},
		{name: "empty rows at both ends", text: "a,b\n,\n1,2\n3,1\n,\n", want: "a,b , 1,2 3,1 ,"},
		{name: "bad cell", text: "a,b\n1,2\n\n3,1.2.3\n4,5\n", fault: `d.csv:4: column "b": "1.2.3" is not a number`},
		{name: "bad cell after a line break", text: "a,b,c\n1,2,\"x\ny\"\n3,oops,z\n4,5,w\n", fault: `d.csv:4: column "b"`},
		{name: "bad first cell", text: "oops,9,2\n3,1,4\n4,5,1\n", fault: `d.csv:1: column "x1"`},
		{name: "bad last cell", text: "a\n1\n2\noops\n", fault: `d.csv:4: column "a"`},
		{
			name: "bad cell left out", text: "a,b\n1,2\n3,oops\n4,5\n",
			options: options{Exclude: []string{"b"}}, want: "a 1 3 4",
		},
		{name: "infinite", text: "a,b\n1,2\n3,1e999\n4,5\n", fault: `d.csv:3: column "b"`},
		{name: "long row", text: "a,b\n1,2\n3,1,5\n4,5\n", fault: "d.csv:3: the line has 3 fields"},
		{name: "ambiguous comma", text: "a;b\n1,234;2\n5,678;1\n", fault: "--decimal"},
		{name: "ambiguous point", text: "a\tb\n1.234\t2\n987\t1\n", fault: "--decimal"},
		{name: "two uses of the comma", text: "a;b\n1,234;2,5\n987;1,5\n", fault: "--decimal"},
		{
			name: "declared comma", text: "a;b\n1,234;2\n5.678;1\n", options: options{Decimal: "comma"},
			want: "a,b 1.234,2 5678,1",
		},
		{name: "three decimals", text: "a,b\n1.234,2\n5.678,1\n", want: "a,b 1.234,2 5.678,1"},
		{name: "three decimals and a whole number", text: "a,b\n101.234,2\n102,1\n", want: "a,b 101.234,2 102,1"},
		{name: "one column of decimal commas", text: "a\n3,5\n2,25\n", fault: "--decimal comma"},
		{name: "the same, declared", text: "a\n3,5\n2,25\n", options: options{Decimal: "comma"}, want: "a 3.5 2.25"},
		{name: "units in cells", text: "a,b\n1,2 kg\n3,4 kg\n", want: "a 1 3", note: `"2 kg" is not a number`},
		{name: "empty", text: "\n", fault: "the file is empty"},
		{name: "header only", text: "a,b\n", fault: "no rows of numbers"},
		{name: "binary", text: strings.Repeat("1\x00,\x002\x00\n\x00", 9), fault: "not text in UTF-8"},
	})
}

func TestLimits(t *testing.T) {
	run(t, []example{
		{name: "columns", text: strings.Repeat("1,", 100_001), fault: "limit of 100000 columns"},
		{name: "blank lines", text: strings.Repeat("1,", 999) + strings.Repeat("\n", 100_000), fault: "blank or short lines"},
	})
}

// The text is long enough to cross the reader's blocks and pieces.
func TestLongText(t *testing.T) {
	const n = 120_000
	text := lines("a,note,b", n, func(i int) string {
		if i%1000 == 999 {
			return fmt.Sprintf("\r\n%d,\"two\r\nlines\",%d.5\r", noise(i), i%7)
		}
		return fmt.Sprintf("%d,plain,%d.5\r", noise(i), i%7)
	})
	for _, content := range []string{text, gzipped(text), text + "\nMore\na,note,b\n" + text[9:]} {
		s := read(t, write(t, "d.csv", content), options{})
		if s.Rows() != n {
			t.Fatalf("got %d rows, want %d", s.Rows(), n)
		}
		for i := range n {
			if s.Columns[0][i] != float64(noise(i)) || s.Columns[1][i] != float64(i%7)+0.5 {
				t.Fatalf("row %d is %v, %v", i, s.Columns[0][i], s.Columns[1][i])
			}
		}
	}
	run(t, []example{{
		name: "line", text: text + "1,plain,oops\n2,plain,3\n", fault: fmt.Sprintf(`d.csv:%d: column "b"`, 2+n+2*n/1000),
	}})
}

// Quotes send every line down the slow path, which must agree with the fast.
func TestNumbersSurviveAnyDialect(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-1e300, 1e300), 3, 30).Draw(r, "values")
		separator := rapid.SampledFrom([]string{",", ";", "\t", " "}).Draw(r, "separator")
		quote := rapid.SampledFrom([]string{"", `"`}).Draw(r, "quote")
		point := "."
		if separator != "," || quote != "" {
			point = rapid.SampledFrom([]string{".", ","}).Draw(r, "point")
		}
		text := lines("a"+separator+"b", len(values), func(i int) string {
			return quote + strings.Replace(strconv.FormatFloat(values[i], 'g', -1, 64), ".", point, 1) + quote +
				separator + quote + "0" + point + "5" + quote
		})
		s, err := dataset.Read([]string{overwrite(t, dir, []byte(text))}, options{Columns: []string{"a"}})
		if err != nil || !slices.Equal(s.Columns[0], values) {
			r.Fatalf("%q gave %v, %v", text, s, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		clean, respell(",", ";", ".", ","), "# a b\n1 2\n3 1\n", "Price,Close\nTicker,A\nDate,\n2024-01-30,1\n2024-01-31,2\n",
		"date,name,v\n1/13/24,a,1\n1/13/24,b,2\n1/14/24,a,3\n",
		"sequence,time,a\n1,0,\"1\"\n1,1,2\n2,0,3\n\nNotes\na,b\n1,2\nTotal,3\n",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte, flags uint8) {
		o := options{
			Transpose: flags&1 != 0, Table: int(flags >> 1 & 3),
			Prepare: [][]string{nil, {"diff"}, {"downsample:2"}, {"log_returns"}}[flags>>3&3],
		}
		checkSound(t, overwrite(t, dir, data), o)
	})
}

// checkSound requires an error, or a set that keeps its promises.
func checkSound(t *testing.T, path string, o options) {
	s, err := dataset.ReadRaw([]string{path}, o)
	if err != nil {
		return
	}
	for _, column := range s.Columns {
		if len(column) != s.Rows() || slices.ContainsFunc(column, func(x float64) bool { return math.IsInf(x, 0) }) {
			t.Fatalf("a column is ragged or infinite: %v", column)
		}
	}
	if s, err = s.Prepared(); err != nil {
		return
	}
	row := 0
	for _, q := range s.Sequences {
		if q.Start != row || q.End <= row {
			t.Fatalf("the sequences do not cover the rows: %v", s.Sequences)
		}
		row = q.End
	}
	if labels := s.FutureLabels(2); row != s.Rows() || row == 0 || len(labels) == 1 {
		t.Fatalf("%d rows, sequences %v, future %v", s.Rows(), s.Sequences, labels)
	}
}
