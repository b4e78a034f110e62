package dcbn

import (
	"context"
	"math"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/query"
	"github.com/dcbn/dcbn/internal/table"
)

// ScoreOptions say what to score besides the total.
type ScoreOptions struct {
	// PerRow asks for the table of rows.
	PerRow bool
}

// Scores is how likely data are under a model.
type Scores struct {
	query.Total
	// Spells are the stretches of rows that stand out.
	Spells []model.Spell `json:"spells"`
	// Rows has the bits, their marginal and dependence parts, and the tail probability: of each row, and then of each
	// of its variables. p_recent is that of the evidence up to the row. It is nil without the option PerRow.
	Rows *Table `json:"-"`
}

// Score says how likely the data are under the model.
func Score(ctx context.Context, m *Model, set *dataset.Set, o ScoreOptions) (*Scores, error) {
	total, scores, err := query.Score(ctx, m, set, true)
	if err != nil {
		return nil, err
	}
	result := &Scores{Total: total, Spells: scores.Spells()}
	if o.PerRow {
		result.Rows = scoreTable(m, scores)
	}
	return result, nil
}

func scoreTable(m *Model, s *model.Scores) *Table {
	rows := s.Set.Rows()
	marginals := make([]float64, rows)
	dependences := make([]float64, rows)
	variables := table.New()
	for _, name := range m.Columns {
		j := m.Index(name)
		p := table.By("p/"+name, rows, func(row int) float64 { return s.CellProbability(j, row) })
		if m.Variables[j].Derived != nil {
			variables.Add(p)
		}
		if !m.Variables[j].Scored() {
			continue
		}
		marginal := make([]float64, rows)
		dependence := make([]float64, rows)
		for row, value := range s.Set.Columns[j] {
			marginal[row] = s.Marginal[j][row] * math.Log2E
			dependence[row] = s.Dependence[j][row] * math.Log2E
			marginals[row] += marginal[row]
			dependences[row] += dependence[row]
			if math.IsNaN(value) {
				marginal[row], dependence[row] = math.NaN(), math.NaN()
			}
		}
		variables.Add(
			table.By("bits/"+name, rows, func(row int) float64 { return marginal[row] + dependence[row] }),
			table.Of("marginal/"+name, marginal),
			table.Of("dependence/"+name, dependence),
			p,
		)
	}
	return rowLabels(s.Set).Add(
		table.Of("bits", s.Bits),
		table.Of("marginal", marginals),
		table.Of("dependence", dependences),
		table.By("p", rows, s.TailProbability),
	).Join(variables).Add(fileRows("row", s.Set), table.By("p_recent", rows, s.RecentProbability))
}
