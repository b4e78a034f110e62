// Package matlab reads Level 5 MAT-files, which MATLAB writes with -v6 and -v7.
//
// After a header of 128 bytes, such a file is a list of data elements: a type,
// a length, and that many bytes. An array is an element made of elements.
package matlab

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

const (
	headerBytes = 128
	maxDepth    = 32
	maxValues   = 1_000_000
)

// The types of data element that are not numbers.
const (
	miMatrix     = 14
	miCompressed = 15
	miUTF8       = 16
)

// storage gives the kind and size of each type of number or character.
var storage = map[uint32]array.Type{
	1: {Kind: 'i', Size: 1}, 2: {Kind: 'u', Size: 1}, 3: {Kind: 'i', Size: 2}, 4: {Kind: 'u', Size: 2},
	5: {Kind: 'i', Size: 4}, 6: {Kind: 'u', Size: 4}, 7: {Kind: 'f', Size: 4}, 9: {Kind: 'f', Size: 8},
	12: {Kind: 'i', Size: 8}, 13: {Kind: 'u', Size: 8}, 17: {Kind: 'u', Size: 2}, 18: {Kind: 'u', Size: 4},
}

// The classes of array, and the flag beside the class.
const (
	mxCell      = 1
	mxStruct    = 2
	mxChar      = 4
	mxSparse    = 5
	mxDouble    = 6
	mxUint64    = 15
	mxOpaque    = 17
	complexFlag = 0x800
)

type reader struct {
	order  binary.ByteOrder
	budget frame.Budget
	values int
}

// Read returns the variables of a file, with structs flattened into fields.
func Read(data []byte, budget frame.Budget) ([]array.Array, error) {
	if bytes.HasPrefix(data, []byte("MATLAB 7.3")) {
		return nil, errors.New(
			"MATLAB v7.3 files are HDF5, which is not read; in MATLAB, load it and save it again with save('data.mat', '-v7')")
	}
	if len(data) < headerBytes {
		return nil, frame.Damaged(errors.New("the header is incomplete"))
	}
	r := &reader{order: binary.LittleEndian, budget: budget}
	if string(data[headerBytes-2:headerBytes]) == "MI" {
		r.order = binary.BigEndian
	}
	var arrays []array.Array
	for data = data[headerBytes:]; len(data) > 0; {
		kind, body, err := r.next(&data)
		if err == nil && kind == miCompressed {
			kind, body, err = r.expand(body)
		}
		if err == nil && kind != miMatrix {
			err = fmt.Errorf("an element of type %d stands where a variable should", kind)
		}
		var found []array.Array
		if err == nil {
			found, err = r.value(body, "", 0)
		}
		if err != nil {
			return nil, frame.Damaged(err)
		}
		arrays = append(arrays, found...)
	}
	// The variable without a name is MATLAB's own store of objects, of which a few
	// kilobytes are its index.
	if store := slices.IndexFunc(arrays, func(a array.Array) bool { return a.Name == "" }); store >= 0 {
		for i, a := range arrays {
			if a.Unreadable == object {
				arrays[i].Size = max(0, len(arrays[store].Data)-4096) / 8
			}
		}
	}
	return slices.DeleteFunc(arrays, func(a array.Array) bool { return a.Name == "" }), nil
}

const object = "a table or another object"

// next takes one element off data.
func (r *reader) next(data *[]byte) (kind uint32, body []byte, err error) {
	b := *data
	if len(b) < 8 {
		return 0, nil, io.ErrUnexpectedEOF
	}
	kind = r.order.Uint32(b)
	// Up to four bytes share a word with their type.
	if small := kind >> 16; small > 0 && small <= 4 {
		*data = b[8:]
		return kind & 0xffff, b[4 : 4+small], nil
	}
	length := int64(r.order.Uint32(b[4:]))
	b = b[8:]
	if length > int64(len(b)) {
		return 0, nil, io.ErrUnexpectedEOF
	}
	padded := length
	if kind != miCompressed {
		padded = min((length+7)/8*8, int64(len(b)))
	}
	*data = b[padded:]
	return kind, b[:length], nil
}

func (r *reader) expand(compressed []byte) (kind uint32, body []byte, err error) {
	z, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return 0, nil, err
	}
	// The element tells its length before it is expanded.
	tag := make([]byte, 8)
	if _, err := io.ReadFull(z, tag); err != nil {
		return 0, nil, err
	}
	length := int64(r.order.Uint32(tag[4:]))
	if err := r.budget.Spend(float64(length)); err != nil {
		return 0, nil, err
	}
	element := bytes.NewBuffer(slices.Grow(tag, int(length)+bytes.MinRead))
	if _, err := element.ReadFrom(io.LimitReader(z, length+8)); err != nil {
		return 0, nil, err
	}
	data := element.Bytes()
	return r.next(&data)
}

// numbers takes an element of numbers off data.
func (r *reader) numbers(data *[]byte) (array.Type, []byte, error) {
	kind, body, err := r.next(data)
	t, known := storage[kind]
	t.Order = r.order
	if err == nil && (!known || len(body)%t.Size != 0) {
		err = fmt.Errorf("an element of type %d and %d bytes stands where numbers should", kind, len(body))
	}
	return t, body, err
}

