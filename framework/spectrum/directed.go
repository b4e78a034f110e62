package spectrum

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Influence is how far the past of one series predicts another, given the past of all.
type Influence struct {
	From, To int
	// Granger is, by band, the mean of Geweke's spectral causality in nats, and P the
	// p-value of there being none.
	Granger, P []float64
}

// Directed returns the influence of each series on each other, in the analysis's Bands.
func (a *Analysis) Directed() []Influence {
	model, m := a.autoregression, len(a.Names)
	var all []Influence
	for from := range m {
		for to := range m {
			if from != to {
				all = append(all, Influence{from, to, make([]float64, len(a.Bands)), make([]float64, len(a.Bands))})
			}
		}
	}
	for b, band := range a.Bands {
		waves, tapers := band.waves(model.order), band.tapers(model.order)
		parallel.Each(m, func(from int) {
			own := response(model.weights[from][from], waves)
			contrasts := model.contrasts(from, tapers)
			for _, influence := range all[from*(m-1) : (from+1)*(m-1)] {
				influence.Granger[b] = model.geweke(from, influence.To, own, waves)
				influence.P[b] = model.wald(from, influence.To, contrasts)
			}
		})
	}
	return all
}

// waves returns exp(−iωk) for each lag k up to the order, at frequencies across the band.
func (b Band) waves(order int) [][]complex128 {
	waves := make([][]complex128, max(24, int(8*b.width()*float64(order))))
	for h := range waves {
		frequency := b.Low + b.width()*(float64(h)+0.5)/float64(len(waves))
		for k := range order {
			waves[h] = append(waves[h], cmplx.Rect(1, -2*math.Pi*frequency*float64(k+1)))
		}
	}
	return waves
}

// tapers returns the filters of that order whose response lies most within the band:
// Slepian's sequences, of which there are 2·width·order.
func (b Band) tapers(order int) *mat.Dense {
	concentration := mat.NewSymDense(order, nil)
	for k := range order {
		concentration.SetSym(k, k, 2*b.width())
		for l := range k {
			x := 2 * math.Pi * float64(k-l)
			concentration.SetSym(k, l, 2*(math.Sin(x*(b.Low+b.width()))-math.Sin(x*b.Low))/x)
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	eigen.Factorize(concentration, true)
	eigen.VectorsTo(&vectors)
	count := min(max(int(math.Round(2*b.width()*float64(order))), 2), order) // a gain and a phase at least
	return mat.DenseCopyOf(vectors.Slice(0, order, order-count, order).T())
}

// response returns Σ weight_k·exp(−iωk) at each frequency.
func response(weights []float64, waves [][]complex128) []complex128 {
	sums := make([]complex128, len(waves))
	for h, wave := range waves {
		for k, weight := range weights {
			sums[h] += scale(wave[k], weight)
		}
	}
	return sums
}

// geweke is the mean of log(1 + (σ_jj − σ_ij²/σ_ii)·|H_ij|² / (σ_ii·|H_ii + H_ij·σ_ij/σ_ii|²))
// from j to i, where H inverts the pair's own block of the autoregression. So what comes
// from the other series, or passes through them, does not count. own is the response of j to itself.
func (a *autoregression) geweke(j, i int, own []complex128, waves [][]complex128) (mean float64) {
	m := a.series
	slope := a.noise[i*m+j] / a.noise[i*m+i]
	ratio := a.noise[j*m+j]/a.noise[i*m+i] - slope*slope
	for h, cross := range response(a.weights[i][j], waves) {
		mean += math.Log1p(ratio*abs2(cross)/abs2(1-own[h]+scale(cross, slope))) / float64(len(waves))
	}
	return mean
}

// contrasts combines the tapers so that, applied to weights from j that are truly
// zero in the band, they give independent values with the variance of the noise.
func (a *autoregression) contrasts(j int, tapers *mat.Dense) [][]float64 {
	var covariance mat.Dense
	covariance.Product(tapers, mat.NewDense(a.order, a.order, a.spread[j]), tapers.T())
	count, _ := covariance.Dims()
	factor, _ := num.Cholesky(slices.Clone(covariance.RawMatrix().Data), count)
	contrasts := num.Columns(count, a.order)
	for k := range a.order {
		column := mat.Col(nil, k, tapers)
		factor.Forward(column)
		for c, value := range column {
			contrasts[c][k] = value
		}
	}
	return contrasts
}

// wald tests that the contrasts of the weights from j to i are zero.
func (a *autoregression) wald(j, i int, contrasts [][]float64) float64 {
	if a.spare < 1 {
		return math.NaN()
	}
	sum := 0.0
	for _, contrast := range contrasts {
		value := num.Dot(contrast, a.weights[i][j])
		sum += value * value / (a.noise[i*a.series+i] * a.dispersions[i*a.series+j].lagged)
	}
	// An F test, through the beta variable whose lower tail keeps small p-values exact.
	return distuv.Beta{Alpha: a.spare / 2, Beta: float64(len(contrasts)) / 2}.CDF(a.spare / (a.spare + sum))
}
