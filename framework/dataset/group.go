package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Recording is the tag that every sequence has: its Name.
const Recording = "recording"

// Group is the rows that share one value of a tag.
type Group struct {
	Value string
	Spans []Span
}

// Tag returns the sequence's value of a tag.
func (q Sequence) Tag(name string) (value string, ok bool) {
	if value, ok = q.Tags[name]; !ok && name == Recording {
		return q.Name, true
	}
	return value, ok
}

// Groups splits the rows by a tag, with the values in order of first appearance.
func (s *Set) Groups(tag string) ([]Group, error) {
	var groups []Group
	index := map[string]int{}
	for _, q := range s.Sequences {
		value, ok := q.Tag(tag)
		if !ok {
			known := append(slices.Sorted(maps.Keys(q.Tags)), Recording)
			return nil,
				fmt.Errorf(
					"%q has no tag %q, only %s; capture it in the path, as in data/{%s}/*.csv, or list it in a table of tags",
					q.Name, tag, strings.Join(known, ", "), tag)
		}
		if _, seen := index[value]; !seen {
			index[value] = len(groups)
			groups = append(groups, Group{Value: value})
		}
		groups[index[value]].Spans = append(groups[index[value]].Spans, Span{q.Start, q.End})
	}
	return groups, nil
}

// Outside returns the rows that the ascending spans leave.
func (s *Set) Outside(spans ...Span) []Span {
	rest, start := make([]Span, 0, len(spans)+1), 0
	for _, span := range slices.Concat(spans, []Span{{s.Rows(), s.Rows()}}) {
		if span.Start > start {
			rest = append(rest, Span{start, span.Start})
		}
		start = span.End
	}
	return rest
}
