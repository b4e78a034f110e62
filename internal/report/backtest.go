package report

import (
	"io"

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
	const mostDays = 20000
	first := max(len(o.Losses)-mostDays, 0)
	p := newPage("backtest", source)
	p.Backtest = &backtest{Outcome: o, Times: o.Times[first:], Losses: o.Losses[first:]}
	for _, m := range o.Methods {
		p.Backtest.VaR = append(p.Backtest.VaR, m.VaR[first:])
	}
	return p.write(w)
}
