package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/wildcard"
)

// Prepared returns the set after the steps of Options.Prepare. A set that has
// been through them is returned as it is.
func (s *Set) Prepared() (*Set, error) {
	if s.origin != nil {
		return s, nil
	}
	steps, err := s.Options.steps()
	if err != nil {
		return nil, err
	}
	names := slices.Clone(s.Names)
	for _, left := range s.LeftOut {
		names = append(names, left.Name)
	}
	for _, st := range steps {
		if st.pattern != "" && wildcard.Match(st.pattern, names) == nil {
			return nil, fmt.Errorf("prepare: %s@%s: %[2]q matches no column; the data have %[3]s",
				st.kind, st.pattern, frame.List(s.Names))
		}
	}
	return s.prepare(steps)
}

// PreparedAs returns the set as a model takes it whose data were read with o.
// A set whose own Options.Prepare is nil goes through o's steps. Any other keeps
// to its own, so that an empty list says that the values are in the model's units.
func (s *Set) PreparedAs(o Options) (*Set, error) {
	s = s.inherit(o)
	own, err := s.Options.steps()
	if err != nil {
		return nil, err
	}
	wanted, _ := o.Changes(s.Names)
	if made, _ := s.Options.Changes(s.Names); len(own) > 0 && len(o.Prepare) > 0 && !slices.Equal(made, wanted) {
		return nil,
			fmt.Errorf("the model is of data prepared by %v, and these are prepared by %v; give them as they were read",
				o.Prepare, s.Options.Prepare)
	}
	if s.origin != nil {
		return s, nil
	}
	return s.prepare(own)
}

// inherit gives o's steps to a set that names none.
func (s *Set) inherit(o Options) *Set {
	if s.Options.Prepare != nil || o.Prepare == nil {
		return s
	}
	heir := *s
	heir.Options.Prepare = o.Prepare
	return &heir
}

// preparer takes a set through the steps. A change leaves its first row in
// place, as NaN, so that changes of different columns cost one row together.
type preparer struct {
	Set
	*origin
	// blank counts each column's first rows that changes have emptied.
	blank []int
	// stride is the number of rows as read that make one row.
	stride int
}

func (s *Set) prepare(steps []step) (*Set, error) {
	if len(steps) == 0 {
		return s, nil
	}
	p := &preparer{Set: *s, origin: newOrigin(s), blank: make([]int, len(s.Names)), stride: 1}
	p.Columns = slices.Clone(s.Columns)
	p.places = rowNumbers(s.Rows())
	for k, st := range steps {
		var err error
		switch chosen := st.columns(s.Names); st.kind {
		case standardizeEach:
			p.rescale(chosen, standardizing)
		case detrendEach:
			p.rescale(chosen, detrending)
		case downsampling:
			p.downsample(st.block, steps[k+1:])
		default:
			err = p.differences(chosen, st.change())
		}
		blank := slices.Max(append(p.blank, 0))
		if err == nil && !slices.ContainsFunc(p.Sequences, func(q Sequence) bool { return q.End-q.Start > blank }) {
			err = errors.New("no rows are left, as every sequence is too short")
		}
		if err != nil {
			return nil, fmt.Errorf("prepare: %s: %w", st.kind, err)
		}
	}
	p.source, p.sequences = p.places, p.Sequences
	p.places = rowNumbers(p.Rows())
	p.dropBlank()
	p.Set.origin, p.rows = p.origin, p.Rows()
	return &p.Set, nil
}

func rowNumbers(n int) []float64 {
	rows := make([]float64, n)
	for i := range rows {
		rows[i] = float64(i)
	}
	return rows
}

func (p *preparer) dropBlank() {
	if blank := slices.Max(p.blank); blank > 0 {
		p.Set = *p.where(func(q Sequence, row int) bool { return row >= q.Start+blank })
		p.lead += blank * p.stride
		clear(p.blank)
	}
}

