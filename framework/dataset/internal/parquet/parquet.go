// Package parquet reads the flat columns of a Parquet file.
package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Fill puts the columns into f. Dates and times become text in ISO 8601.
func Fill(f *frame.Frame, data []byte) error {
	var file *parquet.File
	err := frame.Guard(func() (err error) { file, err = open(data); return err })
	if err != nil {
		return frame.Damaged(err)
	}
	f.Rows = int(file.NumRows())
	var flat []*parquet.Column
	var nested []string
	for _, c := range file.Root().Columns() {
		if c.Leaf() && !c.Repeated() {
			flat = append(flat, c)
		} else {
			nested = append(nested, c.Name())
		}
	}
	if nested != nil {
		f.Notef("the nested columns %s were left out; save their fields as columns to use them", frame.List(nested))
	}
	if err := frame.CheckSize(f.Rows, len(flat)); err != nil {
		return err
	}
	if 8*int64(f.Rows)*int64(len(flat)) > frame.MaxExpanded(int64(len(data))) {
		return frame.ErrExpansion
	}
	// The library gives these columns the type of plain bytes.
	halves := map[string]bool{}
	for _, element := range file.Metadata().Schema {
		if _, ok := element.LogicalType.Value.(*format.Float16Type); ok {
			halves[element.Name] = true
		}
	}
	f.Columns = make([]*frame.Column, len(flat))
	return parallel.For(len(flat), func(j int) error {
		if err := frame.Guard(func() (err error) {
			f.Columns[j], err = readColumn(flat[j], f.Rows, halves[flat[j].Name()])
			return err
		}); err != nil {
			return frame.Damaged(fmt.Errorf("column %q: %w", flat[j].Name(), err))
		}
		return nil
	})
}

// open first checks the lengths by which the library allocates.
func open(data []byte) (*parquet.File, error) {
	if len(data) < 12 || !bytes.HasSuffix(data, []byte("PAR1")) ||
		int64(binary.LittleEndian.Uint32(data[len(data)-8:])) > int64(len(data)) {
		return nil, errors.New("the footer is absent")
	}
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true),
		parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	if file.NumRows() < 0 {
		return nil, errors.New("the number of rows is negative")
	}
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			if err := checkPages(data, &chunk.MetaData); err != nil {
				return nil, err
			}
		}
	}
	return file, nil
}

func checkPages(data []byte, chunk *format.ColumnMetaData) error {
	start := chunk.DataPageOffset
	limit := frame.MaxExpanded(int64(len(data)))
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	pages := bytes.NewReader(data[start:][:chunk.TotalCompressedSize])
	decoder := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(pages))
	for pages.Len() > 0 {
		var page format.PageHeader
		if err := decoder.Decode(&page); err != nil {
			return err
		}
		values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues,
			page.DictionaryPageHeader.V.NumValues)
		if page.CompressedPageSize < 0 || int(page.CompressedPageSize) > pages.Len() ||
			max(int64(page.UncompressedPageSize), int64(values)) > limit {
			return errors.New("a page is larger than the file allows")
		}
		if _, err := pages.Seek(int64(page.CompressedPageSize), io.SeekCurrent); err != nil {
			return err
		}
	}
	return nil
}

func readColumn(source *parquet.Column, rows int, half bool) (*frame.Column, error) {
	c := &frame.Column{Name: frame.CleanName(source.Name()), RowNames: strings.HasPrefix(source.Name(), "__index_level_")}
	number, text := converters(source.Type())
	if half {
		t := array.Type{Kind: 'f', Size: 2, Order: binary.LittleEndian}
		number = func(v parquet.Value) float64 { return t.At(v.ByteArray(), 0) }
	}
	if number != nil {
		c.Numbers = make([]float64, 0, rows)
	} else {
		c.Text = make([]string, 0, rows)
	}
	pages := source.Pages()
	defer pages.Close()
	values := make([]parquet.Value, 128)
	left := func() int { return rows - len(c.Numbers) - len(c.Text) }
	readPage := func(page parquet.Page) error {
		if doubles := wholeDoubles(page); doubles != nil && number != nil && len(doubles) <= left() {
			c.Numbers = append(c.Numbers, doubles...)
			return nil
		}
		for reader := page.Values(); ; {
			n, err := reader.ReadValues(values)
			if n > left() || n == 0 && err == nil {
				return errors.New("its length is not the table's")
			}
			for _, v := range values[:n] {
				switch {
				case v.IsNull() && number != nil:
					c.Numbers = append(c.Numbers, math.NaN())
				case v.IsNull():
					c.Text = append(c.Text, "")
				case number != nil:
					c.Numbers = append(c.Numbers, number(v))
				default:
					c.Text = append(c.Text, text(v))
				}
			}
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
	}
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) && left() == 0 {
			return c, nil
		}
		if err != nil {
			return nil, err
		}
		err = readPage(page)
		parquet.Release(page)
		if err != nil {
			return nil, err
		}
	}
}

