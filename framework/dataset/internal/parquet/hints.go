package parquet

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/table"
)

// hint is what a column is beyond the type that the library gives it.
type hint struct {
	// name joins the levels of a pandas column that has several.
	name string
	// duration and period are the unit of the integers, as pandas writes it.
	zone, duration, period string
	index, half            bool
}

func readHints(file *parquet.File) (map[string]hint, error) {
	hints := map[string]hint{}
	if text, ok := file.Lookup("pandas"); ok {
		if err := addPandas(hints, text); err != nil {
			return nil, fmt.Errorf("pandas metadata: %w", err)
		}
	}
	if text, ok := file.Lookup("ARROW:schema"); ok {
		if err := addArrow(hints, text); err != nil {
			return nil, fmt.Errorf("arrow schema: %w", err)
		}
	}
	for _, element := range file.Metadata().Schema {
		h := hints[element.Name]
		_, h.half = element.LogicalType.Value.(*format.Float16Type)
		hints[element.Name] = h
	}
	return hints, nil
}

// level matches one part of a tuple such as ('Close', 'AAPL').
var level = regexp.MustCompile(`'([^']*)'|"([^"]*)"|([^\s(),'"]+)`)

func addPandas(hints map[string]hint, text string) error {
	var pandas struct {
		IndexColumns  []any `json:"index_columns"`
		ColumnIndexes []any `json:"column_indexes"`
		Columns       []struct {
			Field    string `json:"field_name"`
			Type     string `json:"numpy_type"`
			Metadata struct{ Timezone string }
		}
	}
	// Python writes NaN where a name is one, which is no JSON.
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, ": NaN", ": null")), &pandas); err != nil {
		return err
	}
	for _, c := range pandas.Columns {
		h := hint{zone: c.Metadata.Timezone, index: slices.Contains(pandas.IndexColumns, any(c.Field))}
		switch kind, unit, _ := strings.Cut(strings.TrimSuffix(c.Type, "]"), "["); kind {
		case "period":
			h.period = unit
		case "timedelta64":
			h.duration = unit
		}
		if len(pandas.ColumnIndexes) > 1 && !h.index {
			for _, part := range level.FindAllStringSubmatch(c.Field, -1) {
				h.name = strings.Trim(h.name+"/"+strings.Join(part[1:], ""), "/")
			}
		}
		hints[c.Field] = h
	}
	return nil
}

// rangeIndex returns the named index that pandas records as a range and not as a column, or nil.
func rangeIndex(file *parquet.File, rows int) *frame.Column {
	var pandas struct {
		Indexes []struct {
			Name              string
			Start, Stop, Step float64
		} `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	if json.Unmarshal([]byte(text), &pandas) != nil || len(pandas.Indexes) != 1 || rows > frame.MaxCells {
		return nil
	}
	index := pandas.Indexes[0]
	if index.Name == "" || file.Root().Column(index.Name) != nil ||
		math.Ceil((index.Stop-index.Start)/index.Step) != float64(rows) {
		return nil
	}
	c := &frame.Column{Name: frame.CleanName(index.Name), Index: true, Numbers: make([]float64, rows)}
	for row := range rows {
		c.Numbers[row] = index.Start + float64(row)*index.Step
	}
	c.Given = &table.Given{Text: c.AsGiven().Text, Numbers: c.Numbers}
	return c
}

// addArrow reads a Message that holds a Schema, as Arrow's Message.fbs and Schema.fbs
// define them. A table's field k has the slot 4 + 2k.
func addArrow(hints map[string]hint, text string) error {
	const timestamp, duration, millisecond = 10, 18, 1
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\xff\xff\xff\xff"))[4:]
	schema := child(flatbuffers.Table{Bytes: data, Pos: flatbuffers.GetUOffsetT(data)}, 8)
	fields := flatbuffers.UOffsetT(schema.Offset(6))
	for k := 0; fields != 0 && k < schema.VectorLen(fields); k++ {
		field := flatbuffers.Table{Bytes: data, Pos: schema.Indirect(schema.Vector(fields) + flatbuffers.UOffsetT(4*k))}
		name := stringAt(field, 4)
		h := hints[name]
		switch field.GetByteSlot(8, 0) {
		case timestamp:
			h.zone = stringAt(child(field, 10), 6)
		case duration:
			h.duration = []string{"s", "ms", "us", "ns"}[new(child(field, 10)).GetInt16Slot(4, millisecond)]
		}
		hints[name] = h
	}
	return nil
}

func child(t flatbuffers.Table, slot flatbuffers.VOffsetT) (inner flatbuffers.Table) {
	t.Union(&inner, flatbuffers.UOffsetT(t.Offset(slot)))
	return inner
}

func stringAt(t flatbuffers.Table, slot flatbuffers.VOffsetT) string {
	if at := t.Offset(slot); at != 0 {
		return string(t.ByteVector(t.Pos + flatbuffers.UOffsetT(at)))
	}
	return ""
}
