package dataset_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
)

// testdata/make.py writes the fixtures.
func TestBinaryFormats(t *testing.T) {
	byDay := strings.Replace(dated, "date", "day", 1)
	run(t, []example{
		{file: "plain.parquet", want: dated},
		{file: "int96.parquet", want: dated},
		{file: "index.parquet", want: strings.Replace(dated, "date", "time", 1)},
		{file: "types.parquet", note: `nested columns "list"`,
			want: "date,decimal,half,null,unsigned,flag 2024-01-30,1.5,1.5,1,4000000000,1 2024-01-31,-2.25,-2.25,,1,0 " +
				"2024-02-01,1234.5,3,-3,2,0 2024-02-02,0.125,0.125,4,3,1"},
		{file: "plain.npy", want: bare},
		{file: "plain.npy", options: options{Transpose: true}, want: "x1,x2,x3,x4 1.5,-2.25,1234.5,0.125 10,40,20,30"},
		{file: "fortran.npy", want: bare},
		{file: "sequences.npy", want: "sequence,x1,x2 1,1.5,10 1,-2.25,40 2,1234.5,20 2,0.125,30", note: "2 sequences"},
		{file: "objects.npy", fault: "no array of real numbers"},
		{file: "named.npz", want: plain},
		{file: "two.npz", fault: "--variable"},
		{file: "two.npz", options: options{Variable: "second"}, want: "x1,x2 1,10 -2,40 1234,20 0,30"},
		{file: "plain.mat", want: bare},
		{file: "plain.mat", options: options{Variable: "z"}, fault: `"z" (complex)`},
		{file: "nested.mat", want: "sequence,a,b 1,1.5,10 1,-2.25,40 1,1234.5,20 2,0.125,30"},
		{name: "v7.3", text: "MATLAB 7.3 MAT-file, Platform", fault: "'-v7'"},
		{name: "HDF5", text: "\x89HDF\r\n", fault: "this is HDF5"},
		{file: "plain.xlsx", want: byDay, note: "--sheet"},
		{file: "1904.xlsx", want: byDay, note: "--sheet"},
		{
			file: "plain.xlsx", options: options{Sheet: "Hours", To: "2024-01-30 01:00"},
			want: "Date,a 2024-01-30T00:00:00,1.5 2024-01-30T01:00:00,-2.25",
		},
		{file: "plain.xlsx", options: options{Sheet: "Faulty"}, fault: `plain.xlsx:3: column "b": "#DIV/0!"`},
		{file: "plain.xlsx", options: options{Sheet: "Other"}, fault: `among "Sheet", "Data"`},
	})
	for _, file := range []string{"named.npz", "nested.mat"} {
		if rate := read(t, filepath.Join("testdata", file), options{}).Rate; rate != 250 {
			t.Errorf("%s: got the rate %g", file, rate)
		}
	}
}

func TestTypedColumns(t *testing.T) {
	byWhen := strings.Replace(dated, "date", "when", 1)
	run(t, []example{
		{file: "zone.parquet", want: dated},
		{file: "zone.parquet", options: options{From: "2024-02-02"}, want: "date,a,b 2024-02-02,0.125,30"},
		{file: "arrow.parquet", options: options{From: "2024-03-31"},
			want: "at,a 2024-03-31T00:00:00+01:00,-2.25 2024-03-31T01:00:00+01:00,1234.5"},
		{file: "elapsed.parquet", want: "time,a,b 0,1.5,10 0.004,-2.25,40 0.008,1234.5,20 0.012,0.125,30"},
		{file: "seconds.parquet", want: "lap,a 0,1.5 2,-2.25 4,1234.5 6,0.125"},
		{file: "levels.parquet", want: strings.Replace(dated, "date,a,b", "day,Close/A,Close/7", 1)},
		{file: "objects.npz", fault: `the largest array, "data" (of type "|O")`},
		{file: "complex.mat", fault: `the largest array, "x" (complex)`},
		{file: "timed.npz", note: "missing cells",
			want: "time (s),a,b 0,1.5,10 0.004,-2.25,40 0.008,1234.5,20 0.012,, 0.016,0.125,30"},
		{file: "dated.npz", want: "time,x1 2024-01-30,1.5 2024-01-31,-2.25 2024-02-01,1234.5 2024-02-02,0.125"},
		{file: "datenum.mat", want: strings.Replace(dated, "date,a,b", "time,x1,x2", 1)},
		{file: "records.npy", want: dated},
		{file: "formats.xlsx", options: options{Sheet: "Short"}, want: byWhen},
		{file: "formats.xlsx", options: options{Sheet: "German"}, want: byWhen},
		{file: "formats.xlsx", options: options{Sheet: "Slept", To: "2024-01"},
			want: "when,slept 2024-01-30,129600 2024-01-31,86400"},
		{file: "formats.xlsx", options: options{Sheet: "Elapsed"}, want: "run,a 0,1.5 43200,-2.25 86400,1234.5 129600,0.125"},
		{name: "durations", text: "time,a\n-1 days +23:59:59.996000,1\n0 days 00:00:00,5\n0 days 00:00:00.004000,2\n",
			want: "time,a -0.004,1 0,5 0.004,2"},
		{name: "long hours", text: "time,a\n0:00:00,1\n20:00:00,5\n40:00:00,2\n", want: "time,a 0,1 72000,5 144000,2"},
		{name: "booleans", text: "true,up\n1,True\n5,\n2,FALSE\n3,NA\n", want: "true,up 1,1 5, 2,0 3,"},
		{name: "Windows-1252", text: "m\xb2;m\xb3\n1;2\n5;3\n", want: "m²,m³ 1,2 5,3", note: "Windows-1252"},
	})
	if got := read(t, "testdata/arrow.parquet", options{}).FutureLabels(1)[0]; got != "2024-03-31T03:00:00+02:00" {
		t.Errorf("the next hour is %s", got)
	}
	periods, err := dataset.ReadTable("testdata/periods.parquet")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range periods[1:] {
		if !slices.Equal(row[:9], row[9:]) {
			t.Errorf("the periods %v start at %v", row[:9], row[9:])
		}
	}
}

