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
	var spans []Span
	var sequences []Sequence
	rows := 0
	for _, group := range groups {
		recordings := slices.Collect(slices.Chunk(group, 1))
		if parts := s.inTurn(group); parts != nil {
			recordings = [][]Sequence{parts}
		}
		for _, parts := range recordings {
			whole := parts[0]
			whole.Start = rows
			for _, q := range parts {
				rows += q.End - q.Start
				if last := len(spans) - 1; last >= 0 && spans[last].End == q.Start {
					spans[last].End = q.End
				} else {
					spans = append(spans, Span{q.Start, q.End})
				}
			}
			whole.End, whole.Name = rows, nameOfParts(parts)
			sequences = append(sequences, whole)
		}
	}
	if len(sequences) == len(s.Sequences) {
		return s, nil
	}
	out := s.Take(spans...)
	out.Sequences = sequences
	return out, nil
}

// inTurn returns the sequences in the order of their times, if none overlap and most
// take up where the one before ends. Otherwise it returns nil.
func (s *Set) inTurn(sequences []Sequence) []Sequence {
	parts := slices.SortedFunc(slices.Values(sequences), func(a, b Sequence) int {
		return cmp.Compare(s.times[a.Start], s.times[b.Start])
	})
	var times []float64
	for k, q := range parts {
		if k > 0 && s.times[q.Start] <= times[len(times)-1] {
			return nil
		}
		times = append(times, s.times[q.Start:q.End]...)
	}
	rhythm, seamless := clock.Infer([][]float64{times}, s.axis), 0
	for k := 1; k < len(parts); k++ {
		before, after := s.times[parts[k-1].End-1], s.times[parts[k].Start]
		if rhythm.Counts() && rhythm.Absent(before, after, s.axis) <= 1 || !rhythm.Counts() && after-before < 10*rhythm.Step {
			seamless++
		}
	}
	if 2*seamless < len(parts)-1 {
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
