// Package numpy reads the arrays that numpy.save writes: a header that is a Python
// dictionary, and then the elements.
package numpy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

var (
	descrEntry   = regexp.MustCompile(`['"]descr['"]: *(?:['"]([^'"]*)['"]|\[(.*)\])`)
	shapeEntry   = regexp.MustCompile(`['"]shape['"]: *\(([\d, L]*)\)`)
	fortranEntry = regexp.MustCompile(`['"]fortran_order['"]: *True`)
	// A field of a record is a name and a type, and a type is as in <M8[ns].
	field    = regexp.MustCompile(`\((?:'([^']*)'|"([^"]*)"), '([^']*)'\)(?:, )?`)
	typeCode = regexp.MustCompile(`^([<>|])([bfiuMmSUV])(\d{1,6})(?:\[(\w+)\])?$`)
)

// Read returns the array in an NPY file. Pickled objects are never loaded.
func Read(name string, data []byte) (array.Array, error) {
	a := array.Array{Name: name}
	header, body := split(data)
	descr, shape := descrEntry.FindStringSubmatch(header), shapeEntry.FindStringSubmatch(header)
	if descr == nil || shape == nil {
		return a, frame.Damaged(errors.New("the header is incomplete"))
	}
	a.Fortran = fortranEntry.MatchString(header)
	for digits := range strings.FieldsFuncSeq(shape[1], func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(digits) // too many give the largest, which no file can hold
		a.Shape = append(a.Shape, n)
	}
	var known bool
	if descr[2] == "" {
		a.Type, known = parseType(descr[1])
	} else {
		a.Fields, a.Type.Size, known = parseFields(descr[2])
	}
	if !known || a.Type.Kind == 'V' || len(a.Shape) > 1 && !a.Type.Numeric() {
		return array.Array{Name: name, Unreadable: fmt.Sprintf("of type %.40q", descr[1]+descr[2]), Size: len(body) / 8}, nil
	}
	if err := a.SetData(body); err != nil {
		return a, frame.Damaged(err)
	}
	if a.Type.Kind == 'S' || a.Type.Kind == 'U' {
		a.Strings, a.Data = a.Type.Texts(a.Data, 0, a.Type.Size), nil
	}
	return a, nil
}

// split parts a file after its header, whose length has four bytes from version 2 on.
func split(data []byte) (header string, body []byte) {
	if len(data) < 12 {
		return "", nil
	}
	start, length := int64(10), int64(binary.LittleEndian.Uint16(data[8:]))
	if data[6] > 1 {
		start, length = 12, int64(binary.LittleEndian.Uint32(data[8:]))
	}
	if start+length > int64(len(data)) {
		return "", nil
	}
	return string(data[start : start+length]), data[start+length:]
}

func parseType(code string) (t array.Type, known bool) {
	parts := typeCode.FindStringSubmatch(code)
	if parts == nil {
		return t, false
	}
	t = array.Type{Kind: parts[2][0], Order: binary.LittleEndian, Unit: parts[4]}
	t.Size, _ = strconv.Atoi(parts[3])
	if parts[1] == ">" {
		t.Order = binary.BigEndian
	}
	switch t.Kind {
	case 'U':
		t.Size *= 4
	case 'b':
		t.Kind = 'u'
	}
	return t, t.Valid()
}

// parseFields reads the type of a record, unless it is nested.
func parseFields(list string) (fields []array.Field, size int, known bool) {
	for _, parts := range field.FindAllStringSubmatch(list, -1) {
		t, known := parseType(parts[3])
		if !known {
			return nil, 0, false
		}
		if t.Kind != 'V' { // padding
			fields = append(fields, array.Field{Name: parts[1] + parts[2], Type: t, Offset: size})
		}
		size += t.Size
	}
	return fields, size, fields != nil && field.ReplaceAllString(list, "") == ""
}
