package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/delimited"
)

// Table is the cells of a small text file, such as one of weights or events. Its
// rows are equally long, and there is at least one.
type Table [][]string

// ReadTable reads a Table. If a cell is one of the headings, its row is the header,
// and what stands above is dropped.
func ReadTable(path string, headings ...string) (Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := delimited.Strings(file)
	if err != nil || len(rows) == 0 {
		return nil, fmt.Errorf("%s: %w", path, cmp.Or(err, errors.New("the table is empty")))
	}
	rows = rows[max(slices.IndexFunc(rows, func(row []string) bool { return Table{row}.Column(headings...) >= 0 }), 0):]
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	for k, row := range rows {
		rows[k] = append(row, make([]string, width-len(row))...)
	}
	return rows, nil
}

// Column returns the position of the first column with one of the headings, which
// are in lower case, or -1.
func (t Table) Column(headings ...string) int {
	return slices.IndexFunc(t[0], func(name string) bool { return slices.Contains(headings, strings.ToLower(name)) })
}
