package graph

import (
	"cmp"
	"fmt"
	"io"
	"math"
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

// WriteSVG draws the graph rolled up, with the variables on a circle. Edges
// across slices are dashed, colour shows the sign, and width the strength.
func (g Graph) WriteSVG(w io.Writer) error {
	const dot = 5
	g.Names = g.Arranged()
	index := g.index()
	longest := 0
	strongest := 1e-12
	for _, name := range g.Names {
		longest = max(longest, utf8.RuneCountInString(name))
	}
	for _, e := range g.Edges {
		strongest = max(strongest, e.Strength)
	}
	radius := max(130, 2.4*float64(len(g.Names)))
	half := radius + 40 + 7.5*float64(min(longest, 40))
	at := func(j int, r float64) (x, y float64) {
		sin, cos := math.Sincos(2 * math.Pi * float64(j) / float64(len(g.Names)))
		return r * cos, r * sin
	}

	var b strings.Builder
	fmt.Fprintf(&b,
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="%.0f %.0f %.0f %.0f" font-family="sans-serif" font-size="12">`,
		-half, -half, 2*half, 2*half+20)
	b.WriteString(
		`<defs><marker id="arrow" viewBox="0 0 10 10" refX="8" refY="5" markerWidth="10" markerHeight="10" ` +
			`markerUnits="userSpaceOnUse" orient="auto"><path d="M0 1L10 5L0 9z" fill="#333"/></marker></defs>`)
	for _, e := range g.Edges {
		x1, y1 := at(index[e.From], radius-dot)
		x2, y2 := at(index[e.To], radius-dot-2)
		// Edges bend toward the centre, and aside so that those of one pair part.
		side := 0.06 * float64(min(e.Lag, 3))
		path := fmt.Sprintf("M%.1f %.1fQ%.1f %.1f %.1f %.1f", x1, y1, 0.27*(x1+x2)+side*(y2-y1),
			0.27*(y1+y2)-side*(x2-x1), x2, y2)
		if e.From == e.To {
			x, y := at(index[e.From], radius+dot)
			ux, uy := at(index[e.From], 1)
			path = fmt.Sprintf("M%.1f %.1fc%.1f %.1f %.1f %.1f 0 0", x, y, 22*ux+14*uy, 22*uy-14*ux, 22*ux-14*uy, 22*uy+14*ux)
		}
		style := fmt.Sprintf("stroke=%q", colour(e))
		if e.Lag > 0 {
			style += ` stroke-dasharray="5 3"`
		}
		if !e.Undirected && e.From != e.To {
			style += ` marker-end="url(#arrow)"`
		}
		fmt.Fprintf(&b,
			"\n"+`<path class="edge" data-from="%s" data-to="%s" d="%s" fill="none" opacity="0.75" stroke-width="%.1f" %s>`+
				`<title>%[1]s → %[2]s: %[6]s</title></path>`,
			escape(e.From), escape(e.To), path, 0.6+3.4*math.Sqrt(e.Strength/strongest), style,
			escape(strings.TrimSpace(describe(e)+" "+e.Family)))
	}
	for j, name := range g.Names {
		x, y := at(j, radius)
		angle := 360 * float64(j) / float64(len(g.Names))
		anchor := "start"
		offset := radius + 26
		if x < -1e-6 {
			angle = angle + 180
			anchor = "end"
			offset = -offset
		}
		place := fmt.Sprintf(`transform="rotate(%.1f)" x="%.0f"`, angle, offset)
		if len(g.Names) <= 16 { // there is room to write them level
			place = fmt.Sprintf(`x="%.0f" y="%.0f"`, x*(1+26/radius), y*(1+26/radius))
		}
		fmt.Fprintf(&b,
			"\n"+`<g class="node" data-name="%s"><circle cx="%.1f" cy="%.1f" r="%d" fill="#333"/>`+
				`<text %s dy="4" text-anchor="%s">%[1]s</text></g>`,
			escape(name), x, y, dot, place, anchor)
	}
	legend := cmp.Or(g.Note, "red: positive; blue: negative; dashed: from an earlier step; no arrow: direction unknown")
	fmt.Fprintf(&b, "\n"+`<text y="%.0f" text-anchor="middle" fill="#555" font-size="10">%s</text></svg>`+"\n",
		half+12, escape(legend))
	_, err := io.WriteString(w, b.String())
	return err
}
