// Package workbook reads a sheet of an XLSX file. The sheet becomes text, so
// that titles, headers and notes are found as they are in a CSV file.
package workbook

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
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

// Read returns the named sheet, or else the first visible one with numbers.
func Read(data []byte, name string) (sheet Sheet, err error) {
	limit := frame.MaxExpanded(int64(len(data)))
	var book *excelize.File
	err = frame.Guard(func() (err error) {
		// Equal limits keep the library from writing temporary files.
		book, err = excelize.OpenReader(bytes.NewReader(data),
			excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
		return err
	})
	if err != nil {
		return sheet, frame.Damaged(err)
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
		if sheet.Text == nil {
			if err := frame.Guard(func() (err error) {
				sheet.Text, err = render(book, candidate, limit)
				return err
			}); err != nil {
				return sheet, frame.Damaged(err)
			}
			if sheet.Text != nil {
				sheet.Name = candidate
			}
		} else {
			sheet.Others = append(sheet.Others, candidate)
		}
	}
	if sheet.Text == nil {
		return sheet, errors.New("no rows of numbers were found; if the cells are formulas, open and save the workbook so " +
			"that it holds their values")
	}
	return sheet, nil
}

// rows returns up to most rows, as stored or as shown.
func rows(book *excelize.File, sheet string, raw bool, most int, limit int64) ([][]string, error) {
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
		const bytesPerCell = 16
		all, width = append(all, row), max(width, len(row))
		if len(row) > 0 && int64(len(all))*int64(width)*bytesPerCell > limit {
			return nil, frame.ErrExpansion
		}
	}
	return all, iterator.Close()
}

// render returns nil for a sheet without numbers.
func render(book *excelize.File, sheet string, limit int64) ([]byte, error) {
	const sampleRows = 200
	stored, err := rows(book, sheet, true, excelize.TotalRows, limit)
	if err != nil {
		return nil, err
	}
	shown, err := rows(book, sheet, false, sampleRows, limit)
	if err != nil {
		return nil, err
	}
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	writeDates(stored, shown, properties.Date1904 != nil && *properties.Date1904)

	left := excelize.MaxColumns
	right := 0
	numbers := false
	for _, row := range stored {
		for j, text := range row {
			if text != "" {
				left = min(left, j)
				right = max(right, j+1)
				numbers = numbers || cell.Parse([]byte(text)).Valid != 0
			}
		}
	}
	if !numbers {
		return nil, nil
	}
	var text []byte
	for _, row := range stored {
		for j := left; j < right && len(row) > 0; j++ {
			if j > left {
				text = append(text, '\t')
			}
			if j < len(row) {
				text = append(text, oneLine.Replace(row[j])...)
			}
		}
		text = append(text, '\n')
	}
	return bytes.TrimRight(text, "\n"), nil
}

var oneLine = strings.NewReplacer("\t", " ", "\r", " ", "\n", " ")

// writeDates turns counts of days into dates, in each column from the first
// cell that is shown as a date or a time.
func writeDates(stored, shown [][]string, from1904 bool) {
	const daysTo1904 = 1462
	dated := map[int]bool{}
	for i, row := range stored {
		for j, text := range row {
			sampled := i < len(shown) && j < len(shown[i])
			if !sampled && !dated[j] {
				continue
			}
			days, err := strconv.ParseFloat(text, 64)
			if err != nil {
				continue
			}
			if sampled {
				dated[j] = dated[j] || cell.Parse([]byte(shown[i][j])).Valid == 0 &&
					(clock.Is(shown[i][j]) || strings.Contains(shown[i][j], ":"))
			}
			switch {
			case !dated[j] || !(days >= 0 && days < 3e6):
			case days < 1:
				row[j] = clock.ToTime(clock.FromSerial(days)).Format("15:04:05.999")
			default:
				if from1904 {
					days += daysTo1904
				}
				row[j] = strings.TrimSuffix(clock.ToTime(clock.FromSerial(days)).Format(time.DateTime+".999"), " 00:00:00")
			}
		}
	}
}
