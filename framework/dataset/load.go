package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/delimited"
	"github.com/dcbn/dcbn/framework/dataset/internal/edf"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/framework/dataset/internal/matlab"
	"github.com/dcbn/dcbn/framework/dataset/internal/numpy"
	"github.com/dcbn/dcbn/framework/dataset/internal/parquet"
)

// reading says how to read one file.
type reading struct {
	Options
	// verbatim reads every line of a text as cells of text.
	verbatim bool
	// given keeps each cell as the file has it too.
	given bool
}

// keptBytes is the size up to which the files of a set stay in memory, and so need not outlast it.
const keptBytes = 16 << 20

// load reads the table in a file. Its bytes are kept for the frame's Again if they are at most keep, or cannot be
// read twice.
func load(path string, o reading, keep int64) (*frame.Frame, error) {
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
	c := content{name: path}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() && file != os.Stdin {
		c.size, c.file = info.Size(), file
	}
	source, again := io.Reader(file), o
	again.given = true
	var kept *bytes.Buffer
	if !o.given && (c.file == nil || c.size <= keep) {
		kept = bytes.NewBuffer(make([]byte, 0, c.size))
		source = io.TeeReader(file, kept)
	}
	c.Reader = bufio.NewReaderSize(source, bufferBytes)
	f, err := c.decode(o)
	if err != nil {
		return nil, err
	}
	if kept == nil {
		f.Again, err = reloader(path, info, again)
		return f, err
	}
	f.Again = func() (*frame.Frame, error) {
		data := kept.Bytes()
		return content{name: path, Reader: bufio.NewReader(bytes.NewReader(data)), size: int64(len(data))}.decode(again)
	}
	_, err = io.Copy(io.Discard, source)
	return f, err
}

// reloader returns the function that reads a file again, unless it has changed.
func reloader(path string, before os.FileInfo, o reading) (func() (*frame.Frame, error), error) {
	full, err := filepath.Abs(path)
	return func() (*frame.Frame, error) {
		if now, err := os.Stat(full); err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) {
			return nil, fmt.Errorf("%s has changed or gone since it was read; read it again", path)
		}
		return load(full, o, 0)
	}, err
}

const bufferBytes = 64 << 10

// content is the bytes of a file, or of what it expands to.
type content struct {
	name string
	*bufio.Reader
	// size is 0 if unknown. file is set if the bytes can be read in any order.
	size int64
	file io.ReaderAt
	// packed is the size of the file that the bytes expand from, if any.
	packed int64
}

func (c content) budget() frame.Budget { return frame.BudgetOf(cmp.Or(c.packed, c.size)) }

// all reads the bytes into memory.
func (c *content) all() ([]byte, error) {
	data := bytes.NewBuffer(make([]byte, 0, c.size+bytes.MinRead))
	if _, err := data.ReadFrom(c); err != nil {
		return nil, frame.Damaged(err)
	}
	c.size, c.file = int64(data.Len()), bytes.NewReader(data.Bytes())
	return data.Bytes(), nil
}

// decode reads content whose first bytes tell its format.
func (c content) decode(o reading) (*frame.Frame, error) {
	start, err := c.Peek(256)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, c.fault(frame.Damaged(err))
	}
	format := formatOf(start)
	if format == "" {
		return delimited.Read(c.name, c, o.textOptions(c.size))
	}
	if !slices.Contains([]string{"EDF", "Parquet", "NPY", "MATLAB", "ZIP", "gzip"}, format) {
		return nil, c.fault(notRead(format))
	}
	var data []byte
	if format != "Parquet" || c.file == nil {
		if data, err = c.all(); err != nil {
			return nil, c.fault(err)
		}
	}
	f := &frame.Frame{File: c.name, Details: []string{format}}
	var arrays []array.Array
	switch format {
	case "gzip":
		return c.gunzip(data, o)
	case "ZIP":
		return c.unzip(data, o)
	case "EDF":
		err = edf.Fill(f, data, o.Columns)
	case "Parquet":
		err = errors.New("--transpose does not apply to Parquet; save the variables in columns")
		if !o.Transpose {
			err = parquet.Fill(f, c.file, c.size, parquet.Options{Budget: c.budget(), IsLabel: o.isLabel, Given: o.given})
		}
	case "NPY":
		arrays = make([]array.Array, 1)
		arrays[0], err = numpy.Read(cmp.Or(o.Variable, "data"), data)
	case "MATLAB":
		arrays, err = matlab.Read(data, c.budget())
	}
	if err == nil && (format == "NPY" || format == "MATLAB") {
		err = array.Fill(f, arrays, o.arrayOptions(c.budget(), format == "MATLAB"))
	}
	return f, c.fault(err)
}

func (c content) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", c.name, err)
}

func notRead(format string) error {
	return fmt.Errorf("this is %s, which is not read; save the data as CSV, Parquet or XLSX", format)
}

// formats holds the first bytes of each binary format that is known.
var formats = map[string]string{
	"PAR1\x15": "Parquet", "\x93NUMPY": "NPY", "MATLAB 5.0 MAT": "MATLAB", "MATLAB 7.3 MAT": "MATLAB",
	"PK\x03\x04": "ZIP", "\x1f\x8b": "gzip",

	"\x89HDF": "HDF5", "\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook",
	"ARROW1\x00": "Feather", "X\n\x00\x00": "an R object", "RDX3\n": "an R workspace",
	"\x28\xb5\x2f\xfd": "compressed with Zstandard", "\xfd7zXZ": "compressed with xz", "BZh91AY": "compressed with bzip2",
}

// formatOf names the format, or returns "" for text.
func formatOf(start []byte) string {
	if edf.Is(start) {
		return "EDF"
	}
	for magic, name := range formats {
		if bytes.HasPrefix(start, []byte(magic)) {
			return name
		}
	}
	return ""
}

func (o reading) textOptions(size int64) delimited.Options {
	return delimited.Options{
		Decimal: decimalMarks[o.Decimal], Missing: o.Missing, IsLabel: o.isLabel, Given: o.given,
		IsValue: o.asksIndicators,
		Table:   o.Table, Transpose: o.Transpose, Size: size, Verbatim: o.verbatim,
	}
}

// isLabel takes every column of a small table for one, so that no id loses a digit.
func (o reading) isLabel(name string) bool { return o.verbatim || o.Options.isLabel(name) }

// isLabel reports whether a column's cells are names, whatever they look like.
func (o Options) isLabel(name string) bool {
	if o.Sequence == "" && o.Split == 0 && strings.EqualFold(name, sequenceTag) {
		return !slices.Contains(o.Columns, name)
	}
	if o.Levels[name] != nil {
		return true
	}
	labels := slices.Concat([]string{o.Sequence, o.LongName}, strings.Split(o.Sequence, ","), o.TagColumns)
	return name != "" && name != none && slices.ContainsFunc(labels, func(label string) bool {
		return strings.EqualFold(strings.TrimSpace(label), name)
	})
}

func (o reading) arrayOptions(budget frame.Budget, matlab bool) array.Options {
	return array.Options{
		Variable: o.Variable, Transpose: o.Transpose, Upright: o.Upright, Split: o.Split > 0, MATLAB: matlab, Budget: budget,
	}
}
