// Package numpy reads the arrays that numpy.save writes.
package numpy

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// Read returns the array in an NPY file. Pickled objects are never loaded.
func Read(name string, data []byte) (array.Array, error) {
	a := array.Array{Name: name}
	// From version 2 on, the header's length has four bytes, and npy trusts it.
	if len(data) < 12 || data[6] > 1 && int64(binary.LittleEndian.Uint32(data[8:])) > int64(len(data)) {
		return a, frame.Damaged(io.ErrUnexpectedEOF)
	}
	rest := bytes.NewReader(data)
	var r *npy.Reader
	err := frame.Guard(func() (err error) { r, err = npy.NewReader(rest); return err })
	if err != nil {
		return a, frame.Damaged(err)
	}
	descr := r.Header.Descr
	a.Shape, a.Fortran = descr.Shape, descr.Fortran
	code := strings.Trim(descr.Type, `'"`)
	size, err := strconv.Atoi(code[min(2, len(code)):])
	if err == nil {
		a.Type = array.Type{Kind: code[1], Size: size, Order: binary.LittleEndian}
		if code[0] == '>' {
			a.Type.Order = binary.BigEndian
		}
	}
	body := data[len(data)-rest.Len():]
	switch kind := a.Type.Kind; {
	case kind == 'U' && len(a.Shape) == 1 && size > 0 && size <= len(body) && a.Shape[0] <= frame.MaxColumns:
		a.Strings = texts(body, size, a.Type.Order)
		return a, nil
	case kind == 'b' && size == 1:
		a.Type.Kind = 'u'
	case !slices.Contains([]byte("fiu"), kind) || !slices.Contains([]int{1, 2, 4, 8}, size) || kind == 'f' && size == 1:
		a.Unreadable = "of type " + strconv.Quote(code[:min(len(code), 40)])
		return a, nil
	}
	if err := a.SetData(body); err != nil {
		return a, frame.Damaged(err)
	}
	return a, nil
}

// texts reads strings of a fixed number of UTF-32 characters.
func texts(data []byte, length int, order binary.ByteOrder) []string {
	var all []string
	for padded := range slices.Chunk(data[:min(len(data), 4*length*frame.MaxColumns)], 4*length) {
		var text strings.Builder
		for ; len(padded) >= 4 && order.Uint32(padded) != 0; padded = padded[4:] {
			text.WriteRune(rune(order.Uint32(padded)))
		}
		all = append(all, text.String())
	}
	return all
}
