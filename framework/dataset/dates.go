package dataset

import "github.com/dcbn/dcbn/sdk"

// Dates returns the days on which the Steps fall, past and future.
func (s *Set) Dates() sdk.Dates {
	if !s.onClock() {
		return sdk.Dates{}
	}
	return s.rhythm.Dates()
}
