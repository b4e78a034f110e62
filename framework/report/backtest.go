package report

import (
	"io"
	"slices"

	"github.com/dcbn/dcbn/framework/risk"
)

type backtest struct {
	*risk.Outcome
	Times  []string `json:"times"`
	Losses numbers  `json:"losses"`
	// VaR and ES are by method.
	VaR []numbers `json:"var"`
	ES  []numbers `json:"es"`
}

// Backtest writes the report of a backtest. Its figure shows the latest days.
func Backtest(w io.Writer, o *risk.Outcome, source Source, about About) error {
	const mostValues = 300000
	methods := slices.Concat(o.Methods, o.More)
	first := max(len(o.Losses)-mostValues/(2*len(methods)+3), 0) // a day also has a loss and a label
	source.Warnings = slices.Concat(o.Warnings, source.Warnings)
	p := newPage("backtest", source)
	p.About = about
	p.Backtest = &backtest{Outcome: o, Times: o.Times[first:], Losses: o.Losses[first:]}
	for _, m := range methods {
		p.Backtest.VaR = append(p.Backtest.VaR, m.VaR[first:])
		p.Backtest.ES = append(p.Backtest.ES, m.ES[first:])
	}
	return p.write(w)
}
