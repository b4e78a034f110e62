package dataset_test

import (
	"cmp"
	"compress/gzip"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
)

// write puts a file into a new folder.
func write(t testing.TB, name, content string) string {
	t.Helper()
	return filepath.Join(folder(t, map[string]string{name: content}), name)
}

func folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t testing.TB, path string, o dataset.Options) *dataset.Set {
	t.Helper()
	s, err := dataset.Read([]string{path}, o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// show writes a set as CSV, with a space for each line end.
func show(t testing.TB, s *dataset.Set) string {
	t.Helper()
	var text strings.Builder
	if err := s.WriteCSV(&text); err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", " ")
}

// example is a file and what must come of it.
type example struct {
	name string
	// text is the content, unless file names a fixture.
	text, file string
	options    dataset.Options
	// want is what show gives. Without note, there must be no warning.
	want, note string
	// fault is a part of the error, if there must be one.
	fault string
}

func run(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(cmp.Or(e.name, e.file), func(t *testing.T) {
			path := filepath.Join("testdata", e.file)
			if e.file == "" {
				path = write(t, "d.csv", e.text)
			}
			s, err := dataset.Read([]string{path}, e.options)
			if e.fault != "" || err != nil {
				if e.fault == "" || err == nil || !strings.Contains(err.Error(), e.fault) {
					t.Fatalf("got the error %v, want %q", err, e.fault)
				}
				return
			}
			if got := show(t, s); got != e.want && (e.want != "" || e.note == "") {
				t.Errorf("got  %s\nwant %s", got, e.want)
			}
			if notes := strings.Join(s.Notes, "\n"); !strings.Contains(notes, e.note) || e.note == "" && notes != "" {
				t.Errorf("got the notes %q, want %q", notes, e.note)
			}
		})
	}
}

// lines returns a header and n rows.
func lines(header string, n int, row func(i int) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range n {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

// noise is a fixed series with no pattern that a reader looks for.
func noise(i int) int { return (i*i*31+i*17)%101 - 50 }

func near(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool {
		return math.Abs(x-y) <= 1e-9*max(1, math.Abs(y)) || math.IsNaN(x) && math.IsNaN(y)
	})
}

func lengths(s *dataset.Set) []int {
	var all []int
	for _, q := range s.Sequences {
		all = append(all, q.End-q.Start)
	}
	return all
}

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func overwrite(t testing.TB, dir string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, "d")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
