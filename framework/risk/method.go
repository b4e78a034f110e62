package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Method is one way to forecast VaR, with its record.
type Method struct {
	Name string `json:"name"`
	Days int    `json:"days"`
	// Violations counts the days whose loss exceeded the VaR.
	Violations    int     `json:"violations"`
	ViolationRate float64 `json:"violation_rate"`
	// KupiecP tests the rate of violations, and ChristoffersenP their
	// independence from one day to the next.
	KupiecP         float64 `json:"kupiec_p"`
	ChristoffersenP float64 `json:"christoffersen_p"`
	// ShortfallP is McNeil and Frey's one-sided test that losses beyond the VaR
	// exceed the ES. It needs two violations.
	ShortfallP *float64 `json:"shortfall_p"`
	// Zone is Basel's for the last 250 days, and Zones counts every full run of
	// 250, from the end.
	Zone  string         `json:"basel_zone"`
	Zones map[string]int `json:"basel_zones"`
	// QuantileLoss is the mean pinball loss, as a fraction of value.
	QuantileLoss float64 `json:"quantile_loss"`

	// VaR and ES are by day.
	VaR, ES []float64 `json:"-"`
}

func newMethod(name string, days int) *Method {
	return &Method{Name: name, Days: days, VaR: make([]float64, days), ES: make([]float64, days), Zones: map[string]int{}}
}

// calibrate rescales each day's VaR and ES by the factor that would have given the
// earlier days the right rate of violations, and returns the next day's factor. A
// model that fits all assets at once can still miss one portfolio's tail: t
// copulas do not let assets fall together more than they rise together. With n
// earlier days, the factor counts n/(n+250) against 1.
func (m *Method) calibrate(losses []float64, level float64) float64 {
	var ratios []float64
	factor := 1.0
	for day, loss := range losses {
		if m.VaR[day] > 0 {
			at, _ := slices.BinarySearch(ratios, loss/m.VaR[day])
			ratios = slices.Insert(ratios, at, loss/m.VaR[day])
		}
		m.VaR[day], m.ES[day] = factor*m.VaR[day], factor*m.ES[day]
		if n := float64(len(ratios)); (n+1)*level <= n {
			factor = 1 + (ratios[int(math.Ceil((n+1)*level))-1]-1)*n/(n+250)
		}
	}
	return factor
}

func (m *Method) judge(losses []float64, level float64) {
	var transitions [2][2]float64
	var excesses []float64
	hits := make([]int, m.Days)
	for day, loss := range losses {
		if loss > m.VaR[day] {
			hits[day], m.Violations = 1, m.Violations+1
			excesses = append(excesses, (loss-m.ES[day])/math.Max(math.Abs(m.ES[day]), 1e-12))
		}
		m.QuantileLoss += (float64(hits[day]) - (1 - level)) * (loss - m.VaR[day]) / float64(m.Days)
		if day > 0 {
			transitions[hits[day-1]][hits[day]]++
		}
	}
	hit, miss := float64(m.Violations), float64(m.Days-m.Violations)
	m.ViolationRate = hit / float64(m.Days)
	m.KupiecP = ratioTest(bernoulli(miss, hit) - miss*math.Log(level) - hit*math.Log(1-level))
	calm, after := transitions[0], transitions[1]
	m.ChristoffersenP = ratioTest(bernoulli(calm[0], calm[1]) + bernoulli(after[0], after[1]) -
		bernoulli(calm[0]+after[0], calm[1]+after[1]))
	if mean, deviation := stat.MeanStdDev(excesses, nil); deviation > 0 {
		m.ShortfallP = new(distuv.StudentsT{Sigma: 1, Nu: hit - 1}.Survival(mean / deviation * math.Sqrt(hit)))
	}
	const year = 250
	m.Zone = zone(hits[max(m.Days-year, 0):], level)
	for end := m.Days; end >= year; end -= year {
		m.Zones[zone(hits[end-year:end], level)]++
	}
}

// bernoulli is the greatest log likelihood of so many misses and hits.
func bernoulli(misses, hits float64) (logLik float64) {
	for _, count := range []float64{misses, hits} {
		if count > 0 {
			logLik += count * math.Log(count/(misses+hits))
		}
	}
	return logLik
}

// ratioTest is the p-value of a gain in log likelihood from one parameter.
func ratioTest(gain float64) float64 { return math.Erfc(math.Sqrt(max(gain, 0))) }

// zone is yellow from where the binomial distribution function reaches 95%, and
// red from 99.99%: at 99% and 250 days, 5 and 10 violations.
func zone(hits []int, level float64) string {
	count := 0.0
	for _, hit := range hits {
		count += float64(hit)
	}
	switch p := (distuv.Binomial{N: float64(len(hits)), P: 1 - level}).CDF(count); {
	case p >= 0.9999 && count > 0:
		return "red"
	case p >= 0.95 && count > 0:
		return "yellow"
	}
	return "green"
}
