package table

import (
	"bufio"
	"io"
	"math"
	"strconv"
	"strings"
)

// Writer writes CSV one row at a time. Errors are reported by Flush.
type Writer struct {
	out    *bufio.Writer
	inside bool
}

// NewWriter returns a Writer that has written the header.
func NewWriter(w io.Writer, header ...string) *Writer {
	t := &Writer{out: bufio.NewWriterSize(w, 1<<16)}
	t.Text(header...).End()
	return t
}

const formulaStarts = "=+-@\t\r"

// Escape puts an apostrophe before text that a spreadsheet would run as a
// formula. A plain number is left alone.
func Escape(text string) string {
	bare := strings.TrimLeft(text, "'")
	if bare == "" || !strings.Contains(formulaStarts, bare[:1]) {
		return text
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) || isAmount(text) {
		return text
	}
	return "'" + text
}

// isAmount reports whether text is a sign and then digits with their marks, such as -$1,200 or +44 20, or a dash.
func isAmount(text string) bool {
	return (text[0] == '-' || text[0] == '+') && strings.Trim(text[1:], "0123456789.,% $€£") == ""
}

// Unescape undoes Escape, so that dcbn reads back the names that it wrote.
func Unescape(text string) string {
	if rest, ok := strings.CutPrefix(text, "'"); ok && Escape(rest) == text {
		return rest
	}
	return text
}

func (t *Writer) cell() []byte {
	b := t.out.AvailableBuffer()
	if t.inside {
		b = append(b, ',')
	}
	t.inside = true
	return b
}

// Text adds cells of text to the row.
func (t *Writer) Text(cells ...string) *Writer {
	for _, text := range cells {
		text = Escape(text)
		if strings.ContainsAny(text, ",;\"\t\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		_, _ = t.out.Write(append(t.cell(), text...))
	}
	return t
}

// Float adds numbers to the row, exactly. NaN is an empty cell.
func (t *Writer) Float(cells ...float64) *Writer {
	for _, x := range cells {
		_, _ = t.out.Write(appendFloat(t.cell(), x))
	}
	return t
}

func appendFloat(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return b
	case size >= 1e5 && size < 1e15:
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, x, 'g', -1, 64)
}

// Bool adds true or false to the row.
func (t *Writer) Bool(b bool) *Writer { return t.Text(strconv.FormatBool(b)) }

// Int adds a whole number to the row.
func (t *Writer) Int(n int) *Writer {
	_, _ = t.out.Write(strconv.AppendInt(t.cell(), int64(n), 10))
	return t
}

// End ends the row.
func (t *Writer) End() {
	_ = t.out.WriteByte('\n')
	t.inside = false
}

// Flush writes what is buffered, and returns the first error of any write.
func (t *Writer) Flush() error { return t.out.Flush() }

// WriteCSV writes the rows under a header, with every digit of each number.
func (s Stream) WriteCSV(w io.Writer) error {
	var out *Writer
	err := s(func(block *Table) error {
		if out == nil {
			out = NewWriter(w, block.Names()...)
		}
		for row := range block.Len() {
			for _, c := range block.columns {
				if c.given != nil {
					out.Text(c.given.Text[row])
					continue
				}
				switch values := c.values.(type) {
				case []float64:
					out.Float(values[row])
				case []int:
					out.Int(values[row])
				case []bool:
					out.Bool(values[row])
				case []string:
					out.Text(values[row])
				}
			}
			out.End()
		}
		_, err := out.out.Write(nil) // the first error of any write
		return err
	})
	if err != nil || out == nil {
		return err
	}
	return out.Flush()
}