func TestExpansion(t *testing.T) {
	s := read(t, "testdata/sparse.parquet", options{})
	if s.Rows() != 150_000 || len(s.Names) != 20 || slices.Index(s.Columns[19], 1) != 19*7001 {
		t.Errorf("got %d rows of %v", s.Rows(), s.Names)
	}
	var declared bytes.Buffer
	archive := zip.NewWriter(&declared)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "x.npy", Method: zip.Deflate, UncompressedSize64: 1 << 31})
	_ = archive.Close()
	for _, bomb := range []string{strings.Repeat(gzipped(strings.Repeat("0,0,0,0,0,0,0,0\n", 1<<16)), 200),
		declared.String()} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := dataset.Read([]string{write(t, "d", bomb)}, options{})
		runtime.ReadMemStats(&after)
		if taken := (after.TotalAlloc - before.TotalAlloc) >> 20; !strings.Contains(fmt.Sprint(err), "past the limit") ||
			taken > 200 {
			t.Errorf("got %v after %d MB", err, taken)
		}
	}
}

// recordEDF makes an EDF+ file with records of a second that start at the
// onsets: two signals at 4 Hz, one at 1 Hz, and an event in each record.
func recordEDF(onsets ...int) string {
	text := fmt.Sprintf("%-8s%-160s01.01.2400.00.00%-8d%-44s%-8d%-8d%-4d", "0", "X", 5*256, "EDF+D", len(onsets), 1, 4)
	for _, field := range []struct {
		width  int
		values string
	}{
		{16, "Fz|Cz|Pulse|EDF Annotations"}, {80, "|||"}, {8, "uV|uV||"}, {8, "-50|0|0|-1"}, {8, "50|200|1|1"},
		{8, "-100|-100|0|-32768"}, {8, "100|100|1|32767"}, {80, "|||"}, {8, "4|4|1|16"}, {32, "|||"},
	} {
		for value := range strings.SplitSeq(field.values, "|") {
			text += fmt.Sprintf("%-*s", field.width, value)
		}
	}
	for _, onset := range onsets {
		samples, _ := binary.Append(nil, binary.LittleEndian, []int16{-3, 8, 1, int16(onset), 5, -7, 2, 0, int16(onset)})
		notes := fmt.Sprintf("+%d\x14\x14\x00+%[1]d.5\x151\x14tone\x14", onset)
		text += string(samples) + notes + strings.Repeat("\x00", 32-len(notes))
	}
	return text
}

