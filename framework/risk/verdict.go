package risk

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// significance is the size of each test.
const significance = 0.05

// verdict says what the tests make of the first method at each level, those that fail
// first, and then how it compares with the second method at the first level.
func verdict(byLevel [][]*Method, periods string) string {
	var failed, passed []string
	for _, methods := range byLevel {
		m := methods[0]
		expected := float64(m.Days) * (1 - m.Level)
		record := fmt.Sprintf("Losses exceeded the VaR on %d of %d %s, where %.1f were expected.",
			m.Violations, m.Days, periods, expected)
		at := fmt.Sprintf("At %v%%", float32(100*m.Level))
		switch faults := m.faults(); {
		case faults != nil:
			failed = append(failed, fmt.Sprintf("%s the model fails: %s. %s", at, strings.Join(faults, "; "), record))
		case expected < 5:
			passed = append(passed, fmt.Sprintf("%s no test rejects the model, but they have little to go on. %s", at, record))
		default:
			passed = append(passed, fmt.Sprintf("%s the model passes every test. %s", at, record))
		}
	}
	return strings.Join(append(append(failed, passed...), compare(byLevel[0][0], byLevel[0][1])...), " ")
}

// faults describes each test that rejects the method.
func (m *Method) faults() (faults []string) {
	// The two tests of independence share their size.
	if p := min(m.ChristoffersenP, m.ClusteringP); p < significance/2 {
		faults = append(faults, "its violations cluster"+pValue(p))
	}
	if m.KupiecP < significance && m.ViolationRate > 1-m.Level {
		faults = append(faults, "its VaR is too low"+pValue(m.KupiecP))
	} else if m.KupiecP < significance {
		faults = append(faults, "its VaR is too high"+pValue(m.KupiecP))
	}
	if m.ShortfallP != nil && *m.ShortfallP < significance {
		faults = append(faults, "losses beyond the VaR are larger than its ES"+pValue(*m.ShortfallP))
	}
	if m.Zone == "red" {
		faults = append(faults, "its latest violations are in Basel's red zone")
	}
	return faults
}

func pValue(p float64) string {
	if p < 0.001 {
		return " (p < 0.001)"
	}
	return fmt.Sprintf(" (p = %.3f)", p)
}

// compare is Diebold and Mariano's test on the joint scores, if both methods have them.
//
// Nearly all the variance of a difference of scores comes from the violations. With few of those the sample
// shows too little of it, so it is taken to be at least what violations at the stated rate would give.
func compare(m, rival *Method) []string {
	if m.FZ0 == nil || rival.FZ0 == nil {
		return nil
	}
	mean, deviation := stat.MeanStdDev(floats.SubTo(make([]float64, m.Days), m.scores, rival.scores), nil)
	expected := 0.0
	for day, own := range m.VaR {
		gap := 2 * (own - rival.VaR[day]) / (m.ES[day] + rival.ES[day])
		expected += gap * gap * m.Level / (1 - m.Level) / float64(m.Days)
	}
	deviation = max(deviation, math.Sqrt(expected))
	p := math.Erfc(math.Abs(mean) / deviation * math.Sqrt(float64(m.Days)/2))
	relation := "about as well as"
	if p < significance && mean < 0 {
		relation = "better than"
	} else if p < significance {
		relation = "worse than"
	}
	return []string{fmt.Sprintf("On VaR and ES together it scores %s %s%s.", relation, rival.Name, pValue(p))}
}
