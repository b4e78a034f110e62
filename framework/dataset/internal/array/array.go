// Package array makes a table of the named arrays in a MAT, NPY or NPZ file:
// it picks the one that holds the data, and finds which way it lies.
package array

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Type is how an element is stored.
type Type struct {
	// Kind is NumPy's letter: f, i or u for numbers, M for dates, m for durations, and S or U for text.
	Kind  byte
	Size  int
	Order binary.ByteOrder
	// Unit is what dates and durations count.
	Unit string
}

// Numeric reports whether the elements are plain numbers.
func (t Type) Numeric() bool { return t.Kind == 'f' || t.Kind == 'i' || t.Kind == 'u' }

// Valid reports whether the size and the unit suit the kind.
func (t Type) Valid() bool {
	if t.Kind == 'M' || t.Kind == 'm' {
		_, _, known := t.ticks()
		return known && t.Size == 8
	}
	return t.Size > 0 && (!t.Numeric() || t.Size == 1 && t.Kind != 'f' || t.Size == 2 || t.Size == 4 || t.Size == 8)
}

// Field is a part of each element of an array of records.
type Field struct {
	Name   string
	Type   Type
	Offset int
}

// Array is one named value. It has Data, Strings, Trials, or is Unreadable.
type Array struct {
	// Name is a path with dots, for a field of a struct.
	Name  string
	Shape []int
	// Fortran says that the first index varies fastest.
	Fortran bool
	Type    Type
	Data    []byte
	Fields  []Field
	Strings []string
	// Trials are matrices that are each a sequence.
	Trials []Array
	// Unreadable says what the value is, if it is none of these, and Size about how many
	// numbers it holds.
	Unreadable string
	Size       int
}

// SetData checks that the bytes are as many as the shape needs.
func (a *Array) SetData(data []byte) error {
	need := float64(a.Type.Size)
	for _, n := range a.Shape {
		if n < 0 {
			return fmt.Errorf("array %q has a negative size", a.Name)
		}
		need *= float64(n)
	}
	if need != float64(len(data)) {
		return fmt.Errorf("array %q needs %.0f bytes and has %d", a.Name, need, len(data))
	}
	a.Data = data
	return nil
}

// At returns element i of data.
func (t Type) At(data []byte, i int) float64 {
	var bits uint64
	switch b := data[i*t.Size:]; t.Size {
	case 1:
		bits = uint64(b[0])
	case 2:
		bits = uint64(t.Order.Uint16(b))
	case 4:
		bits = uint64(t.Order.Uint32(b))
	default:
		bits = t.Order.Uint64(b)
	}
	switch unused := 64 - 8*t.Size; {
	case t.Kind == 'u':
		return float64(bits)
	case t.Kind == 'i':
		return float64(int64(bits<<unused) >> unused)
	case t.Size == 2:
		return half(bits)
	case t.Size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// gather fills out with the elements of data from start, stride apart.
func (t Type) gather(out []float64, data []byte, start, stride int) {
	switch t {
	case Type{Kind: 'f', Size: 8, Order: binary.LittleEndian}:
		for k := range out {
			out[k] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*(start+k*stride):]))
		}
	case Type{Kind: 'f', Size: 4, Order: binary.LittleEndian}:
		for k := range out {
			out[k] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*(start+k*stride):])))
		}
	default:
		for k := range out {
			out[k] = t.At(data, start+k*stride)
		}
	}
}

// half reads IEEE 754 binary16.
func half(bits uint64) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent := int(bits >> 10 & 31)
	fraction := float64(bits & 1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

// count returns the number of numbers.
func (a *Array) count() int {
	n := a.Size + len(a.Data)/max(a.Type.Size, 1)*max(len(a.Fields), 1)
	for i := range a.Trials {
		n += a.Trials[i].count()
	}
	return n
}

// strides returns the distance between neighbours along each axis.
func (a *Array) strides() []int {
	strides, step := make([]int, len(a.Shape)), 1
	for k := range strides {
		axis := len(strides) - 1 - k
		if a.Fortran {
			axis = k
		}
		strides[axis], step = step, step*a.Shape[axis]
	}
	return strides
}

func (a *Array) String() string {
	var sizes []string
	for _, n := range a.Shape {
		sizes = append(sizes, strconv.Itoa(n))
	}
	what := strings.Join(sizes, " x ")
	switch {
	case a.Unreadable != "":
		what = a.Unreadable
	case a.Strings != nil:
		what = "text"
	case a.Trials != nil:
		what = fmt.Sprintf("%d matrices", len(a.Trials))
	}
	return fmt.Sprintf("%.60q (%s)", a.Name, what)
}

func (a *Array) isScalar() bool { return a.Type.Numeric() && len(a.Data) == a.Type.Size }
