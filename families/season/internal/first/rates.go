package first

// rates are the parameters of the recursion that are fitted by likelihood.
type rates [rateCount]float64

const (
	// levelGain is the share of a deviation that lasts. slopeGain is the share of
	// that which enters the slope, and damping what a step leaves of the slope.
	levelGain = iota
	slopeGain
	damping
	// A table's gain is its share of a deviation in the long run. Its prior is the
	// number of cycles that the belief in no season is worth.
	firstGain
	firstPrior
	secondGain
	secondPrior
	// These multiply the loans.
	firstLoan
	secondLoan
	// Each part of the deviation's mean is a weight times a moving mean, with its gain,
	// of what the parts before it leave. The echo's is of the same slot, the ring's of
	// the first season's first harmonic, and the swing's of all rows. The rest is
	// autoregressive, with two partial correlations.
	echoWeight
	echoGain
	ringWeight
	ringGain
	swingWeight
	swingGain
	firstLag
	secondLag
	// trust is the share of a large error that the state takes in.
	trust
	// The scale mixes anchor × the typical error, the slot's recent errors, and a
	// surge in the last few rows.
	anchor
	spreadGain
	spreadWeight
	surgeWeight
	surgeGain
	// tilt is how far a deviation grows with the size of its slot's errors.
	tilt
	rateCount
)