func TestEDF(t *testing.T) {
	run(t, []example{
		{
			name: "values", text: recordEDF(0), want: "time (s),Fz,Cz 0,-1.5,105 0.25,4,93 0.5,0.5,102 0.75,0,100",
			note: `"Pulse" were left out`,
		},
		{
			name: "other rate", text: recordEDF(0, 1), options: options{Columns: []string{"Pulse"}},
			want: "time (s),Pulse 0,0 1,1",
		},
	})
	path := write(t, "d.edf", recordEDF(0, 1, 9))
	rows := func(s *dataset.Set) (rows []int) {
		for _, event := range s.Events {
			rows = append(rows, event.Row)
		}
		return rows
	}
	s := read(t, path, options{})
	if s.Rate != 4 || !slices.Equal(lengths(s), []int{8, 4}) || !slices.Equal(rows(s), []int{2, 6, 10}) ||
		s.Events[0].Label != "tone" {
		t.Errorf("got the rate %g, sequences of %v and the events %v", s.Rate, lengths(s), s.Events)
	}
	for want, s := range map[string]*dataset.Set{
		"[1 5]":   s.Take(dataset.Span{Start: 5, End: 12}),
		"[1 5 8]": read(t, path, options{Prepare: []string{"diff"}}),
		"[1 3 5]": read(t, path, options{Prepare: []string{"downsample:2"}}),
		"[2 6]":   read(t, path, options{From: "1"}),
	} {
		if got := fmt.Sprint(rows(s)); got != want {
			t.Errorf("got events at %s, want %s", got, want)
		}
	}
}

func TestEDFUnitsAndTrailingBytes(t *testing.T) {
	millivolts := strings.NewReplacer("uV      uV", "mV      mV", "-50     0  ",
		"-0.05   0  ", "50      200", "0.05    0.2")
	t.Chdir(folder(t, map[string]string{
		"u.edf": recordEDF(0) + "\x00\x00\x00", "m.edf": millivolts.Replace(recordEDF(0)),
		"k.edf": strings.Replace(recordEDF(0), "uV", "kg", 1),
	}))
	both, err := dataset.Read([]string{"u.edf", "m.edf"}, options{})
	if err != nil {
		t.Fatal(err)
	}
	later := read(t, "m.edf", both.Options)
	if fz := both.Columns[0]; fz[1] != 4 || !near(fz[4:], fz[:4]) || !near(later.Columns[0], fz[:4]) {
		t.Errorf("got %v, and %v with those options", fz, later.Columns[0])
	}
	if _, err := dataset.Read([]string{"u.edf", "k.edf"}, options{}); !strings.Contains(fmt.Sprint(err), `is in "kg"`) {
		t.Errorf("got %v", err)
	}
}

func TestBDFStatus(t *testing.T) {
	text := fmt.Sprintf("\xffBIOSEMI%-160s01.01.2400.00.00%-8d%-44s%-8d%-8d%-4d", "X", 3*256, "24BIT", 1, 1, 2)
	text += fmt.Sprintf("%-16s%-16s%-160s%-8s%-8s", "Cz", "Status", "", "uV", "Boolean") +
		strings.Repeat("-8388608-83886088388607 8388607 ", 2) + fmt.Sprintf("%-160s%-8d%-8d%-64s", "", 6, 6, "")
	for _, sample := range []int32{5, -3, 8, 1, 0, 2, -1 << 23, -1<<23 | 7, 7, 1 << 16, 3, 9} {
		text += string(binary.LittleEndian.AppendUint32(nil, uint32(sample))[:3])
	}
	s := read(t, write(t, "d.bdf", text), options{})
	if got := fmt.Sprint(s.Names, s.Columns, s.Events); got != "[Cz] [[5 -3 8 1 0 2]] [{1 7} {4 3} {5 9}]" {
		t.Errorf("got %s", got)
	}
}

func fixtures(t testing.TB, pattern string) map[string][]byte {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	files := map[string][]byte{"d.edf": []byte(recordEDF(0, 1))}
	for _, path := range paths {
		var err error
		if files[path], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	dir := t.TempDir()
	for name, data := range fixtures(t, "*.???*") {
		for cut := len(data) - 1; cut > 16; cut -= 1 + len(data)/12 {
			// A MAT-file cut between two variables is a sound, shorter one.
			if _, err := dataset.Read([]string{overwrite(t, dir, data[:cut])}, options{}); err == nil &&
				!strings.HasSuffix(name, "plain.mat") && !strings.HasSuffix(name, "datenum.mat") {
				t.Errorf("%s was read, though cut at %d of %d", name, cut, len(data))
			}
		}
	}
}

func FuzzBinaryFormats(f *testing.F) {
	for _, pattern := range []string{"*.mat", "*.npy", "*.parquet"} {
		for _, data := range fixtures(f, pattern) {
			f.Add(data)
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) { checkSound(t, overwrite(t, dir, data), options{}) })
}
