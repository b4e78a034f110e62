package clock

import "github.com/dcbn/dcbn/sdk"

// Dates returns the days on which the places fall, or zero Dates if they have none or lie over a week apart.
func (r Rhythm) Dates() sdk.Dates {
	const mostPlaces = 4096
	stride := float64(r.Stride())
	switch {
	case !r.Dated || !r.Counts() || r.Months > 0 || r.Step*stride > 7*Day:
		return sdk.Dates{}
	case !r.Business():
		return sdk.Dates{Days: []float64{r.Phase / Day}, Span: r.Step * stride / Day}
	case r.Open.size() > mostPlaces:
		return sdk.Dates{}
	}
	d := sdk.Dates{Days: make([]float64, int(r.Open.size())), Span: 7 * stride}
	for place := range d.Days {
		d.Days[place] = (r.Phase + r.Step*r.Open.slot(float64(place)*stride, r.slotsInWeek())) / Day
	}
	return d
}
