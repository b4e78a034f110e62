package parquet

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

func readColumn(c *frame.Column, source *parquet.Column, rows int, h hint, label bool) error {
	number, axis, err := numbers(source.Type(), h)
	switch kind := source.Type().Kind(); {
	case err != nil:
	case number == nil:
		c.Text, err = readCells(source, rows, "", texts(source.Type()), nil)
	case label && axis == nil && kind == parquet.Int64:
		c.Text, err = readCells(source, rows, "", exactText(source.Type()), nil)
	case kind == parquet.Double:
		plain := func(page parquet.Page) []float64 { return new(page.Data()).Double() }
		c.Numbers, err = readCells(source, rows, math.NaN(), number, plain)
	default:
		c.Axis = axis
		c.Numbers, err = readCells(source, rows, math.NaN(), number, nil)
	}
	return err
}

func logicalType(t parquet.Type) format.LogicalTypeValue {
	if l := t.LogicalType(); l != nil {
		return l.Value
	}
	return nil
}

// numbers returns the way to read a type as numbers, or nil, and their axis if they are times.
func numbers(t parquet.Type, h hint) (number func(parquet.Value) float64, axis *clock.Axis, err error) {
	dates := func(unit string) (func(parquet.Value) float64, *clock.Axis, error) {
		date, ok := clock.FromTicks(unit)
		if !ok {
			return nil, nil, fmt.Errorf("periods of %.20q are unknown", unit)
		}
		return func(v parquet.Value) float64 { return date(integer(v)) }, new(clock.Dates), nil
	}
	switch l := logicalType(t).(type) {
	case *format.DateType:
		return dates("D")
	case *format.TimestampType:
		number, axis, err = dates(unitOf(l.Unit))
		if l.IsAdjustedToUTC || h.zone != "" {
			axis.Zone, err = clock.LoadZone(cmp.Or(h.zone, "UTC"))
		}
		return number, axis, err
	case *format.TimeType:
		if h.duration == "" {
			return nil, nil, nil
		}
		h.duration = unitOf(l.Unit)
	case *format.DecimalType:
		return func(v parquet.Value) float64 { return decimal(v, int(l.Scale)) }, nil, nil
	case *format.IntType:
		if !l.IsSigned && t.Kind() == parquet.Int32 {
			return func(v parquet.Value) float64 { return float64(v.Uint32()) }, nil, nil
		} else if !l.IsSigned {
			return func(v parquet.Value) float64 { return float64(v.Uint64()) }, nil, nil
		}
	}
	switch kind := t.Kind(); {
	case h.period != "" && kind == parquet.Int64:
		return dates(h.period)
	case h.duration != "" && (kind == parquet.Int64 || kind == parquet.Int32):
		seconds, ok := clock.SecondsFromTicks(h.duration)
		if !ok {
			return nil, nil, fmt.Errorf("durations in %.20q are unknown", h.duration)
		}
		return func(v parquet.Value) float64 { return seconds(integer(v)) }, new(clock.Seconds), nil
	case h.half:
		half := array.Type{Kind: 'f', Size: 2, Order: binary.LittleEndian}
		return func(v parquet.Value) float64 { return half.At(v.ByteArray(), 0) }, nil, nil
	case kind == parquet.Boolean || kind == parquet.Int32 || kind == parquet.Int64:
		return func(v parquet.Value) float64 { return float64(integer(v)) }, nil, nil
	case kind == parquet.Float:
		return func(v parquet.Value) float64 { return float64(v.Float()) }, nil, nil
	case kind == parquet.Double:
		return parquet.Value.Double, nil, nil
	case kind == parquet.Int96:
		axis = new(clock.Dates)
		if h.zone != "" {
			axis.Zone, err = clock.LoadZone(h.zone)
		}
		return sparkTime, axis, err
	}
	return nil, nil, nil
}

// sparkTime reads the nanoseconds of the day, and then the Julian day.
func sparkTime(v parquet.Value) float64 {
	const julian1970 = 2440588
	words := v.Int96()
	return (float64(words[2])-julian1970)*clock.Day + math.Round(float64(int64(words[1])<<32|int64(words[0]))/1e3)
}

// texts returns the way to read strings, or times of day.
func texts(t parquet.Type) func(parquet.Value) string {
	if l, ok := logicalType(t).(*format.TimeType); ok {
		date, _ := clock.FromTicks(unitOf(l.Unit))
		return func(v parquet.Value) string { return clock.ToTime(date(integer(v))).Format("15:04:05.999999") }
	}
	return func(v parquet.Value) string { return strings.TrimSpace(string(v.ByteArray())) }
}

func integer(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func unitOf(unit format.TimeUnit) string {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return "ms"
	case *format.MicroSeconds:
		return "us"
	}
	return "ns"
}

// decimal reads a scaled integer. Out of range it gives Inf, which is refused later.
func decimal(v parquet.Value, scale int) float64 {
	x, _ := strconv.ParseFloat(fmt.Sprintf("%se%d", unscaled(v), -scale), 64)
	return x
}

// unscaled reads the integer of a decimal, which in bytes is big-endian two's complement.
func unscaled(v parquet.Value) *big.Int {
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return big.NewInt(integer(v))
	}
	b := v.ByteArray()
	n := new(big.Int).SetBytes(b)
	if len(b) > 0 && b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n
}
