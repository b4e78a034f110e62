// Package workbook reads a sheet of an XLSX file. The sheet becomes text, so
// that titles, headers and notes are found as they are in a CSV file.
package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// Sheet is the cells of a sheet, separated by tabs, with a line for each row.
// Numbers are unrounded, and dates are in ISO 8601.
type Sheet struct {
	Name string
	Text []byte
	// Others names the visible sheets that were not read.
	Others []string
}

// Read returns the named sheet, or else the first visible one with cells, among which
// there must be numbers if numeric is set.
func Read(data []byte, name string, numeric bool, budget frame.Budget) (sheet Sheet, err error) {
	var book *excelize.File
	err = frame.Guard(func() (err error) {
		// Equal limits keep the library from writing temporary files.
		limits := excelize.Options{UnzipSizeLimit: int64(budget), UnzipXMLSizeLimit: int64(budget)}
		if book, err = excelize.OpenReader(bytes.NewReader(data), limits); err != nil {
			return err
		}
		return showKinds(book)
	})
	if err != nil {
		return sheet, frame.Unreadable(err)
	}
	defer book.Close()
	names := book.GetSheetList()
	if name != "" && !slices.Contains(names, name) {
		return sheet, fmt.Errorf("--sheet: there is no sheet named %q among %s", name, frame.List(names))
	}
	for _, candidate := range names {
		if visible, _ := book.GetSheetVisible(candidate); candidate != name && (name != "" || !visible) {
			continue
		}
		if sheet.Text != nil {
			sheet.Others = append(sheet.Others, candidate)
			continue
		}
		sheet.Name = candidate
		err := frame.Guard(func() (err error) {
			sheet.Text, err = render(book, candidate, numeric, budget)
			return err
		})
		if err != nil {
			return sheet, frame.Unreadable(err)
		}
	}
	if sheet.Text == nil {
		return sheet, errors.New("no rows of numbers were found; if the cells are formulas, open and save the workbook so " +
			"that it holds their values")
	}
	return sheet, nil
}

// rows returns up to most rows, as stored or as shown.
func rows(book *excelize.File, sheet string, raw bool, most int, budget frame.Budget) ([][]string, error) {
	iterator, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	var all [][]string
	width := 0
	for len(all) < most && iterator.Next() {
		row, err := iterator.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, err
		}
		all, width = append(all, row), max(width, len(row))
		// A cell of text takes as much as eight numbers.
		if len(row) > 0 && budget.Check(8*len(all), width) != nil {
			return nil, frame.ErrExpansion
		}
	}
	return all, iterator.Close()
}

// render returns nil for a sheet that is to be passed over.
func render(book *excelize.File, sheet string, numeric bool, budget frame.Budget) ([]byte, error) {
	const sampleRows = 200
	stored, err := rows(book, sheet, true, excelize.TotalRows, budget)
	if err != nil {
		return nil, err
	}
	shown, err := rows(book, sheet, false, sampleRows, budget)
	if err != nil {
		return nil, err
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	left := excelize.MaxColumns
	right := 0
	numbers := false
	for _, row := range stored {
		for j, text := range row {
			if text != "" {
				left = min(left, j)
				right = max(right, j+1)
				numbers = numbers || !numeric || cell.Parse([]byte(text)).Valid != 0
			}
		}
	}
	if !numbers {
		return nil, nil
	}
	writeTimes(stored, shown, properties.Date1904 != nil && *properties.Date1904)
	var text []byte
	for _, row := range stored {
		for j := left; j < right && len(row) > 0; j++ {
			if j > left {
				text = append(text, '\t')
			}
			if j < len(row) {
				text = append(text, quote(row[j])...)
			}
		}
		text = append(text, '\n')
	}
	return bytes.TrimRight(text, "\n"), nil
}

var escapes = strings.NewReplacer("\t", " ", "\r", " ", "\n", " ", `"`, `""`)

// quote writes a cell so that nothing in it can end its field or its line.
func quote(text string) string {
	if !strings.ContainsAny(text, "\t\r\n\"") {
		return text
	}
	return `"` + escapes.Replace(text) + `"`
}
