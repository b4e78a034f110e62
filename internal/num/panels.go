package num

import (
	"slices"

	"github.com/dcbn/dcbn/internal/parallel"
)

// Panels hold columns in single precision, Width of them side by side, for a product of all with all of which only the
// largest entries are wanted.
type Panels struct {
	count, rows int
	values      []float32
}

// TargetsAtOnce is as many as repay the reading of the panels, and stay in a core's cache.
const TargetsAtOnce = 64

// NewPanels calls fill, concurrently, to have each column written into x.
func NewPanels(count, rows int, fill func(column int, x []float64)) *Panels {
	p := &Panels{count, rows, make([]float32, (count+Width-1)/Width*Width*rows)}
	parallel.EachBlock(count, Width, func(start, end int) {
		x, panel := make([]float64, rows), p.values[start*rows:]
		for column := start; column < end; column++ {
			fill(column, x)
			for i, value := range x {
				panel[i*Width+column-start] = float32(value)
			}
		}
	})
	return p
}

// Match is a column, and the size of its product with a target.
type Match struct {
	Column int
	Size   float32
}

// Strongest returns for each target the most eligible columns whose products with it are largest in size, and above
// least. The largest comes first. It runs on one core.
func (p *Panels) Strongest(targets [][]float64, most int, least float64,
	eligible func(target, column int) bool) [][]Match {
	padded := len(targets) + len(targets)%2
	a := make([]float32, padded*p.rows)
	for t, target := range targets {
		for i, value := range target {
			a[t*p.rows+i] = float32(value)
		}
	}
	matches, bars := make([][]Match, len(targets)), slices.Repeat([]float32{float32(least * least)}, len(targets))
	products, room := make([]float32, padded*Width), make([]float32, padded*Width)
	for first := 0; first < p.count; first += Width {
		p.multiply(products, room, a, first)
		for t, bar := range bars {
			for k, product := range products[t*Width:][:min(Width, p.count-first)] {
				if product*product <= bar || !eligible(t, first+k) {
					continue
				}
				matches[t] = admit(matches[t], Match{first + k, max(product, -product)}, most)
				if len(matches[t]) == most {
					bar = matches[t][most-1].Size * matches[t][most-1].Size
					bars[t] = bar
				}
			}
		}
	}
	return matches
}

// multiply sets products to those of a's rows with the panel that begins at that column.
func (p *Panels) multiply(products, room, a []float32, first int) {
	const cached = 192 // rows of a panel
	panel := p.values[first*p.rows:][:Width*p.rows]
	Multiply(products, a, p.rows, 1, panel[:min(cached, p.rows)*Width])
	for start := cached; start < p.rows; start += cached {
		Multiply(room, a[start:], p.rows, 1, panel[start*Width:min(start+cached, p.rows)*Width])
		for k, part := range room[:len(products)] {
			products[k] += part
		}
	}
}

// admit puts a match among the most that are largest.
func admit(matches []Match, m Match, most int) []Match {
	at := len(matches)
	for at > 0 && matches[at-1].Size < m.Size {
		at--
	}
	matches = slices.Insert(matches, at, m)
	return matches[:min(len(matches), most)]
}