// rescale takes from each chosen column the line that fit finds in each recording.
func (p *preparer) rescale(chosen []int, fit func([]float64) line) {
	recordings := p.recordings()
	parallel.Each(len(chosen), func(k int) {
		j := chosen[k]
		x, lines := slices.Clone(p.Columns[j]), make([]line, len(recordings))
		for r, span := range recordings {
			l := fit(x[span.Start:span.End])
			l.middle += float64(span.Start)
			l.end = span.End
			for row := span.Start; row < span.End; row++ {
				x[row] = (x[row] - l.at(row)) / l.scale
			}
			lines[r] = l
		}
		p.Columns[j] = x
		v := p.variables[p.Names[j]]
		v.lines = append(v.lines, lines)
	})
}

func (p *preparer) differences(chosen []int, change Change) error {
	for _, j := range chosen {
		if row := slices.IndexFunc(p.Columns[j], func(x float64) bool { return x <= 0 }); row >= 0 && change == LogReturns {
			return p.errNoLog(j, row)
		}
	}
	c := changer{change: change, levels: elements(p.Columns, chosen), sequences: p.Sequences}
	if change == LogReturns && !p.Options.KeepFlat {
		p.dropStale(chosen, c.levels)
	}
	for k, changes := range c.changes() {
		j := chosen[k]
		p.Columns[j] = changes
		p.blank[j]++
		*p.variables[p.Names[j]] = lineage{change: change, levels: c.levels[k]}
	}
	return nil
}

// dropStale makes gaps of the chosen columns' prices that were filled forward.
func (p *preparer) dropStale(chosen []int, prices [][]float64) {
	var names []string
	total := 0
	places, count := p.placesInWeek()
	for k, j := range chosen {
		var stale int
		if prices[k], stale = withoutFilled(prices[k], places, count); stale > 0 {
			names = append(names, p.Names[j])
			total += stale
		}
	}
	if total > 0 {
		p.Notes = slices.Clip(p.Notes)
		p.notef(
			"%d prices of %s only repeat the one before, in long runs or week after week, and count as gaps; "+
				"use --keep-flat if they are real",
			total, frame.List(names))
	}
}

func (s *Set) errNoLog(j, row int) error {
	q := s.Sequences[s.sequenceAt(row)]
	place := fmt.Sprintf("row %d", row-q.Start+1)
	if s.times != nil {
		place = s.TimeLabel(row)
	}
	return fmt.Errorf("%s: column %q is %g at %s, and only a positive price has a log; "+
		"leave it out, list the value as missing, or take its differences with diff@%[2]s and name the prices in "+
		"log_returns@",
		q.Name, s.Names[j], s.Columns[j][row], place)
}

// downsample gives each block the time of its last row, and drops the rows
// after a sequence's last whole block.
func (p *preparer) downsample(n int, later []step) {
	p.dropBlank()
	summaries := slices.Repeat([]func([]float64) float64{mean}, len(p.Names))
	for _, st := range later {
		for _, j := range st.columns(p.Names) {
			if st.change() != "" {
				summaries[j] = lastSeen
			}
		}
	}
	fine := p.Set
	p.Set = *fine.every(n)
	p.Columns = make([][]float64, len(fine.Columns))
	p.lead += (n - 1) * p.stride
	p.stride *= n
	parallel.Each(len(fine.Columns), func(j int) {
		*p.variables[p.Names[j]] = lineage{}
		for _, q := range fine.Sequences {
			for start := q.Start; n <= q.End-start; start += n {
				p.Columns[j] = append(p.Columns[j], summaries[j](fine.Columns[j][start:start+n]))
			}
		}
	})
}

// lastSeen returns the last value that is present, or NaN.
func lastSeen(x []float64) float64 {
	for _, v := range slices.Backward(x) {
		if !math.IsNaN(v) {
			return v
		}
	}
	return math.NaN()
}
