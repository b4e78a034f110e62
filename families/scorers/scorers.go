package scorers

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/sdk"
)

func info(name, summary string) sdk.Info {
	return sdk.Info{Kind: sdk.KindScorer, Name: name, Version: "1", Summary: summary}
}

// bic charges ½ log n for each parameter.
type bic struct{}

// Info implements sdk.Family.
func (bic) Info() sdk.Info { return info("bic", "Bayesian information criterion, as in the paper") }

// Score implements sdk.Scorer.
func (bic) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	floats.AddScaledTo(out, e.LogLik, -math.Log(e.Rows)/2, e.Params)
	return nil
}

// aic charges one nat for each parameter.
type aic struct{}

// Info implements sdk.Family.
func (aic) Info() sdk.Info { return info("aic", "Akaike's information criterion") }

// Score implements sdk.Scorer.
func (aic) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	floats.SubTo(out, e.LogLik, e.Params)
	return nil
}

// serialBIC charges τ·½ log n for each parameter and τ·½ log C more for each
// parent, where τ rows are worth one independent row and C columns compete.
// Plain BIC joins smooth series that have nothing to do with one another.
type serialBIC struct{}

// Info implements sdk.Family.
func (serialBIC) Info() sdk.Info {
	i := info("serial_bic", "BIC corrected for autocorrelation and for the number of candidates")
	i.NeedsEffectiveRows = true
	return i
}

// Score implements sdk.Scorer.
func (serialBIC) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	tau := e.Rows / e.EffectiveRows
	floats.AddScaledTo(out, e.LogLik, -tau*math.Log(e.Rows)/2, e.Params)
	num.AddScaled(out, -tau*math.Log(e.Candidates)/2, e.Parents)
	return nil
}

// heldout scores by the likelihood of the last quarter of the training rows,
// under a fit to the rest. The best of many useless parents helps a little
// even there, so each parameter still costs one nat.
type heldout struct{}

// Info implements sdk.Family.
func (heldout) Info() sdk.Info {
	i := info("heldout", "likelihood of the last quarter of the training rows")
	i.NeedsValidation = true
	return i
}

// Score implements sdk.Scorer.
func (heldout) Score(_ sdk.Options, e sdk.Evidence, out []float64) error {
	for i, logLik := range e.LogLik {
		out[i] = e.Validation[i] - e.Params[i]
		if math.IsInf(logLik, -1) {
			out[i] = logLik
		}
	}
	return nil
}
