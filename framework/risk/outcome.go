package risk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/model"
)

// Outcome is the result of a Backtest.
type Outcome struct {
	AsOf    string  `json:"as_of"`
	Level   float64 `json:"level"`
	Horizon int     `json:"horizon"`
	// Periods names them, as in "days" or "periods of 10 days".
	Periods string `json:"periods"`
	// Money says that losses are money, and not fractions of value.
	Money  bool   `json:"money"`
	Window int    `json:"window"`
	Refit  int    `json:"refit"`
	Model  string `json:"model"`
	Book   Book   `json:"book"`
	// Verdict says in words what all tests at all levels make of the model.
	Verdict string `json:"verdict"`
	// Methods are the model and then the baselines, at Level. More holds the same for
	// each of MoreLevels in turn.
	Methods  []*Method `json:"methods"`
	More     []*Method `json:"more_methods,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`

	// Times, at which the periods end, and Losses are by period.
	Times  []string  `json:"-"`
	Losses []float64 `json:"-"`
	// Last is the model that served the last days, moved on to the last row.
	Last *model.Model `json:"-"`
}

// Book says what a backtest held.
type Book struct {
	// Equal says that all assets with a price shared the value equally.
	Equal bool `json:"equal"`
	// Weights are the last ones, of so many Dates, or of none if they never changed.
	Weights Weights `json:"weights"`
	Dates   int     `json:"dates"`
}

func (w *walk) lastBook() Book {
	last := w.book.at(w.ledger.TimeLabel(w.ledger.Rows() - 1))
	b := Book{Equal: w.book.equal, Weights: Weights{}, Dates: min(last+1, len(w.book.dates))}
	for j, weight := range w.book.weights[last] {
		if weight != 0 {
			b.Weights[w.ledger.Names[j]] = weight
		}
	}
	return b
}

// outcome judges the periods in which anything could be lost.
func (w *walk) outcome() (*Outcome, error) {
	o := &Outcome{
		AsOf: w.ledger.TimeLabel(w.ledger.Rows() - 1), Level: w.Level, Horizon: w.Horizon, Money: w.Money,
		Periods: w.periodName(), Book: w.lastBook(),
		Window: w.Window, Refit: w.Refit, Model: w.last.Description, Last: w.last,
		Warnings: append(w.ledger.doubts(w.book.holds), w.idleness()...),
	}
	periods := slices.DeleteFunc(w.periods, func(p period) bool { return p.figures == nil })
	if len(periods) < 2 {
		return nil, errors.New("nothing that the portfolio holds has prices after the first window")
	}
	for _, p := range periods {
		o.Times = append(o.Times, w.ledger.TimeLabel(p.end))
		o.Losses = append(o.Losses, p.loss)
	}
	names := []string{"dcbn", "historical", "ewma"}
	if w.Rival != nil {
		names = slices.Insert(names, 1, "fhs")
	}
	var byLevel [][]*Method
	for k, level := range w.levels {
		methods := make([]*Method, len(names))
		for i, name := range names {
			m := &Method{Name: name, Level: level}
			for _, p := range periods {
				m.VaR = append(m.VaR, p.figures[i][k][0])
				m.ES = append(m.ES, p.figures[i][k][1])
			}
			m.judge(o.Losses)
			methods[i] = m
		}
		byLevel = append(byLevel, methods)
	}
	o.Methods, o.More = byLevel[0], slices.Concat(byLevel[1:]...)
	o.Verdict = verdict(byLevel, o.Periods)
	return o, nil
}

// periodName takes rows without a clock for days.
func (w *walk) periodName() string {
	rows := "days"
	if clock := w.ledger.Clock(); w.ledger.Calendar().Dated && clock != "business days" && clock != "daily" {
		rows = "steps"
	}
	if w.Horizon > 1 {
		return fmt.Sprintf("periods of %d %s", w.Horizon, rows)
	}
	return rows
}

// idleness says which assets were not held, and for how long.
func (w *walk) idleness() []string {
	counts := make([]int, len(w.ledger.Names))
	for _, p := range w.periods {
		for _, j := range p.idle {
			counts[j]++
		}
	}
	var idle []string
	for j, count := range counts {
		if count > 0 {
			idle = append(idle, fmt.Sprintf("%s in %d", w.ledger.Names[j], count))
		}
	}
	if idle == nil {
		return nil
	}
	fate := "its weight counts as cash"
	if w.book.equal {
		fate = "the others share its weight"
	}
	return []string{fmt.Sprintf("while an asset is too new to model or has no recent price, %s: %s of the %d periods",
		fate, list(idle), len(w.periods))}
}
