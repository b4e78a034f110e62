package table

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// mostShown is the number of rows that are laid out for the eye.
const mostShown = 2000

// Align lays out rows under a header. The columns for which left is true are
// text, and the others numbers. Control characters, which a terminal would obey,
// are replaced.
func Align(header []string, rows [][]string, left func(column int) bool) string {
	t := pretty.NewWriter()
	t.Style().Options = pretty.OptionsNoBordersAndSeparators
	t.Style().Box.PaddingLeft = ""
	t.Style().Box.PaddingRight = "  "
	t.Style().Format.Header = text.FormatDefault
	t.SuppressTrailingSpaces()
	var configs []pretty.ColumnConfig
	for j := range header {
		if !left(j) {
			configs = append(configs, pretty.ColumnConfig{Number: j + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	t.SetColumnConfigs(configs)
	t.AppendHeader(printable(header))
	for _, row := range rows {
		t.AppendRow(printable(row))
	}
	return t.Render()
}

func printable(cells []string) pretty.Row {
	row := make(pretty.Row, len(cells))
	for j, cell := range cells {
		row[j] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return unicode.ReplacementChar
			}
			return r
		}, cell)
	}
	return row
}

// readable writes a number with four significant digits, or more if it has more
// before the point, or if two decimals take more.
func readable(x float64) string {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return ""
	case size >= 1e12 || size > 0 && size < 1e-4:
		return strconv.FormatFloat(x, 'e', 2, 64)
	case x == math.Trunc(x) || size >= 1e5:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'f', max(2, 3-int(math.Floor(math.Log10(size)))), 64)
}

func (c Column) readable(row int) string {
	switch values := c.values.(type) {
	case []float64:
		return readable(values[row])
	case []int:
		return strconv.Itoa(values[row])
	case []bool:
		return strconv.FormatBool(values[row])
	}
	return c.values.([]string)[row]
}

// WriteText writes the first rows in aligned columns, with few digits. It leaves out a column that is empty.
func (s Stream) WriteText(w io.Writer) error {
	enough := errors.New("enough rows")
	var header []string
	var left []bool
	var rows [][]string
	err := s(func(block *Table) error {
		header = block.Names()
		for _, c := range block.columns[len(left):] {
			_, isText := c.values.([]string)
			left = append(left, isText)
		}
		for row := range block.Len() {
			if len(rows) == mostShown {
				return enough
			}
			cells := make([]string, len(header))
			for j, c := range block.columns {
				cells[j] = c.readable(row)
			}
			rows = append(rows, cells)
		}
		return nil
	})
	more := ""
	if errors.Is(err, enough) {
		more = fmt.Sprintf("These are the first %d rows. A file or a pipe gets them all.\n", mostShown)
	} else if err != nil {
		return err
	}
	for j := len(header) - 1; j > 0 && len(rows) > 0; j-- {
		if !slices.ContainsFunc(rows, func(cells []string) bool { return cells[j] != "" }) {
			header, left = slices.Delete(header, j, j+1), slices.Delete(left, j, j+1)
			for k := range rows {
				rows[k] = slices.Delete(rows[k], j, j+1)
			}
		}
	}
	_, err = fmt.Fprintf(w, "%s\n%s", Align(header, rows, func(j int) bool { return left[j] }), more)
	return err
}

// String returns the first rows in aligned columns, with few digits.
func (t *Table) String() string {
	var b strings.Builder
	_ = t.Stream().WriteText(&b) // a Builder cannot fail
	return strings.TrimSuffix(b.String(), "\n")
}
