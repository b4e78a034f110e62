package dataset

import (
	"archive/zip"

	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/dcbn/dcbn/framework/dataset/internal/array"
	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/delimited"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/framework/dataset/internal/numpy"
	"github.com/dcbn/dcbn/framework/dataset/internal/workbook"
)

// usualSize returns the most that compressed measurements usually expand to. Past it, all of
// the data are measured before any more are kept, so that a bomb does not take the memory.
func usualSize(compressed int64) int64 { return 4<<20 + 20*compressed }

func (c content) gunzip(data []byte, o reading) (*frame.Frame, error) {
	source := bytes.NewReader(data)
	expanded, err := gzip.NewReader(source)
	if err != nil {
		return nil, c.fault(frame.Damaged(err))
	}
	return c.expand(&expansion{
		Reader:  expanded,
		unusual: func(read int64) bool { return read > usualSize(c.size-int64(source.Len())) },
		again:   func() (io.Reader, error) { return gzip.NewReader(bytes.NewReader(data)) },
	}, o)
}

// expand reads the one file that compressed content holds.
func (c content) expand(e *expansion, o reading) (*frame.Frame, error) {
	if c.packed > 0 {
		return nil, c.fault(errors.New("the file is compressed twice; unpack it once"))
	}
	e.budget = c.budget()
	return content{name: c.name, Reader: bufio.NewReaderSize(e, bufferBytes), packed: c.size}.decode(o)
}

// expansion reads expanded bytes. Once they are unusual, it measures them again from the start.
type expansion struct {
	io.Reader
	unusual func(read int64) bool
	again   func() (io.Reader, error)
	budget  frame.Budget
	read    int64
}

func (e *expansion) Read(p []byte) (int, error) {
	if e.again != nil && e.unusual(e.read) {
		all, err := e.again()
		if err == nil {
			_, err = io.Copy(meter{&e.budget}, all)
		}
		if err != nil {
			return 0, err
		}
		e.again = nil
	}
	n, err := e.Reader.Read(p)
	e.read += int64(n)
	return n, err
}

// meter spends a budget on bytes, or on the cells that they would make as text.
type meter struct{ *frame.Budget }

func (m meter) Write(p []byte) (int, error) {
	cells := 0
	for _, separator := range []byte(",;\t| \n\r") {
		cells += bytes.Count(p, []byte{separator})
	}
	return len(p), m.Spend(float64(max(len(p), 8*cells)))
}

// unzip reads what is a ZIP archive inside: XLSX, NPZ, or one other file.
func (c content) unzip(data []byte, o reading) (*frame.Frame, error) {
	archive, err := zip.NewReader(c.file, c.size)
	if err != nil {
		return nil, c.fault(frame.Damaged(err))
	}
	members := slices.DeleteFunc(archive.File, func(member *zip.File) bool {
		return member.FileInfo().IsDir() || strings.HasPrefix(member.Name, "__MACOSX/")
	})
	var names []string
	var size float64
	for _, member := range members {
		if member.Flags&1 != 0 || member.Method != zip.Store && member.Method != zip.Deflate {
			return nil, c.fault(errors.New("the archive is encrypted, or not compressed by Deflate; unpack it"))
		}
		names, size = append(names, member.Name), size+float64(member.UncompressedSize64)
	}
	budget := c.budget()
	switch {
	case slices.Contains(names, "xl/workbook.bin"):
		return nil, c.fault(notRead("a binary Excel workbook"))
	case slices.Contains(names, "mimetype") && slices.Contains(names, "content.xml"):
		return nil, c.fault(notRead("an OpenDocument file"))
	case slices.Contains(names, "[Content_Types].xml"):
		// XML takes several times its size to parse.
		if err := budget.Spend(8 * size); err != nil {
			return nil, c.fault(err)
		}
		if _, err := extract(members); err != nil {
			return nil, c.fault(err)
		}
		return c.readWorkbook(data, o)
	case !slices.ContainsFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".npy") }):
		f := &frame.Frame{File: c.name, Details: []string{"NPZ"}}
		if err := budget.Spend(size); err != nil {
			return nil, c.fault(err)
		}
		return f, c.fault(fillArrays(f, members, o.arrayOptions(c.budget(), false)))
	case len(members) == 1:
		open := func() (io.Reader, error) { return members[0].Open() }
		expanded, err := open()
		if err != nil {
			return nil, c.fault(frame.Damaged(err))
		}
		unusual := func(int64) bool { return size > float64(usualSize(c.size)) }
		return c.expand(&expansion{Reader: expanded, unusual: unusual, again: open}, o)
	}
	return nil, c.fault(fmt.Errorf("the archive holds %s; unpack it, or save the data as CSV or XLSX", frame.List(names)))
}

// extract expands the members, and so verifies their sizes and checksums.
func extract(members []*zip.File) ([][]byte, error) {
	contents := make([][]byte, len(members))
	for i, member := range members {
		r, err := member.Open()
		if err != nil {
			return nil, frame.Damaged(err)
		}
		c := content{Reader: bufio.NewReader(r), size: int64(member.UncompressedSize64)}
		if contents[i], err = c.all(); err != nil {
			return nil, err
		}
	}
	return contents, nil
}

func fillArrays(f *frame.Frame, members []*zip.File, o array.Options) error {
	contents, err := extract(members)
	if err != nil {
		return err
	}
	arrays := make([]array.Array, len(members))
	for i, member := range members {
		if arrays[i], err = numpy.Read(strings.TrimSuffix(member.Name, ".npy"), contents[i]); err != nil {
			return err
		}
	}
	return array.Fill(f, arrays, o)
}

func (c content) readWorkbook(data []byte, o reading) (*frame.Frame, error) {
	sheet, err := workbook.Read(data, o.Sheet, !o.verbatim, c.budget())
	if err != nil {
		return nil, c.fault(err)
	}
	options := o.textOptions(int64(len(sheet.Text)))
	options.Separator = '\t'
	options.Decimal = cmp.Or(options.Decimal, cell.Point)
	f, err := delimited.Read(c.name, bytes.NewReader(sheet.Text), options)
	if err != nil {
		return nil, err
	}
	f.Details[0] = fmt.Sprintf("XLSX, sheet %q", sheet.Name)
	if sheet.Others != nil {
		f.Notef("only the sheet %q was read, and not %s; choose one with --sheet", sheet.Name, frame.List(sheet.Others))
	}
	return f, nil
}
