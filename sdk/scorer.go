package sdk

// Scorer weighs a child's fit against its complexity. The search maximises
// the sum of the children's scores.
type Scorer interface {
	Family
	// Score sets out[i] to the score of entry i of e.Fits, in nats.
	Score(o Options, e Evidence, out []float64) error
}

// Evidence is what is known of several parent sets of one child.
type Evidence struct {
	Fits
	// Parents holds the size of each set.
	Parents []float64
	// Rows counts the rows behind LogLik.
	Rows float64
	// EffectiveRows is Rows less what autocorrelation makes redundant. It
	// equals Rows unless the scorer declares NeedsEffectiveRows.
	EffectiveRows float64
	// Candidates counts the columns that parents are chosen from.
	Candidates float64
}