// wholeDoubles returns the values of a page of doubles without nulls, or else nil.
func wholeDoubles(page parquet.Page) []float64 {
	if page.Type().Kind() != parquet.Double || page.NumNulls() > 0 {
		return nil
	}
	var doubles []float64
	if data := page.Data(); page.Dictionary() == nil {
		doubles = data.Double()
	} else {
		entries := page.Dictionary().Page().Data()
		doubles = num.Pick(entries.Double(), data.Int32())
	}
	if int64(len(doubles)) != page.NumValues() {
		return nil
	}
	return doubles
}

// converters returns the way to read a type as a number, or else as text.
func converters(t parquet.Type) (number func(parquet.Value) float64, text func(parquet.Value) string) {
	const local = "2006-01-02T15:04:05.999999999"
	var logical format.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch l := logical.(type) {
	case *format.DateType:
		return nil, func(v parquet.Value) string { return instant(integer(v)*86400, 1).Format(time.DateOnly) }
	case *format.TimeType:
		return nil, func(v parquet.Value) string {
			return instant(integer(v), perSecond(l.Unit)).Format("15:04:05.999999999")
		}
	case *format.TimestampType:
		layout := local
		if l.IsAdjustedToUTC {
			layout = time.RFC3339Nano
		}
		return nil, func(v parquet.Value) string { return instant(integer(v), perSecond(l.Unit)).Format(layout) }
	case *format.DecimalType:
		return func(v parquet.Value) float64 { return decimal(v, int(l.Scale)) }, nil
	case *format.IntType:
		if !l.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) float64 { return float64(v.Uint32()) }, nil
		} else if !l.IsSigned {
			return func(v parquet.Value) float64 { return float64(v.Uint64()) }, nil
		}
	}
	switch t.Kind() {
	case parquet.Boolean, parquet.Int32, parquet.Int64:
		return func(v parquet.Value) float64 { return float64(integer(v)) }, nil
	case parquet.Float:
		return func(v parquet.Value) float64 { return float64(v.Float()) }, nil
	case parquet.Double:
		return parquet.Value.Double, nil
	case parquet.Int96:
		// Spark's timestamp: nanoseconds of the day, then the Julian day.
		return nil, func(v parquet.Value) string {
			const julian1970 = 2440588
			words := v.Int96()
			return time.Unix((int64(words[2])-julian1970)*86400, int64(words[1])<<32|int64(words[0])).UTC().Format(local)
		}
	}
	return nil, func(v parquet.Value) string { return strings.TrimSpace(string(v.ByteArray())) }
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func perSecond(unit format.TimeUnit) int64 {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return 1e3
	case *format.MicroSeconds:
		return 1e6
	}
	return 1e9
}

func instant(ticks, perSecond int64) time.Time {
	return time.Unix(ticks/perSecond, ticks%perSecond*(1e9/perSecond)).UTC()
}

// decimal reads a scaled integer, which in bytes is big-endian two's complement.
func decimal(v parquet.Value, scale int) float64 {
	unscaled := new(big.Int)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		unscaled.SetInt64(integer(v))
	} else if b := v.ByteArray(); len(b) > 0 {
		unscaled.SetBytes(b)
		if b[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	// out of range gives Inf, which is refused later
	x, _ := strconv.ParseFloat(fmt.Sprintf("%se%d", unscaled, -scale), 64)
	return x
}
