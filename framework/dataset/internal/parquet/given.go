package parquet

import (
	"encoding/hex"
	"errors"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/table"
)

// readGiven returns a column as it is stored. If it is flat, c is how it was read.
func readGiven(source *parquet.Column, c *frame.Column, rows int, h hint) (*table.Given, error) {
	if c.Numbers != nil && source.Type().Kind() == parquet.Double {
		return table.GivenFloats(source.Name(), c.Numbers), nil
	}
	if h.half { // the library cannot write it
		return &table.Given{Text: c.AsGiven().Text, Numbers: c.Numbers}, nil
	}
	g := &table.Given{
		Text: make([]string, rows), Numbers: c.Numbers, Values: make([][]parquet.Value, rows),
		Stored: &table.Stored{Field: source.Name(), Node: typeOnly{source}},
	}
	// An added row needs a null, and so one more level of definition.
	deeper := 0
	if source.Required() {
		g.Stored.Node, deeper = parquet.Optional(typeOnly{source}), 1
	}
	g.Stored.Encode = func(float64) (parquet.Value, bool) { return parquet.Value{}, false }
	if c.Numbers != nil && slices.Contains(encoded, source.Type().Kind()) {
		number, _, _ := numbers(source.Type(), h) // it has read c
		g.Stored.Encode = encoder(source.Type(), number)
	}
	for k, leaf := range leaves(source) {
		row, spell := -1, exactText(leaf.Type())
		err := eachValue(leaf, func(v parquet.Value) {
			if v.RepetitionLevel() == 0 {
				row++
			}
			g.Values[row] = append(g.Values[row], v.Clone().Level(v.RepetitionLevel(), v.DefinitionLevel()+deeper, k))
			if len(g.Values[row]) > 1 {
				g.Text[row] += ", "
			}
			if !v.IsNull() {
				g.Text[row] += spell(v)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if c.Axis != nil {
		spellTimes(g, *c.Axis)
	}
	return g, nil
}

// typeOnly is a field without its file's encoding, which may be that of its levels and not of its values.
type typeOnly struct{ parquet.Field }

func (typeOnly) Encoding() encoding.Encoding { return &parquet.Plain }

func (f typeOnly) Fields() (fields []parquet.Field) {
	for _, field := range f.Field.Fields() {
		fields = append(fields, typeOnly{field})
	}
	return fields
}

func leaves(c *parquet.Column) (all []*parquet.Column) {
	if c.Leaf() {
		return []*parquet.Column{c}
	}
	for _, child := range c.Columns() {
		all = append(all, leaves(child)...)
	}
	return all
}

func eachValue(leaf *parquet.Column, visit func(parquet.Value)) error {
	pages := leaf.Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		values := make([]parquet.Value, page.NumValues())
		for reader, read := page.Values(), 0; read < len(values); {
			n, err := reader.ReadValues(values[read:])
			if n == 0 {
				return errors.Join(io.ErrUnexpectedEOF, err)
			}
			read += n
		}
		for _, v := range values {
			visit(v)
		}
		parquet.Release(page)
	}
}

// exactText returns the way to spell values with all their digits.
func exactText(t parquet.Type) func(parquet.Value) string {
	switch l := logicalType(t).(type) {
	case *format.TimeType:
		return texts(t)
	case *format.DecimalType:
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(min(l.Scale, 1000))), nil)
		return func(v parquet.Value) string {
			return new(big.Rat).SetFrac(unscaled(v), scale).FloatString(int(l.Scale))
		}
	case *format.IntType:
		if !l.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }
		} else if !l.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		}
	}
	return func(v parquet.Value) string {
		switch {
		case v.Kind() == parquet.Double:
			return strconv.FormatFloat(v.Double(), 'g', -1, 64)
		case v.Kind() == parquet.FixedLenByteArray, v.Kind() == parquet.ByteArray && !utf8.Valid(v.ByteArray()):
			return hex.EncodeToString(v.ByteArray())
		}
		return v.String()
	}
}

// spellTimes writes dates and durations as their labels, with any nanoseconds.
func spellTimes(g *table.Given, axis clock.Axis) {
	axis.Timed = slices.ContainsFunc(g.Numbers, func(t float64) bool { return math.Abs(math.Mod(t, clock.Day)) > 0 })
	stamp, _ := logicalType(g.Stored.Node.Type()).(*format.TimestampType)
	for row, t := range g.Numbers {
		switch ticks := g.Values[row][0].Int64(); {
		case math.IsNaN(t):
		case stamp == nil || unitOf(stamp.Unit) != "ns" || ticks%1e3 == 0:
			g.Text[row] = axis.Label(t)
		case axis.Zone != nil:
			g.Text[row] = time.Unix(0, ticks).In(axis.Zone).Format(time.RFC3339Nano)
		default:
			g.Text[row] = strings.TrimSuffix(time.Unix(0, ticks).UTC().Format(time.RFC3339Nano), "Z")
		}
	}
}

var encoded = []parquet.Kind{parquet.Boolean, parquet.Float, parquet.Int32, parquet.Int64}

// encoder returns the inverse of number, for booleans, floats, and integers that count in nearly even steps.
func encoder(t parquet.Type, number func(parquet.Value) float64) func(float64) (parquet.Value, bool) {
	value := parquet.Int64Value
	switch t.Kind() {
	case parquet.Boolean:
		return func(x float64) (parquet.Value, bool) { return parquet.BooleanValue(x == 1), x == 0 || x == 1 }
	case parquet.Float:
		return func(x float64) (parquet.Value, bool) { return parquet.FloatValue(float32(x)), true }
	case parquet.Int32:
		value = func(n int64) parquet.Value { return parquet.Int32Value(int32(n)) }
	}
	origin, step, limit := number(value(0)), int64(1), math.Inf(1)
	if number(value(1)) == origin { // nanoseconds are read as microseconds
		step = 1e3
	}
	if l, ok := logicalType(t).(*format.IntType); ok {
		limit = math.Ldexp(1, int(l.BitWidth))
		if l.IsSigned {
			limit /= 2
		}
	}
	const span = 1200 // whole years of months, and whole weeks of business days
	unit := (number(value(span*step)) - origin) / span
	return func(x float64) (parquet.Value, bool) {
		nearest := int64(math.Round((x - origin) / unit))
		for _, n := range []int64{nearest, nearest - 1, nearest + 1} {
			if v := value(step * n); number(v) == x {
				return v, math.Abs(x) < limit
			}
		}
		return parquet.Value{}, false
	}
}
