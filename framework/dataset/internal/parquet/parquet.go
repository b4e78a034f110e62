// Package parquet reads the flat columns of a Parquet file, with the types that its
// Arrow and pandas metadata give them.
package parquet

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/parallel"
)

// Options say how to read a file.
type Options struct {
	Budget frame.Budget
	// IsLabel tells the columns whose integers are names, and must keep all their digits.
	IsLabel func(name string) bool
	// Given keeps each value as it is stored too.
	Given bool
}

// Fill puts the columns into f.
func Fill(f *frame.Frame, data io.ReaderAt, size int64, o Options) error {
	// The library allocates by the footer's length.
	var tail [8]byte
	if _, err := data.ReadAt(tail[:], size-8); err != nil || string(tail[4:]) != "PAR1" ||
		int64(binary.LittleEndian.Uint32(tail[:])) > size {
		return frame.Damaged(errors.New("the footer is absent"))
	}
	var file *parquet.File
	var hints map[string]hint
	err := frame.Guard(func() (err error) {
		if file, err = open(data, size, o.Budget); err == nil {
			hints, err = readHints(file)
		}
		return err
	})
	if err != nil {
		return frame.Unreadable(err)
	}
	f.Rows = int(file.NumRows())
	sources := file.Root().Columns()
	if err := o.Budget.Check(f.Rows, len(sources)); err != nil {
		return err
	}
	fields := make([]*frame.Column, len(sources))
	err = parallel.For(len(sources), func(j int) error {
		err := frame.Guard(func() (err error) {
			fields[j], err = readField(sources[j], f.Rows, hints[sources[j].Name()], o)
			return err
		})
		if err != nil {
			return frame.Unreadable(fmt.Errorf("column %q: %w", sources[j].Name(), err))
		}
		return nil
	})
	if err != nil {
		return err
	}
	var nested []string
	for j, c := range fields {
		if isFlat(sources[j]) {
			f.Columns = append(f.Columns, c)
		} else {
			nested = append(nested, c.Name)
		}
	}
	if nested != nil {
		f.Notef("the nested columns %s were left out; save their fields as columns to use them", frame.List(nested))
	}
	if c := rangeIndex(file, f.Rows); c != nil {
		f.Columns = append(f.Columns, c)
	}
	f.Fields, f.Metadata = fields, map[string]string{}
	for _, pair := range file.Metadata().KeyValueMetadata {
		f.Metadata[pair.Key] = pair.Value
	}
	return nil
}

func isFlat(c *parquet.Column) bool { return c.Leaf() && !c.Repeated() }

// readField returns a column, which has only its name and its Given if it is nested.
func readField(source *parquet.Column, rows int, h hint, o Options) (c *frame.Column, err error) {
	c = &frame.Column{
		Name: frame.CleanName(cmp.Or(h.name, source.Name())), Index: h.index,
		RowNames: strings.HasPrefix(source.Name(), "__index_level_"),
	}
	if isFlat(source) {
		err = readColumn(c, source, rows, h, o.IsLabel(c.Name))
	}
	if err == nil && o.Given {
		c.Given, err = readGiven(source, c, rows, h)
	}
	return c, err
}

// open first checks the lengths by which the library allocates.
func open(data io.ReaderAt, size int64, budget frame.Budget) (*parquet.File, error) {
	file, err := parquet.OpenFile(data, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	if file.NumRows() < 0 {
		return nil, errors.New("the number of rows is negative")
	}
	for _, group := range file.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			start := cmp.Or(chunk.MetaData.DictionaryPageOffset, chunk.MetaData.DataPageOffset)
			pages := io.NewSectionReader(data, start, min(chunk.MetaData.TotalCompressedSize, size-start))
			if err := checkPages(pages, &budget); err != nil {
				return nil, err
			}
		}
	}
	return file, nil
}

func checkPages(pages *io.SectionReader, budget *frame.Budget) error {
	buffer := bufio.NewReaderSize(pages, 256)
	for at := int64(0); at < pages.Size(); {
		var page format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffer)).Decode(&page); err != nil {
			return err
		}
		at, _ = pages.Seek(int64(page.CompressedPageSize)-int64(buffer.Buffered()), io.SeekCurrent)
		if page.CompressedPageSize < 0 || at > pages.Size() {
			return errors.New("a page is larger than the file allows")
		}
		buffer.Reset(pages)
		values := max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues,
			page.DictionaryPageHeader.V.NumValues)
		if err := budget.Spend(max(0, float64(page.UncompressedPageSize), 4*float64(values))); err != nil {
			return err
		}
	}
	return nil
}

// readCells reads a column page by page. If it is given, plain returns the values of a page
// that need no converting.
func readCells[T any](source *parquet.Column, rows int, null T, convert func(parquet.Value) T,
	plain func(parquet.Page) []T,
) ([]T, error) {
	cells, buffer := make([]T, 0, rows), make([]parquet.Value, 256)
	pages := source.Pages()
	defer pages.Close()
	var dictionary parquet.Dictionary
	var entries, picked []T
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) && len(cells) == rows {
			return cells, nil
		}
		if err != nil {
			return nil, err
		}
		if int(page.NumValues()) > rows-len(cells) {
			return nil, errors.New("its length is not the table's")
		}
		switch data := page.Data(); {
		case page.Dictionary() != nil:
			if page.Dictionary() != dictionary {
				dictionary = page.Dictionary()
				entries, err = appendValues(entries[:0], dictionary.Page(), buffer, null, convert)
			}
			picked = picked[:0]
			for _, k := range data.Int32() {
				picked = append(picked, entries[k])
			}
			cells = appendPresent(cells, page, picked, null)
		case plain != nil:
			cells = appendPresent(cells, page, plain(page), null)
		default:
			cells, err = appendValues(cells, page, buffer, null, convert)
		}
		parquet.Release(page)
		if err != nil {
			return nil, err
		}
	}
}

// appendValues is the plain way to read a page.
func appendValues[T any](cells []T, page parquet.Page, buffer []parquet.Value, null T, convert func(parquet.Value) T,
) ([]T, error) {
	for reader, left := page.Values(), int(page.NumValues()); left > 0; {
		n, err := reader.ReadValues(buffer[:min(left, len(buffer))])
		if n == 0 {
			return nil, cmp.Or(err, io.ErrNoProgress)
		}
		for _, v := range buffer[:n] {
			if v.IsNull() {
				cells = append(cells, null)
			} else {
				cells = append(cells, convert(v))
			}
		}
		left -= n
	}
	return cells, nil
}

// appendPresent appends the values of a page that are present, with nulls among them.
func appendPresent[T any](cells []T, page parquet.Page, present []T, null T) []T {
	if page.NumNulls() == 0 {
		return append(cells, present[:page.NumValues()]...)
	}
	for _, level := range page.DefinitionLevels() {
		if level == 0 {
			cells = append(cells, null)
		} else {
			cells, present = append(cells, present[0]), present[1:]
		}
	}
	return cells
}
