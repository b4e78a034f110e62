package report

import (
	"io"
	"slices"

	"github.com/dcbn/dcbn/framework/risk"
)

type backtest struct {
	*risk.Outcome
	Times  []string  `json:"times"`
	Losses numbers   `json:"losses"`
	VaR    []numbers `json:"var"`
}

// Backtest writes the report of a backtest. Its figure shows the latest days.
func Backtest(w io.Writer, o *risk.Outcome, source Source) error {
	const mostValues = 200000
	methods := slices.Concat(o.Methods, o.More)
	first := max(len(o.Losses)-mostValues/(len(methods)+3), 0) // a day also has a loss and a label
	source.Warnings = slices.Concat(o.Warnings, source.Warnings)
	p := newPage("backtest", source)
	p.Backtest = &backtest{Outcome: o, Times: o.Times[first:], Losses: o.Losses[first:]}
	for _, m := range methods {
		p.Backtest.VaR = append(p.Backtest.VaR, m.VaR[first:])
	}
	return p.write(w)
}
