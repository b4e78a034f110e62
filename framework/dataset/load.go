package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/delimited"
	"github.com/dcbn/dcbn/framework/dataset/internal/edf"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/framework/dataset/internal/matlab"
	"github.com/dcbn/dcbn/framework/dataset/internal/numpy"
	"github.com/dcbn/dcbn/framework/dataset/internal/parquet"
	"github.com/dcbn/dcbn/framework/dataset/internal/workbook"
)

// reading says how to read one file.
type reading struct {
	Options
	// verbatim reads every line of a text as cells of text.
	verbatim bool
}

// load reads the table in a file.
func load(path string, o reading) (*frame.Frame, error) {
	file := os.Stdin
	if path == stdin {
		path = "stdin"
	} else {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	return decode(path, file, size, o)
}

// decode reads a stream, whose first bytes tell its format. Its size is 0 if
// unknown.
func decode(name string, stream io.Reader, size int64, o reading) (*frame.Frame, error) {
	const bufferBytes = 64 << 10
	r := bufio.NewReaderSize(stream, bufferBytes)
	if start, _ := r.Peek(2); string(start) == "\x1f\x8b" {
		compressed := &frame.Counter{Reader: r}
		expanded, err := gzip.NewReader(compressed)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, frame.Damaged(err))
		}
		r = bufio.NewReaderSize(&frame.Counter{Reader: expanded, Compressed: compressed}, bufferBytes)
		size = 0
	}
	start, err := r.Peek(256)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, frame.Damaged(err))
	}
	format, fill := binaryFormat(start)
	if format == "" {
		return delimited.Read(name, r, o.textOptions(size))
	}
	if fill == nil && format != zipFormat {
		return nil, fmt.Errorf("%s: this is %s, which is not read; save the data as CSV, Parquet or XLSX", name, format)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(r); err != nil {
		return nil, fmt.Errorf("%s: %w", name, frame.Damaged(err))
	}
	if format == zipFormat {
		return readZip(name, data.Bytes(), o)
	}
	return filled(name, format, func(f *frame.Frame) error { return fill(f, data.Bytes(), o) })
}

func filled(name, format string, fill func(*frame.Frame) error) (*frame.Frame, error) {
	f := &frame.Frame{File: name, Details: []string{format}}
	if err := fill(f); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

const zipFormat = "ZIP"

type filler func(*frame.Frame, []byte, reading) error

// binaryFormat names the format, or returns "" for text. An archive has no
// filler, nor has a format that is known but not read.
func binaryFormat(start []byte) (string, filler) {
	if edf.Is(start) {
		return "EDF", func(f *frame.Frame, data []byte, o reading) error { return edf.Fill(f, data, o.Columns) }
	}
	for _, format := range []struct {
		magic, name string
		fill        filler
	}{
		{"PAR1\x15", "Parquet", fillParquet},
		{"\x93NUMPY", "NPY", fillNumpy},
		{"MATLAB 5.0 MAT", "MATLAB", fillMatlab},
		{"MATLAB 7.3 MAT", "MATLAB", fillMatlab},
		{"PK\x03\x04", zipFormat, nil},
		{"\x89HDF", "HDF5", nil},
		{"\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook", nil},
		{"ARROW1\x00", "Feather", nil},
		{"X\n\x00\x00", "an R object", nil},
		{"\x28\xb5\x2f\xfd", "compressed with Zstandard", nil},
		{"\xfd7zXZ", "compressed with xz", nil},
		{"BZh91AY", "compressed with bzip2", nil},
	} {
		if bytes.HasPrefix(start, []byte(format.magic)) {
			return format.name, format.fill
		}
	}
	return "", nil
}

func fillParquet(f *frame.Frame, data []byte, o reading) error {
	if o.Transpose {
		return errors.New("--transpose does not apply to Parquet; save the variables in columns")
	}
	return parquet.Fill(f, data)
}

func fillNumpy(f *frame.Frame, data []byte, o reading) error {
	a, err := numpy.Read(cmp.Or(o.Variable, "data"), data)
	if err != nil {
		return err
	}
	return array.Fill(f, []array.Array{a}, o.arrayOptions())
}

func fillMatlab(f *frame.Frame, data []byte, o reading) error {
	arrays, err := matlab.Read(data)
	if err != nil {
		return err
	}
	options := o.arrayOptions()
	options.SequencesLast = true
	return array.Fill(f, arrays, options)
}

func readWorkbook(name string, data []byte, o reading) (*frame.Frame, error) {
	sheet, err := workbook.Read(data, o.Sheet)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	options := o.textOptions(int64(len(sheet.Text)))
	options.Separator = '\t'
	options.Decimal = cmp.Or(options.Decimal, cell.Point)
	f, err := delimited.Read(name, bytes.NewReader(sheet.Text), options)
	if err != nil {
		return nil, err
	}
	f.Details[0] = fmt.Sprintf("XLSX, sheet %q", sheet.Name)
	if sheet.Others != nil {
		f.Notef("only the sheet %q was read, and not %s; choose one with --sheet", sheet.Name, frame.List(sheet.Others))
	}
	return f, nil
}

func (o reading) textOptions(size int64) delimited.Options {
	return delimited.Options{
		Decimal: decimalMarks[o.Decimal], Missing: o.Missing,
		Labels: append([]string{o.Sequence, o.LongName}, o.TagColumns...),
		Table:  o.Table, Transpose: o.Transpose, Size: size, Verbatim: o.verbatim,
	}
}

func (o reading) arrayOptions() array.Options {
	return array.Options{Variable: o.Variable, Transpose: o.Transpose, Upright: o.Upright, Split: o.Split > 0}
}
