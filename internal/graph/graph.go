package graph

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/sdk"
)

// Graph is some variables and the edges between them.
type Graph struct {
	Names []string   `json:"names"`
	Edges []sdk.Edge `json:"edges"`
	// Note is a caution to show with the graph.
	Note string `json:"note,omitempty"`
	// Hidden holds each variable's correlation with each hidden factor, as [factor][position in Names].
	Hidden [][]float64 `json:"hidden,omitempty"`
	// Unjoined are the likeliest of the edges that it lacks, with the Strength that each would have.
	Unjoined []sdk.Edge `json:"-"`
	// Positions, if set, are where drawings put the variables.
	Positions Positions `json:"positions,omitempty"`
}

// Formats holds the writer of each format.
var Formats = map[string]func(Graph, io.Writer) error{
	"csv": Graph.WriteCSV, "dot": Graph.WriteDOT, "graphml": Graph.WriteGraphML, "svg": Graph.WriteSVG,
}

func orNaN(x *float64) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}

// Table has a row for each edge.
func (g Graph) Table() *table.Table {
	return table.New(
		table.From("from", g.Edges, func(e sdk.Edge) string { return e.From }),
		table.From("to", g.Edges, func(e sdk.Edge) string { return e.To }),
		table.From("lag", g.Edges, func(e sdk.Edge) int { return e.Lag }),
		table.From("strength", g.Edges, func(e sdk.Edge) float64 { return e.Strength }),
		table.From("undirected", g.Edges, func(e sdk.Edge) bool { return e.Undirected }),
		table.From("family", g.Edges, func(e sdk.Edge) string { return e.Family }),
		table.From("confidence", g.Edges, func(e sdk.Edge) float64 { return orNaN(e.Confidence) }),
		table.From("q", g.Edges, func(e sdk.Edge) float64 { return orNaN(e.Q) }),
		table.From("weight", g.Edges, func(e sdk.Edge) float64 { return orNaN(e.Weight) }),
		table.From("direction_confidence", g.Edges, func(e sdk.Edge) float64 { return orNaN(e.DirectionConfidence) }),
	)
}

// WriteCSV writes the graph's Table.
func (g Graph) WriteCSV(w io.Writer) error { return g.Table().WriteCSV(w) }

func (g Graph) index() map[string]int {
	index := make(map[string]int, len(g.Names))
	for j, name := range g.Names {
		index[name] = j
	}
	return index
}

// describe is an edge's numbers in words.
func describe(e sdk.Edge) string {
	text := fmt.Sprintf("lag %d, %.3g bits", e.Lag, e.Strength)
	for _, number := range []struct {
		format string
		value  *float64
	}{
		{"weight %+.2f", e.Weight}, {"q %.2g", e.Q}, {"confidence %.2f", e.Confidence},
		{"in its direction %.2f", e.DirectionConfidence},
	} {
		if number.value != nil {
			text += ", " + fmt.Sprintf(number.format, *number.value)
		}
	}
	if e.Undirected {
		text += ", direction unknown"
	}
	return text
}

// Arrow reports whether an edge is drawn with a direction: one that the data can tell, and most resamples bear out.
// A direction confidence of a half is a toss of a coin.
func Arrow(e sdk.Edge) bool {
	const sure = 0.75
	return !e.Undirected && (e.DirectionConfidence == nil || *e.DirectionConfidence >= sure)
}

// colour is red for a positive edge, blue for a negative one, and grey for one without a sign.
func colour(e sdk.Edge) string {
	switch weight := orNaN(e.Weight); {
	case weight > 0:
		return "#d55e00"
	case weight < 0:
		return "#0072b2"
	}
	return "#666666"
}

// Graphviz reads backslash escapes and entities in a label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`, "\r", "")

// WriteDOT writes Graphviz's language. An edge across slices is dashed, and one
// whose direction is unknown has no arrow. The weight is the attribute signed_weight,
// since Graphviz's own weight may not be negative.
func (g Graph) WriteDOT(w io.Writer) error {
	var b strings.Builder
	b.WriteString("digraph dcbn {\n")
	if g.Note != "" {
		fmt.Fprintf(&b, "  label=\"%s\";\n", dotEscaper.Replace(g.Note))
	}
	layout := g.Positions.Layout(g.Names)
	for j, name := range g.Names {
		pinned := ""
		if len(g.Positions) > 0 { // in inches, for neato
			pinned = fmt.Sprintf(`, pos="%.3f,%.3f!"`, 10*layout[name][0], 10*layout[name][1])
		}
		fmt.Fprintf(&b, "  n%d [label=\"%s\"%s];\n", j, dotEscaper.Replace(name), pinned)
	}
	index := g.index()
	for _, e := range g.Edges {
		fmt.Fprintf(&b, "  n%d -> n%d [tooltip=%q, color=%q", index[e.From], index[e.To], describe(e), colour(e))
		if e.Weight != nil {
			fmt.Fprintf(&b, ", signed_weight=\"%.6g\"", *e.Weight)
		}
		if e.Lag > 0 {
			fmt.Fprintf(&b, ", style=dashed, label=\"%d\"", e.Lag)
		}
		if !Arrow(e) {
			b.WriteString(", dir=none")
		}
		b.WriteString("];\n")
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder cannot fail
	return b.String()
}

// WriteGraphML writes the format that Gephi, Cytoscape and NetworkX read.
func (g Graph) WriteGraphML(w io.Writer) error {
	var b strings.Builder
	b.WriteString(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
	for _, key := range [][3]string{
		{"note", "graph", "string"}, {"name", "node", "string"}, {"lag", "edge", "int"}, {"strength", "edge", "double"},
		{"undirected", "edge", "boolean"}, {"family", "edge", "string"}, {"confidence", "edge", "double"},
		{"q", "edge", "double"}, {"weight", "edge", "double"}, {"direction_confidence", "edge", "double"},
		{"x", "node", "double"}, {"y", "node", "double"},
	} {
		fmt.Fprintf(&b, "  <key id=%[1]q for=%[2]q attr.name=%[1]q attr.type=%[3]q/>\n", key[0], key[1], key[2])
	}
	data := func(key string, value any) {
		if text := fmt.Sprint(value); text != "" && (key == "name" || text != "NaN") {
			fmt.Fprintf(&b, "<data key=%q>%s</data>", key, escape(text))
		}
	}
	b.WriteString(`  <graph edgedefault="directed">`)
	data("note", g.Note)
	for j, name := range g.Names {
		fmt.Fprintf(&b, "\n    <node id=\"n%d\">", j)
		data("name", name)
		if at, placed := g.Positions[name]; placed {
			data("x", at[0])
			data("y", at[1])
		}
		b.WriteString("</node>")
	}
	index := g.index()
	for _, e := range g.Edges {
		fmt.Fprintf(&b, "\n    <edge source=\"n%d\" target=\"n%d\">", index[e.From], index[e.To])
		data("lag", e.Lag)
		data("strength", e.Strength)
		data("undirected", e.Undirected)
		data("family", e.Family)
		data("confidence", orNaN(e.Confidence))
		data("q", orNaN(e.Q))
		data("weight", orNaN(e.Weight))
		data("direction_confidence", orNaN(e.DirectionConfidence))
		b.WriteString("</edge>")
	}
	_, err := io.WriteString(w, b.String()+"\n  </graph>\n</graphml>\n")
	return err
}
