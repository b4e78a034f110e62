package delimited

import (
	"bytes"
	"math"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// column is where the cells of one field go: a slot for each line.
type column struct {
	numbers []float64
	text    []string
	given   []string
	kind    kind
	decimal cell.Decimal
	// point is the decimal mark of the fast path.
	point byte
	// isValue says that text is data here, and no note.
	isValue bool
}

// badCell is text in a column of numbers.
type badCell struct {
	slot int
	text string
}

// piece is a run of lines that one goroutine parses into its own slots.
type piece struct {
	text []byte
	slot int

	// skipped lists the slots of blank lines and comments.
	skipped []int
	// bad holds the first bad cell of each column that has one.
	bad map[int]badCell
	// A line that is no row stops the work, with text and slot left at it.
	stopped bool
	fields  [][]byte
}

// rowParser turns lines into cells.
type rowParser struct {
	separator byte
	columns   []column
	// required is the number of fields that a row must have.
	required int
	marks    cell.Marks
	// keepsGiven says that each cell's spelling is kept too.
	keepsGiven bool
}

func (p *rowParser) parse(w *piece) {
	for ; len(w.text) > 0; w.slot++ {
		n := p.plainRow(w.text, w.slot)
		if n == 0 {
			n = bytes.IndexByte(w.text, '\n') + 1
			w.stopped = !p.anyRow(w, w.text[:n-1])
			if w.stopped {
				return
			}
		}
		if p.keepsGiven {
			p.keepGiven(w.text[:n-1], w.slot)
		}
		w.text = w.text[n:]
	}
}

// plainRow is the fast path, for a line of plain numbers, empty cells and
// unquoted text. It returns the line's length, or 0 to leave it to anyRow.
func (p *rowParser) plainRow(text []byte, slot int) int {
	at := 0
	numbers := false
	separator := p.separator
	if text[0] == '#' {
		return 0
	}
	for j := range p.columns {
		c := &p.columns[j]
		if j > 0 {
			if text[at] != separator {
				return 0
			}
			at++
		}
		for text[at] == ' ' {
			at++
		}
		start := at
		if c.kind == number {
			var x float64
			if x, at = cell.Scan(text, at, c.point); at > start {
				numbers = true
			} else if x = math.NaN(); separator == spaces {
				return 0
			}
			c.numbers[slot] = x
			continue
		}
		for text[at] != separator && text[at] != '\n' {
			at++
		}
		field := bytes.TrimSpace(text[start:at])
		if len(field) == 0 || field[0] == '"' || separator == spaces && bytes.IndexByte(field, '\t') >= 0 {
			return 0
		}
		c.text[slot] = string(field)
	}
	for text[at] == '\r' || text[at] == ' ' {
		at++
	}
	if text[at] != '\n' || !numbers {
		return 0
	}
	return at + 1
}

// anyRow parses any line, and reports whether the table goes on.
func (p *rowParser) anyRow(w *piece, line []byte) bool {
	// In a single column, a blank line is how a missing cell is written.
	if isBlank(line) && len(p.columns) > 1 {
		w.skipped = append(w.skipped, w.slot)
		return true
	}
	w.fields = split(w.fields[:0], line, p.separator, frame.MaxColumns)
	fits := p.fits(w.fields)
	if isComment(line) && (!fits || p.columns[0].kind != word || !p.hasValue(w.fields)) {
		w.skipped = append(w.skipped, w.slot)
		return true
	}
	if !fits && filled(w.fields) > 0 {
		return false
	}
	var bad []int
	numbers, strange := false, false
	for j := range p.columns {
		c := &p.columns[j]
		var field []byte
		if j < len(w.fields) {
			field = w.fields[j]
		}
		if c.kind != number {
			c.text[w.slot] = string(field)
			strange = strange || c.kind == date && len(field) > 0
			continue
		}
		x, ok := c.parse(field)
		numbers = numbers || ok
		if !ok {
			x = math.NaN()
			if len(field) > 0 && !p.marks.Has(field) {
				bad = append(bad, j)
			}
		}
		c.numbers[w.slot] = x
	}
	if !numbers && (strange || len(bad) > 0) && !p.hasValue(w.fields) {
		return false
	}
	for _, j := range bad {
		if w.bad == nil {
			w.bad = map[int]badCell{}
		}
		if _, seen := w.bad[j]; !seen {
			w.bad[j] = badCell{w.slot, string(w.fields[j])}
		}
	}
	return true
}

func (c *column) parse(field []byte) (float64, bool) {
	point := c.point
	if c.decimal == cell.Comma {
		point = ','
	}
	if x, end := cell.Scan(field, 0, point); end == len(field) {
		return x, end > 0
	}
	return cell.Parse(field).Value(c.decimal)
}

func (p *rowParser) fits(fields [][]byte) bool {
	return len(fields) >= p.required && filled(fields) <= len(p.columns)
}

func (p *rowParser) hasValue(fields [][]byte) bool {
	for _, field := range fields {
		if k := classify(field, p.marks); k == number || k == date {
			return true
		}
	}
	return false
}
