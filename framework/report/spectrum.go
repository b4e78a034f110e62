package report

import (
	"cmp"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/dcbn/dcbn/framework/spectrum"
)

// spectra has its frequencies and bands in the unit of the output.
type spectra struct {
	Names       []string        `json:"names"`
	Rate        float64         `json:"rate"`
	R           float64         `json:"r"`
	DF          float64         `json:"df"`
	Frequencies numbers         `json:"frequencies"`
	Power       []numbers       `json:"power"`
	Bands       []spectrum.Band `json:"bands"`
	// Pairs has the joined ones first, and then by partial coherence.
	Pairs []pair   `json:"pairs"`
	Graph *picture `json:"graph"`
	// Directed has the influences that pass their test, the strongest first.
	Directed []influence `json:"directed"`
	Evoked   bool        `json:"evoked"`
}

// pair holds means over all the bands and then by band, and curves if it is among the first.
type pair struct {
	A              int     `json:"a"`
	B              int     `json:"b"`
	Joined         bool    `json:"joined,omitempty"`
	Coherence      numbers `json:"coherence"`
	Partial        numbers `json:"partial"`
	CoherenceCurve numbers `json:"coherence_curve,omitempty"`
	PartialCurve   numbers `json:"partial_curve,omitempty"`
}

// influence is Granger causality in one band.
type influence struct {
	From    int     `json:"from"`
	To      int     `json:"to"`
	Band    int     `json:"band"`
	Granger float64 `json:"granger"`
	P       float64 `json:"p"`
}

// influencesOf keeps those that pass Bonferroni's test, at the level of the coupled pairs.
func influencesOf(a *spectrum.Analysis) []influence {
	const level = 0.01
	all := a.Directed()
	kept := []influence{}
	for _, one := range all {
		for band, p := range one.P {
			if p*float64(len(all)*len(a.Bands)) <= level {
				kept = append(kept, influence{one.From, one.To, band, one.Granger[band], p})
			}
		}
	}
	slices.SortStableFunc(kept, func(x, y influence) int { return cmp.Compare(y.Granger, x.Granger) })
	return kept
}

func thousandths(x float64) float64 { return math.Round(x*1000) / 1000 }

// Spectrum writes the report of a spectral analysis.
func Spectrum(w io.Writer, a *spectrum.Analysis, source Source) error {
	s := &spectra{
		Names: a.Names, Rate: a.Rate, R: a.R, DF: a.DF, Frequencies: mapNumbers(a.Frequencies, a.Hz),
		Pairs: pairsOf(a), Graph: newPicture(&a.Graph, a.Graph.Positions), Directed: influencesOf(a), Evoked: a.Evoked,
	}
	for _, power := range a.Power {
		s.Power = append(s.Power, mapNumbers(power, a.Density))
	}
	for _, b := range a.Bands {
		s.Bands = append(s.Bands, spectrum.Band{Name: b.Name, Low: a.Hz(b.Low), High: a.Hz(b.High)})
	}
	p := newPage("spectrum", source)
	p.Spectrum = s
	return p.write(w)
}

// bandMeans returns the mean over all the bands, and then that of each. Frequencies in no band do not count.
func bandMeans(bands []spectrum.Band, curve []float64) numbers {
	var means, widths []float64
	for _, b := range bands {
		means = append(means, b.Mean(curve))
		widths = append(widths, b.High-b.Low)
	}
	return mapNumbers(slices.Insert(means, 0, stat.Mean(means, widths)), thousandths)
}

func pairsOf(a *spectrum.Analysis) []pair {
	const mostCurveValues = 60000
	pairs := make([]pair, len(a.Pairs))
	for k, p := range a.Pairs {
		pairs[k] = pair{A: p.A, B: p.B, Joined: a.Tests[k].Joined, CoherenceCurve: p.Coherence, PartialCurve: p.Partial}
		pairs[k].Coherence, pairs[k].Partial = bandMeans(a.Bands, p.Coherence), bandMeans(a.Bands, p.Partial)
	}
	rank := func(p pair) float64 {
		if p.Joined {
			return 2 + p.Partial[0]
		}
		return p.Partial[0]
	}
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(rank(q), rank(p)) })
	for k := range pairs {
		p := &pairs[k]
		if k*len(a.Frequencies) >= mostCurveValues {
			p.CoherenceCurve, p.PartialCurve = nil, nil
		}
		p.CoherenceCurve = mapNumbers(p.CoherenceCurve, thousandths)
		p.PartialCurve = mapNumbers(p.PartialCurve, thousandths)
	}
	return pairs
}

// shrink drops the most weakly coupled pairs, and the weakest influences.
func (s *spectra) shrink() bool {
	shrunk := halve(&s.Directed, len(s.Pairs))
	return halve(&s.Pairs, 1) || shrunk
}
