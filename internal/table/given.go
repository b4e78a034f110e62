package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Given is a column as a user's file holds it, so that it can be written back unchanged.
type Given struct {
	// Text spells each cell. Numbers is nil unless the cells were read as numbers.
	Text    []string
	Numbers []float64
	// Stored is nil unless the file gives the column a type.
	Stored *Stored
	// Values holds each row's values in that type, numbered by its leaves. It is nil if Numbers says all.
	Values [][]parquet.Value
}

// Stored is the type of a column of a Parquet file.
type Stored struct {
	// Field is its name there, and Node is optional or repeated.
	Field string
	Node  parquet.Node
	// Encode returns the value that reads as x, if the type has one.
	Encode func(x float64) (parquet.Value, bool)
}

// GivenFloats returns a column of double precision.
func GivenFloats(field string, numbers []float64) *Given {
	g := &Given{Text: make([]string, len(numbers)), Numbers: numbers}
	g.Stored = &Stored{Field: field, Node: parquet.Optional(parquet.Leaf(parquet.DoubleType))}
	for row, x := range numbers {
		g.Text[row] = string(appendFloat(nil, x))
	}
	return g
}

// Place is a row of one of several parts. A negative Part stands for an empty cell.
type Place struct{ Part, Row int }

// Gather returns the cells at the places. A part may be nil. The type is kept if all parts have the same.
// It returns a sole part itself, if the places are its rows.
func Gather(parts []*Given, places []Place) *Given {
	present := slices.DeleteFunc(slices.Clone(parts), func(part *Given) bool { return part == nil })
	first := present[0]
	if len(parts) == 1 && inOrder(places, len(first.Text)) {
		return first
	}
	g := &Given{Text: make([]string, len(places)), Stored: first.Stored}
	numeric := true
	for _, part := range present {
		numeric = numeric && part.Numbers != nil
		if part.Stored == nil || first.Stored == nil || !parquet.EqualNodes(part.Stored.Node, first.Stored.Node) {
			g.Stored = nil
		}
	}
	if numeric {
		g.Numbers = slices.Repeat([]float64{math.NaN()}, len(places))
	}
	if g.Stored != nil && first.Values != nil {
		g.Values = make([][]parquet.Value, len(places))
	}
	for row, at := range places {
		if at.Part < 0 || parts[at.Part] == nil {
			continue
		}
		part := parts[at.Part]
		g.Text[row] = part.Text[at.Row]
		if g.Numbers != nil {
			g.Numbers[row] = part.Numbers[at.Row]
		}
		if g.Values != nil {
			g.Values[row] = part.Values[at.Row]
		}
	}
	return g
}

// inOrder reports whether the places are all the rows of the first part.
func inOrder(places []Place, rows int) bool {
	for row, at := range places {
		if at != (Place{Row: row}) {
			return false
		}
	}
	return len(places) == rows
}

// truths lists the usual spellings of false and true.
var truths = [][]string{{"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}}

// Fill sets each cell for which x has a number other than its own. The column keeps its type if that holds them all.
func (g *Given) Fill(x []float64) {
	var spellings []string
	for _, pair := range truths {
		if slices.Contains(g.Text, pair[0]) || slices.Contains(g.Text, pair[1]) {
			spellings = pair
		}
	}
	if g.Numbers == nil {
		g.Numbers = make([]float64, len(x))
		for row, text := range g.Text {
			g.Numbers[row] = math.NaN()
			if k := slices.Index(truths[0], strings.ToLower(text)); k >= 0 {
				g.Numbers[row] = float64(k)
			}
		}
	}
	for row, value := range x {
		if math.IsNaN(value) || value == g.Numbers[row] {
			continue
		}
		g.Numbers[row] = value
		g.Text[row] = string(appendFloat(nil, value))
		if spellings != nil && (value == 0 || value == 1) {
			g.Text[row] = spellings[int(value)]
		}
		if g.Values == nil {
			continue
		}
		if v, ok := g.Stored.Encode(value); ok {
			g.Values[row] = []parquet.Value{v.Level(0, present, 0)}
		} else {
			g.Stored, g.Values = nil, nil
		}
	}
}

// As returns the column, to be written as it was given.
func (c Column) As(g *Given) Column {
	c.given = g
	return c
}

// code matches digits that are no amount: a double would drop their zeros, or round them.
var code = regexp.MustCompile(`^[-+]?(0\d|\d{16,}$)`)

// typed returns a column that was given as text in the narrowest type that loses nothing of it.
func (c Column) typed() Column {
	g := c.given
	if g == nil || g.Values != nil || c.timed {
		return c
	}
	if g.Stored != nil {
		return Of(c.name, g.Numbers).As(g)
	}
	if exact := g.parsed(parquet.Leaf(parquet.BooleanType), booleanValue); exact != nil {
		return c.As(exact)
	}
	if exact := g.parsed(parquet.Int(64), integerValue); exact != nil {
		return c.As(exact)
	}
	_, modelled := c.values.([]float64)
	if modelled || g.Numbers != nil && !slices.ContainsFunc(g.Text, code.MatchString) {
		return Of(c.name, g.Numbers)
	}
	first := max(0, slices.IndexFunc(g.Text, func(text string) bool { return text != "" }))
	if layout := layoutOf(strings.Replace(g.Text[first], " ", "T", 1)); layout != "" {
		if exact := g.parsed(timestampNode(layout), timeValue(layout)); exact != nil {
			return c.As(exact)
		}
	}
	return Of(c.name, g.Text)
}

// parsed returns the column in a type, or nil unless parse takes every cell that is present.
func (g *Given) parsed(node parquet.Node, parse func(string) (parquet.Value, error)) *Given {
	values := make([][]parquet.Value, len(g.Text))
	for row, text := range g.Text {
		if text == "" || g.Numbers != nil && math.IsNaN(g.Numbers[row]) {
			continue
		}
		v, err := parse(text)
		if err != nil {
			return nil
		}
		values[row] = []parquet.Value{v.Level(0, present, 0)}
	}
	return &Given{Stored: &Stored{Node: parquet.Optional(node)}, Values: values}
}

func booleanValue(text string) (parquet.Value, error) {
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		return parquet.Value{}, strconv.ErrSyntax
	}
	return parquet.BooleanValue(strings.EqualFold(text, "true")), nil
}

func integerValue(text string) (parquet.Value, error) {
	n, _ := strconv.ParseInt(text, 10, 64)
	if strconv.FormatInt(n, 10) != text {
		return parquet.Value{}, strconv.ErrSyntax
	}
	return parquet.Int64Value(n), nil
}

// appendLeaf appends one leaf's values in some rows, as those of the file's column with that index.
func (g *Given) appendLeaf(batch []parquet.Value, start, end, leaf, index int) []parquet.Value {
	for _, values := range g.Values[start:end] {
		if values == nil {
			batch = append(batch, parquet.NullValue().Level(0, 0, index))
		}
		for _, v := range values {
			if v.Column() == leaf {
				batch = append(batch, v.Level(v.RepetitionLevel(), v.DefinitionLevel(), index))
			}
		}
	}
	return batch
}
