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

// Groups splits the rows by a tag, or else by a column of the Header, with the values
// in order of first appearance. A row without a value goes with the one before.
func (s *Set) Groups(tag string) ([]Group, error) {
	var groups []Group
	index := map[string]int{}
	add := func(value string, span Span) {
		if _, seen := index[value]; !seen {
			index[value] = len(groups)
			groups = append(groups, Group{Value: value})
		}
		groups[index[value]].Spans = append(groups[index[value]].Spans, span)
	}
	cell := s.cellsOf(tag)
	for _, q := range s.Sequences {
		if value, ok := q.Tag(tag); ok {
			add(value, Span{q.Start, q.End})
			continue
		}
		value, start := "", q.Start
		for row := q.Start; row < q.End && cell != nil; row++ {
			if text := cell(row); text != "" && text != value {
				if value != "" {
					add(value, Span{start, row})
					start = row
				}
				value = text
			}
		}
		if value == "" {
			known := append(slices.Sorted(maps.Keys(q.Tags)), Recording)
			return nil, fmt.Errorf("%q has no tag %q, only %s; give it a column of that name, "+
				"capture it in the path, as in data/{%[2]s}/*.csv, or list it in a table of tags",
				q.Name, tag, strings.Join(known, ", "))
		}
		add(value, Span{start, q.End})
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
