package graph

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dcbn/dcbn/sdk"
)

// Arranged returns the names with strongly joined variables next to one
// another: it merges clusters along the edges, strongest first.
func (g Graph) Arranged() []string {
	index, clusters := g.index(), make([][]int, len(g.Names))
	owner := make([]int, len(g.Names))
	for j := range owner {
		owner[j], clusters[j] = j, []int{j}
	}
	edges := slices.Clone(g.Edges)
	slices.SortStableFunc(edges, func(a, b sdk.Edge) int { return cmp.Compare(b.Strength, a.Strength) })
	for _, e := range edges {
		from, to := index[e.From], index[e.To]
		a, b := owner[from], owner[to]
		if a == b {
			continue
		}
		if 2*slices.Index(clusters[a], from) < len(clusters[a]) {
			slices.Reverse(clusters[a])
		}
		if 2*slices.Index(clusters[b], to) >= len(clusters[b]) {
			slices.Reverse(clusters[b])
		}
		for _, j := range clusters[b] {
			owner[j] = a
		}
		clusters[a] = append(clusters[a], clusters[b]...)
		clusters[b] = nil
	}
	var names []string
	for _, j := range slices.Concat(clusters...) {
		names = append(names, g.Names[j])
	}
	return names
}

// spot is where a variable is drawn, as x + iy, and the attributes that place its name.
type spot struct {
	at    complex128
	label string
}

// onCircle places the variables round the origin, with their names outside.
func (g Graph) onCircle(radius float64) map[string]spot {
	const gap, mostLevel = 26, 16
	spots := map[string]spot{}
	for j, name := range g.Arranged() {
		turn := float64(j) / float64(len(g.Names))
		way := cmplx.Rect(1, 2*math.Pi*turn)
		angle, offset, anchor := 360*turn, radius+gap, "start"
		if real(way) < -1e-6 {
			angle += 180
			offset, anchor = -offset, "end"
		}
		place := fmt.Sprintf(`transform="rotate(%.1f)" x="%.0f"`, angle, offset)
		if len(g.Names) <= mostLevel {
			place = fmt.Sprintf(`x="%.0f" y="%.0f"`, real(way)*(radius+gap), imag(way)*(radius+gap))
		}
		spots[name] = spot{way * complex(radius, 0), fmt.Sprintf("%s text-anchor=%q", place, anchor)}
	}
	return spots
}

// onMap places the variables at their positions, in a square round the origin.
func (g Graph) onMap(radius float64) map[string]spot {
	spots := map[string]spot{}
	for name, at := range g.Positions.Layout(g.Names) {
		x, y := radius*(1.8*at[0]-0.9), radius*(0.8-1.8*at[1])
		spots[name] = spot{complex(x, y), fmt.Sprintf(`x="%.0f" y="%.0f" text-anchor="middle"`, x, y+16)}
	}
	return spots
}

const dotRadius = 5

// edgePath bends toward the origin by the share pull, and aside, so that the edges of one pair part.
func edgePath(from, to complex128, lag int, pull float64) string {
	point := func(z complex128) string { return fmt.Sprintf("%.1f %.1f", real(z), imag(z)) }
	along := func(way complex128, length float64) complex128 { return cmplx.Rect(length, cmplx.Phase(way)) }
	if from == to {
		out := along(from, 1)
		return fmt.Sprintf("M%sc%s %s 0 0", point(from+dotRadius*out), point((22-14i)*out), point((22+14i)*out))
	}
	bend := (from+to)*complex((1-pull)/2, 0) + (from-to)*complex(0, 0.06*float64(min(lag, 3)))
	return fmt.Sprintf("M%sQ%s %s", point(from), point(bend), point(to+along(bend-to, dotRadius+2)))
}

// WriteSVG draws the graph rolled up, with the variables at their positions or on a circle. Edges across slices are
// dashed, colour shows the sign, and width the strength.
func (g Graph) WriteSVG(w io.Writer) error {
	longest := 0
	strongest := 1e-12
	for _, name := range g.Names {
		longest = max(longest, utf8.RuneCountInString(name))
	}
	for _, e := range g.Edges {
		strongest = max(strongest, e.Strength)
	}
	radius := max(130, 2.4*float64(len(g.Names)))
	spots, pull := g.onCircle(radius), 0.46
	if len(g.Positions) > 0 {
		radius *= 2
		spots, pull = g.onMap(radius), 0
	}
	half := radius + 40 + 7.5*float64(min(longest, 40))

	var b strings.Builder
	fmt.Fprintf(&b,
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%.0f %.0f %.0f %.0f" font-family="sans-serif" font-size="12">`,
		-half, -half, 2*half, 2*half+20)
	b.WriteString(
		`<defs><marker id="arrow" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="10" markerHeight="10" ` +
			`markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L10 5L0 9z" fill="#333"/></marker></defs>`)
	for _, e := range g.Edges {
		style := fmt.Sprintf("stroke=%q", colour(e))
		if e.Lag > 0 {
			style += ` stroke-dasharray="5 3"`
		}
		if Arrow(e) && e.From != e.To {
			style += ` marker-end="url(#arrow)"`
		}
		fmt.Fprintf(&b,
			"\n"+`<path class="edge" data-from="%s" data-to="%s" d="%s" fill="none" opacity="0.75" stroke-width="%.1f" %s>`+
				`<title>%[1]s → %[2]s: %[6]s</title></path>`,
			escape(e.From), escape(e.To), edgePath(spots[e.From].at, spots[e.To].at, e.Lag, pull),
			0.6+3.4*math.Sqrt(e.Strength/strongest), style, escape(strings.TrimSpace(describe(e)+" "+e.Family)))
	}
	for _, name := range g.Names {
		s := spots[name]
		fmt.Fprintf(&b,
			"\n"+`<g class="node" data-name="%s"><circle cx="%.1f" cy="%.1f" r="%d" fill="#333"/>`+
				`<text %s dy="4">%[1]s</text></g>`,
			escape(name), real(s.at), imag(s.at), dotRadius, s.label)
	}
	legend := cmp.Or(g.Note, "red: positive; blue: negative; dashed: from an earlier step; no arrow: direction unknown")
	fmt.Fprintf(&b, "\n"+`<text y="%.0f" text-anchor="middle" fill="#555" font-size="10">%s</text></svg>`+"\n",
		half+12, escape(legend))
	_, err := io.WriteString(w, b.String())
	return err
}
