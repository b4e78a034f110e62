package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// partKeys name the partitions of a folder that cut one series into stretches.
var partKeys = strings.Fields("date dt ds time ym yyyymm yyyymmdd part partition batch chunk shard")

// partitions returns the keys and values of the folders in a name such as
// symbol=AAPL/year=2024/0.parquet.
func partitions(name string) (pairs [][2]string) {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if key, escaped, ok := strings.Cut(folder, "="); ok && key != "" {
			value, err := url.PathUnescape(escaped)
			if err != nil {
				value = escaped
			}
			pairs = append(pairs, [2]string{frame.CleanName(key), frame.CleanName(value)})
		}
	}
	return pairs
}

// addPartitions gives a file back the columns that its folders hold. Those that
// tell series apart are tags too.
func addPartitions(f *frame.Frame, in input) {
	again := f.Again
	f.Again = func() (*frame.Frame, error) {
		f, err := again()
		if err == nil {
			addPartitions(f, input{name: in.name, tags: map[string]string{}})
		}
		return f, err
	}
	for _, pair := range partitions(in.name) {
		name, value := pair[0], pair[1]
		if !slices.Contains(f.Names(), name) && f.Rows > 0 {
			cells := slices.Repeat([]string{value}, f.Rows)
			f.Columns = append(f.Columns, &frame.Column{Name: name, Text: cells, Remarks: true})
		}
		if !slices.Contains(partKeys, key(name)) && !slices.Contains(calendarKeys, key(name)) {
			in.tags[name] = value
		}
	}
}

// chain makes one recording of the files that are parts of one table.
func (s *Set) chain() (*Set, error) {
	if s.times == nil || len(s.Sources) < 2 {
		return s, nil
	}
	var groups [][]Sequence
	index := map[string]int{}
	for _, q := range s.Sequences {
		tags := fmt.Sprintf("%q", q.Tags)
		if _, seen := index[tags]; !seen {
			index[tags], groups = len(groups), append(groups, nil)
		}
		groups[index[tags]] = append(groups[index[tags]], q)
	}
	var rows []int
	var sequences []Sequence
	for _, group := range groups {
		recordings := slices.Collect(slices.Chunk(group, 1))
		if parts := s.partsOfOne(group); parts != nil {
			recordings = [][]Sequence{parts}
		}
		for _, parts := range recordings {
			whole := parts[0]
			whole.Start = len(rows)
			rows = append(rows, s.rowsByTime(parts)...)
			whole.End, whole.Name = len(rows), nameOfParts(parts)
			sequences = append(sequences, whole)
		}
	}
	if len(sequences) == len(s.Sequences) {
		return s, nil
	}
	out := *s
	out.Sequences, out.Events = sequences, slices.Clone(s.Events)
	out.mapRows(func(column []float64) []float64 { return elements(column, rows) })
	for k, event := range s.Events {
		out.Events[k].Row = slices.Index(rows, event.Row)
	}
	slices.SortStableFunc(out.Events, func(a, b Event) int { return a.Row - b.Row })
	return &out, nil
}

func (s *Set) rowsByTime(sequences []Sequence) (rows []int) {
	for _, q := range sequences {
		for row := q.Start; row < q.End; row++ {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(s.times[a], s.times[b]) })
	return rows
}

// partsOfOne returns the sequences in the order of their first times if they are parts of one series, and otherwise
// nil. Then no time comes twice, and most take up where the one before ends, or they fill each other's holes.
func (s *Set) partsOfOne(sequences []Sequence) []Sequence {
	parts := slices.SortedFunc(slices.Values(sequences), func(a, b Sequence) int {
		return cmp.Compare(s.times[a.Start], s.times[b.Start])
	})
	if len(parts) < 2 || s.times[parts[0].Start] == s.times[parts[1].Start] {
		return nil
	}
	times := elements(s.times, s.rowsByTime(parts))
	if len(slices.Compact(slices.Clone(times))) < len(times) {
		return nil
	}
	rhythm, seamless, shuffled := clock.Infer([][]float64{times}, s.axis), 0, false
	for k := 1; k < len(parts); k++ {
		before, after := s.times[parts[k-1].End-1], s.times[parts[k].Start]
		shuffled = shuffled || after < before
		if rhythm.Counts() && rhythm.Absent(before, after, s.axis) <= 1 || !rhythm.Counts() && after-before < 10*rhythm.Step {
			seamless++
		}
	}
	// Sensors that take turns are each steady, and are not named as parts.
	apart := func(q Sequence) bool {
		return q.End-q.Start > 2 && clock.Steady(s.times[q.Start:q.End]) && !strings.HasPrefix(filepath.Base(q.File), "part")
	}
	if 2*seamless < len(parts)-1 || shuffled && (!rhythm.Counts() || slices.ContainsFunc(parts, apart)) {
		return nil
	}
	return parts
}

// nameOfParts names a recording by its tags, or else by its first and last files.
func nameOfParts(parts []Sequence) string {
	first := parts[0]
	if len(parts) == 1 {
		return first.Name
	}
	var values []string
	for _, tag := range slices.Sorted(maps.Keys(first.Tags)) {
		values = append(values, first.Tags[tag])
	}
	return cmp.Or(strings.Join(values, ":"), first.Name+" to "+parts[len(parts)-1].Name)
}

// dataFiles returns the files under a folder that are named as data are, which must be
// of one format. Names that start with _ or a point are the notes of their writers.
func dataFiles(folder string) ([]input, error) {
	paths, err := doublestar.Glob(os.DirFS(folder), "**/*", doublestar.WithFilesOnly(), doublestar.WithNoHidden())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	slices.Sort(paths)
	var inputs []input
	kind := ""
	for _, name := range paths {
		extension := path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
		if slices.Contains(extensions, extension) && !strings.Contains("/"+name, "/_") {
			kind = cmp.Or(kind, extension)
			if kind != extension {
				return nil, fmt.Errorf("%s holds %s and %s files; name those to read, as in %s",
					folder, kind, extension, filepath.Join(folder, "**", "*"+kind))
			}
			inputs = append(inputs, input{path: filepath.Join(folder, name), tags: map[string]string{}})
		}
	}
	if inputs == nil {
		return nil, fmt.Errorf("%s is a folder; name its files, as in %s", folder, filepath.Join(folder, "*.txt"))
	}
	return inputs, nil
}

var extensions = strings.Fields(".parquet .csv .tsv .xlsx .npy .npz .mat .edf .bdf")
