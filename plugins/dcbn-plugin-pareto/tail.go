package main

import (
	"math"

	"github.com/dcbn/dcbn/sdk"
)

// tail says that the threshold is exceeded by more than y with probability
// mass·(1 + ξy/σ)^(−1/ξ), for shape ξ and scale σ.
type tail struct{ threshold, mass, shape, scale float64 }

const (
	tailParams = 4
	// A shape below zero would end the support, and one of 1 lose the mean.
	minShape, maxShape = 1e-3, 0.95
	// fewExcesses are too few to tell a shape, and get fewShape.
	fewExcesses, fewShape = 10, 0.25
)

func readTail(p []float64) tail  { return tail{p[0], p[1], p[2], p[3]} }
func (t tail) params() []float64 { return []float64{t.threshold, t.mass, t.shape, t.scale} }
func (t tail) valid() bool       { return t.mass > 0 && t.shape > 0 && t.scale > 0 }

// fitTail maximises the likelihood of the excesses among n rows. The scale
// stays above step, and is guessed from width if there are few.
func fitTail(threshold float64, excesses []float64, n int, width, step float64) tail {
	count, sum := float64(len(excesses)), 0.0
	for _, y := range excesses {
		sum += y
	}
	t := tail{threshold, (count + 0.5) / (float64(n) + 1.5), fewShape, max((sum+width)/(count+1), step)}
	if count < fewExcesses {
		return t
	}
	// Given ξ/σ, the best ξ is the mean of log(1 + yξ/σ).
	mean := sum / count
	profile := func(logRate float64) float64 {
		rate, logs := math.Exp(logRate)/mean, 0.0
		for _, y := range excesses {
			logs += math.Log1p(rate * y)
		}
		t.shape = min(max(logs/count, minShape), maxShape)
		t.scale = t.shape / rate
		return count*math.Log(t.scale/mean) + (1+1/t.shape)*logs
	}
	best, _ := sdk.Minimize(profile, math.Log(minShape)-1, 12, 1e-6)
	profile(best)
	t.scale = max(t.scale, step)
	return t
}

func (t tail) logMass(y float64) float64 {
	return math.Log(t.mass) - math.Log1p(t.shape*y/t.scale)/t.shape
}

func (t tail) logDensity(y float64) float64 { return t.logMass(y) - math.Log(t.scale+t.shape*y) }

// excess is the inverse of logMass.
func (t tail) excess(logMass float64) float64 {
	return min(t.scale/t.shape*math.Expm1(t.shape*(math.Log(t.mass)-logMass)), math.MaxFloat64/2)
}
