package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// Method is one way to forecast VaR, with its record.
type Method struct {
	Name  string  `json:"name"`
	Level float64 `json:"level"`
	// Days counts the periods, whatever their length.
	Days int `json:"days"`
	// Violations counts the days whose loss exceeded the VaR.
	Violations    int     `json:"violations"`
	ViolationRate float64 `json:"violation_rate"`
	// KupiecP tests the rate of violations, and ChristoffersenP their
	// independence from one day to the next.
	KupiecP         float64 `json:"kupiec_p"`
	ChristoffersenP float64 `json:"christoffersen_p"`
	// ClusteringP tests that they do not come within a few days of one another either.
	ClusteringP float64 `json:"clustering_p"`
	// ShortfallP is McNeil and Frey's one-sided test that losses beyond the VaR
	// exceed the ES. It needs two violations.
	ShortfallP *float64 `json:"shortfall_p"`
	// Zone is Basel's for the last 250 days, and Zones counts every full run of
	// 250, from the end.
	Zone  string         `json:"basel_zone"`
	Zones map[string]int `json:"basel_zones"`
	// QuantileLoss is the mean pinball loss of the VaR, and FZ0 the mean joint score of
	// the VaR and the ES (Patton, Ziegel and Chen). Lower is better. FZ0 needs an ES that
	// is always a loss.
	QuantileLoss float64  `json:"quantile_loss"`
	FZ0          *float64 `json:"fz0"`

	// VaR and ES are by day.
	VaR, ES []float64 `json:"-"`
	// scores holds each day's FZ0.
	scores []float64
}

func (m *Method) judge(losses []float64) {
	level := m.Level
	m.Days = len(losses)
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
	m.ClusteringP = clustering(hits, level)
	if slices.Min(m.ES) > 0 {
		for day, loss := range losses {
			m.scores = append(m.scores, fz0(loss, m.VaR[day], m.ES[day], level))
		}
		m.FZ0 = new(stat.Mean(m.scores, nil))
	}

	const year = 250
	m.Zones = map[string]int{}
	m.Zone = zone(hits[max(m.Days-year, 0):], level)
	for end := m.Days; end >= year; end -= year {
		m.Zones[zone(hits[end-year:end], level)]++
	}
}

func fz0(loss, valueAtRisk, shortfall, level float64) float64 {
	return (max(loss-valueAtRisk, 0)/(1-level)+valueAtRisk)/shortfall + math.Log(shortfall) - 1
}

// clustering is the one-sided p-value of Fisher's exact test that a violation is likelier
// soon after another than otherwise. Soon is a tenth of the usual wait: ten days at 99%.
func clustering(hits []int, level float64) float64 {
	soon := max(int(math.Round(0.1/(1-level))), 1)
	var total, exposed, both int
	for day, last := 0, -soon-1; day < len(hits); day++ {
		if day-last <= soon {
			exposed++
			both += hits[day]
		}
		if hits[day] == 1 {
			total++
			last = day
		}
	}
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	p := 0.0
	for k := both; k <= min(total, exposed); k++ {
		p += math.Exp(choose(exposed, k) + choose(len(hits)-exposed, total-k) - choose(len(hits), total))
	}
	return min(p, 1)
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