// integers takes the flags or the dimensions of an array off data.
func (r *reader) integers(data *[]byte) ([]int, error) {
	t, body, err := r.numbers(data)
	if err != nil {
		return nil, err
	}
	if t.Size != 4 || t.Kind == 'f' || len(body) == 0 || len(body) > 4*maxDepth {
		return nil, errors.New("the header of an array is malformed")
	}
	values := make([]int, len(body)/t.Size)
	for i := range values {
		values[i] = int(t.At(body, i))
	}
	return values, nil
}

// value reads an array. One inside a cell or a struct is given its name.
func (r *reader) value(data []byte, name string, depth int) ([]array.Array, error) {
	r.values++
	if depth > maxDepth || r.values > maxValues {
		return nil,
			frame.Limit(fmt.Sprintf("%d levels and %d values in cells and structs; save the matrix alone", maxDepth, maxValues))
	}
	if len(data) == 0 {
		return nil, nil
	}
	flags, err := r.integers(&data)
	if err != nil {
		return nil, err
	}
	class := flags[0] & 0xff
	a := array.Array{Name: name, Fortran: true}
	if class != mxOpaque {
		if a.Shape, err = r.integers(&data); err != nil {
			return nil, err
		}
	}
	_, own, err := r.next(&data)
	if err != nil {
		return nil, err
	}
	if depth == 0 {
		a.Name = identifier(own)
	}
	switch {
	case class == mxCell:
		return r.cells(data, a.Name, depth)
	case class == mxStruct:
		return r.fields(data, a, depth)
	case class == mxChar:
		a.Strings, err = r.text(data, a.Shape[0])
	case class == mxSparse:
		a.Unreadable, a.Size = "sparse", a.Shape[0]*a.Shape[len(a.Shape)-1]
	case class < mxDouble || class > mxUint64:
		a.Unreadable = object
	case flags[0]&complexFlag != 0:
		a.Unreadable, a.Size = "complex", len(data)/8
	default:
		if a.Type, data, err = r.numbers(&data); err == nil {
			err = a.SetData(data)
		}
	}
	return []array.Array{a}, err
}

func identifier(padded []byte) string {
	const longest = 64
	name, _, _ := bytes.Cut(padded[:min(len(padded), longest)], []byte{0})
	return string(name)
}

// text returns the rows of a matrix of characters.
func (r *reader) text(data []byte, rows int) ([]string, error) {
	kind, body, err := r.next(&data)
	var characters []rune
	if t, known := storage[kind]; known {
		t.Order = r.order
		for i := range len(body) / t.Size {
			characters = append(characters, rune(t.At(body, i)))
		}
	} else if kind == miUTF8 {
		characters = bytes.Runes(body)
	}
	if rows < 1 || rows > min(len(characters), frame.MaxColumns) {
		return []string{""}, err
	}
	lines := make([]string, rows)
	for row := range lines {
		var line strings.Builder
		for i := row; i < len(characters); i += rows {
			line.WriteRune(characters[i])
		}
		lines[row] = line.String()
	}
	return lines, err
}

// member takes an array inside another off data.
func (r *reader) member(data *[]byte, name string, depth int) ([]array.Array, error) {
	kind, body, err := r.next(data)
	if err != nil {
		return nil, err
	}
	if kind != miMatrix {
		return nil, fmt.Errorf("%q is not an array", name)
	}
	return r.value(body, name, depth+1)
}

// cells makes one array of a cell array of strings, or of matrices that share
// a dimension. Any other is flattened.
func (r *reader) cells(data []byte, name string, depth int) ([]array.Array, error) {
	var members []array.Array
	var texts []string
	count := 0
	for ; len(data) > 0; count++ {
		found, err := r.member(&data, fmt.Sprintf("%s{%d}", name, count+1), depth)
		if err != nil {
			return nil, err
		}
		members = append(members, found...)
		if len(found) == 1 && len(found[0].Strings) == 1 {
			texts = append(texts, found[0].Strings[0])
		}
	}
	alike := func(axis int) bool {
		return !slices.ContainsFunc(members, func(m array.Array) bool {
			return len(m.Data) == 0 || len(m.Shape) != 2 || m.Shape[axis] != members[0].Shape[axis] ||
				!strings.HasSuffix(m.Name, "}")
		})
	}
	switch {
	case count == 0:
		return nil, nil
	case len(texts) == count:
		return []array.Array{{Name: name, Strings: texts}}, nil
	case len(members) != count || !alike(0) && !alike(1):
		return members, nil
	case count == 1:
		members[0].Name = name
		return members, nil
	}
	return []array.Array{{Name: name, Trials: members}}, nil
}

func (r *reader) fields(data []byte, a array.Array, depth int) ([]array.Array, error) {
	length, err := r.integers(&data)
	if err != nil {
		return nil, err
	}
	_, names, err := r.next(&data)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	if length[0] < 1 {
		return nil, fmt.Errorf("the fields of %q have no names", a.Name)
	}
	var members []array.Array
	for k := 1; len(data) > 0; k++ {
		prefix := a.Name + "."
		if slices.Max(a.Shape) > 1 {
			prefix = fmt.Sprintf("%s(%d).", a.Name, k)
		}
		for field := range slices.Chunk(names, length[0]) {
			found, err := r.member(&data, prefix+identifier(field), depth)
			if err != nil {
				return nil, err
			}
			members = append(members, found...)
		}
	}
	return members, nil
}
