package table

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

const (
	// groupCells bounds a row group, which the writer holds in memory.
	groupCells = 4 << 20
	batchRows  = 1024
	// present is the definition level of a value in an optional column.
	present = 1
)

// WriteParquet writes the columns with their types. A missing number is null.
// Dates are timestamps in microseconds, adjusted to UTC if they have a zone.
func (s Stream) WriteParquet(w io.Writer) error {
	var out *parquet.GenericWriter[any]
	batch := make([]parquet.Value, 0, batchRows)
	buffered := 0
	err := s(func(block *Table) error {
		columns := make([]Column, len(block.columns))
		for j, c := range block.columns {
			columns[j] = c.typed()
		}
		if out == nil {
			out = parquet.NewGenericWriter[any](w, schemaOf(columns), parquet.PageBufferSize(64<<10))
			for _, key := range slices.Sorted(maps.Keys(block.metadata)) {
				out.SetKeyValueMetadata(key, block.metadata[key])
			}
		}
		for start := 0; start < block.Len(); start += batchRows {
			end := min(start+batchRows, block.Len())
			index := 0
			for _, c := range columns {
				for leaf := range c.leaves() {
					var err error
					if batch, err = c.appendValues(batch[:0], start, end, leaf, index); err != nil {
						return fmt.Errorf("column %q: %w", c.name, err)
					}
					if _, err := out.ColumnWriters()[index].WriteRowValues(batch); err != nil {
						return err
					}
					index++
				}
			}
			buffered += (end - start) * len(block.columns)
			if buffered >= groupCells {
				buffered = 0
				if err := out.Flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil || out == nil {
		return err
	}
	return out.Close()
}

// orderedGroup keeps its fields in order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// schemaOf tells columns of one name apart as pandas does: time, time.1.
func schemaOf(columns []Column) *parquet.Schema {
	root := orderedGroup{Group: parquet.Group{}}
	names := (&Table{columns: columns}).Names()
	for _, c := range columns {
		node := parquet.Optional(c.node())
		if c.given != nil && c.given.Stored != nil {
			c.name, node = cmp.Or(c.given.Stored.Field, c.name), c.given.Stored.Node
		}
		name := c.name
		for k := 1; root.Group[name] != nil || name != c.name && slices.Contains(names, name); k++ {
			name = fmt.Sprintf("%s.%d", c.name, k)
		}
		root.Group[name] = node
		root.fields = append(root.fields, parquet.Group{name: root.Group[name]}.Fields()...)
	}
	return parquet.NewSchema("table", root)
}

func (c Column) node() parquet.Node {
	switch values := c.values.(type) {
	case []int:
		return parquet.Int(64)
	case []bool:
		return parquet.Leaf(parquet.BooleanType)
	case []string:
		if !c.timed || len(values) == 0 {
			return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
		}
		if layout := layoutOf(values[0]); layout != "" {
			return timestampNode(layout)
		}
	}
	return parquet.Leaf(parquet.DoubleType)
}

func timestampNode(layout string) parquet.Node {
	return parquet.TimestampAdjusted(parquet.Microsecond, layout == time.RFC3339)
}

// leaves counts the columns that a file has for this one: more than one only if it is nested.
func (c Column) leaves() int {
	if c.given == nil || c.given.Values == nil {
		return 1
	}
	return countLeaves(c.given.Stored.Node)
}

func countLeaves(node parquet.Node) (n int) {
	if node.Leaf() {
		return 1
	}
	for _, field := range node.Fields() {
		n += countLeaves(field)
	}
	return n
}

func (c Column) appendValues(batch []parquet.Value, start, end, leaf, index int) ([]parquet.Value, error) {
	if c.given != nil && c.given.Values != nil {
		return c.given.appendLeaf(batch, start, end, leaf, index), nil
	}
	add := func(v parquet.Value) { batch = append(batch, v.Level(0, present, index)) }
	switch values := c.values.(type) {
	case []float64:
		for _, x := range values[start:end] {
			if math.IsNaN(x) {
				batch = append(batch, parquet.NullValue().Level(0, 0, index))
			} else {
				add(parquet.DoubleValue(x))
			}
		}
	case []int:
		for _, n := range values[start:end] {
			add(parquet.Int64Value(int64(n)))
		}
	case []bool:
		for _, b := range values[start:end] {
			add(parquet.BooleanValue(b))
		}
	case []string:
		convert := textValue
		if c.timed {
			convert = timeValue(layoutOf(values[0]))
		}
		for _, text := range values[start:end] {
			v, err := convert(text)
			if err != nil {
				return nil, err
			}
			add(v)
		}
	}
	return batch, nil
}

// textValue mends text that is not UTF-8, such as a file's name, which readers would refuse.
func textValue(text string) (parquet.Value, error) {
	return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(text, "\uFFFD"))), nil
}

func timeValue(layout string) func(string) (parquet.Value, error) {
	return func(label string) (parquet.Value, error) {
		if layout == "" {
			x, err := strconv.ParseFloat(label, 64)
			return parquet.DoubleValue(x), err
		}
		instant, err := time.Parse(layout, strings.Replace(label, " ", "T", 1))
		return parquet.Int64Value(instant.UnixMicro()), err
	}
}
