package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model/internal/surprise"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// evidence is what has built up against the columns by each row.
type evidence struct {
	// surprises and causes are indexed [variable][row].
	surprises [][]float64
	causes    [][]surprise.Cause
	// watched counts, in each row, the cells that could have been the most surprising by chance.
	watched []float64
	// strongest holds each row's greatest surprise, or NaN.
	strongest []float64
}

func (s *Scores) gather() *evidence {
	m, rows := s.model, s.Set.Rows()
	e := &evidence{
		surprises: num.Columns(len(m.Variables), rows), causes: make([][]surprise.Cause, len(m.Variables)),
		watched: make([]float64, rows), strongest: num.Unknown(1, rows)[0],
	}
	parallel.Each(len(m.Variables), func(j int) {
		var habit surprise.Habit
		if m.Tails.Habits != nil {
			habit = m.Tails.Habits[j]
		}
		surprises, causes := e.surprises[j], make([]surprise.Cause, rows)
		for _, q := range s.Set.Sequences {
			x, z := s.Set.Columns[j][q.Start:q.End], s.z[j][q.Start:q.End]
			m.Tails.Recent(habit, x, z, s.Innovation[j][q.Start:q.End], surprises[q.Start:], causes[q.Start:])
		}
		for i, broken := range s.broken[j] {
			if broken {
				surprises[i], causes[i] = -math.Log(breachProbability), surprise.Broken
			}
		}
		e.causes[j] = causes
	})
	for _, column := range e.surprises {
		for i, own := range column {
			if math.IsNaN(own) {
				continue
			}
			if e.watched[i] == 0 || own > e.strongest[i] {
				e.strongest[i] = own
			}
			e.watched[i]++
		}
	}
	return e
}

// chance is that of such a surprise in any of a row's cells.
func (e *evidence) chance(surprise float64, row int) float64 {
	return -math.Expm1(e.watched[row] * math.Log1p(-math.Exp(-surprise)))
}

// RecentProbability is the chance of as much evidence of a fault as has built up in any column by this row: of a step,
// a drift, too much noise or too little. It is NaN for an empty row. The scores must come from Diagnose.
func (s *Scores) RecentProbability(row int) float64 {
	e := s.recent()
	return e.chance(e.strongest[row], row)
}

// Spell is a stretch of rows that stands out.
type Spell struct {
	// Start is its first row in the scores' set, and End the row after its last.
	Start int `json:"-"`
	End   int `json:"-"`
	// Sequence names its recording, if there are several. From and To label its first and its last row.
	Sequence string `json:"sequence,omitempty"`
	From     string `json:"from"`
	To       string `json:"to"`
	Rows     int    `json:"rows"`
	// P is the least RecentProbability of its rows.
	P float64 `json:"p"`
	// Columns are those that stand out, the most suspect first, and Causes says what is wrong with each.
	Columns []string `json:"columns"`
	Causes  []string `json:"causes"`
}

func (s Spell) String() string {
	const most = 4
	var faults []string
	for k, name := range s.Columns[:min(len(s.Columns), most)] {
		faults = append(faults, name+" is "+s.Causes[k])
	}
	if len(s.Columns) > most {
		faults = append(faults, fmt.Sprintf("and %d more", len(s.Columns)-most))
	}
	when := s.From
	if s.Rows > 1 {
		when += fmt.Sprintf(" to %s (%d rows)", s.To, s.Rows)
	}
	if s.Sequence != "" {
		when = s.Sequence + ", " + when
	}
	return when + ": " + strings.Join(faults, ", ")
}

// A spell lasts from its first row under the level alarm to its last, through any rows under the level calm.
const alarm, calm = 0.001, 0.05

// Spells returns the stretches whose evidence would be rare anywhere in so many sound rows. The scores must come from
// Diagnose.
func (s *Scores) Spells() []Spell {
	rare, spells := min(calm/float64(s.Set.Rows()), alarm), []Spell{}
	for _, q := range s.Set.Sequences {
		for row := q.Start; row < q.End; row++ {
			if !(s.RecentProbability(row) < alarm) {
				continue
			}
			spell := Spell{Start: row, P: 1}
			for ; row < q.End && !(s.RecentProbability(row) >= calm); row++ {
				if p := s.RecentProbability(row); p < alarm {
					spell.End, spell.P = row+1, min(spell.P, p)
				}
			}
			if spell.P < rare {
				spells = append(spells, s.explain(spell, q, rare))
			}
		}
	}
	return spells
}

// explain labels a spell, and names the columns whose own evidence in it is that rare.
func (s *Scores) explain(spell Spell, q dataset.Sequence, rare float64) Spell {
	spell.From, spell.To = s.Set.TimeLabel(spell.Start), s.Set.TimeLabel(spell.End-1)
	spell.Rows = spell.End - spell.Start
	if sequences := s.Set.Sequences; sequences[0].Name != sequences[len(sequences)-1].Name {
		spell.Sequence = q.Name
	}
	type suspect struct {
		variable int
		weight   float64
		cause    surprise.Cause
	}
	var suspects []suspect
	e := s.recent()
	for j, surprises := range e.surprises {
		var weights [surprise.Broken + 1]float64
		for row := spell.Start; row < spell.End; row++ {
			if e.chance(surprises[row], row) < rare {
				weights[e.causes[j][row]] += surprises[row]
			}
		}
		if most := slices.Max(weights[:]); most > 0 {
			suspects = append(suspects, suspect{j, num.Sum(weights[:]), surprise.Cause(slices.Index(weights[:], most))})
		}
	}
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(b.weight, a.weight) })
	for _, column := range suspects {
		spell.Columns = append(spell.Columns, s.Set.Names[column.variable])
		spell.Causes = append(spell.Causes, column.cause.String())
	}
	return spell
}
