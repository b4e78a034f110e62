package dataset

import (
	"fmt"

	"github.com/dcbn/dcbn/internal/parallel"
)

// Read reads files and applies o.Prepare. A pattern is a path, a glob, a path
// with {tag} captures, or - for standard input.
func Read(patterns []string, o Options) (*Set, error) {
	s, err := ReadRaw(patterns, o)
	if err != nil {
		return nil, err
	}
	return s.Prepared()
}

// ReadRaw is Read without o.Prepare.
func ReadRaw(patterns []string, o Options) (*Set, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	inputs, err := expand(patterns)
	if err != nil {
		return nil, err
	}
	if o.Tags != "" {
		if err := addTags(inputs, o.Tags); err != nil {
			return nil, err
		}
	}
	parts := make([]*Set, len(inputs))
	err = parallel.For(len(inputs), func(i int) error {
		f, err := load(inputs[i].path, reading{Options: o}, keptBytes/int64(len(inputs)))
		if err == nil {
			addPartitions(f, inputs[i])
			parts[i], err = interpret(f, inputs[i], len(inputs) == 1, o)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return assemble(parts)
}

// assemble joins the sets of the files, and puts them on their clock.
func assemble(parts []*Set) (*Set, error) {
	if err := convertUnits(parts); err != nil {
		return nil, err
	}
	s, err := join(parts)
	if err != nil {
		return nil, err
	}
	s.ids = rowNumbers(s.Rows())
	// Any variable may yet be left out.
	s.screened = map[string][]float64{}
	for j, name := range s.Names {
		s.screened[name] = s.Columns[j]
	}
	for _, stage := range []func(*Set) (*Set, error){
		func(s *Set) (*Set, error) { return s.WithIndicators(s.Options) },
		(*Set).chain, (*Set).followClock, (*Set).screen, (*Set).tagByColumns, (*Set).cutFlat, (*Set).mendHoles,
	} {
		if s, err = stage(s); err != nil {
			return nil, fmt.Errorf("%s: %w", describeFiles(parts[0].Sources[0].File, len(parts)), err)
		}
	}
	return s, nil
}

func describeFiles(first string, count int) string {
	if count == 1 {
		return first
	}
	return fmt.Sprintf("%s and %d more", first, count-1)
}
