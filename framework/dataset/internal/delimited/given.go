package delimited

import (
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/table"
)

// breakMarks stand for \n and \r inside quotes. They are white space too, but end no line.
const breakMarks = "\v\f"

var (
	restoreBreaks = strings.NewReplacer(breakMarks[:1], "\n", breakMarks[1:], "\r")
	toPoint       = strings.NewReplacer(".", "", ",", ".")
)

func (p *rowParser) keepGiven(line []byte, slot int) {
	for j := range p.columns {
		var field []byte
		field, line = cutGiven(line, p.separator)
		p.columns[j].given[slot] = string(field)
	}
}

// give hands the spellings to the frame. Decimal commas become points, since the file that is written has those.
func (b *body) give(f *frame.Frame) {
	for j, c := range b.columns {
		g := &table.Given{Text: compact(c.given[:b.slots], b.skipped)[:f.Rows]}
		if f.Columns[j].Bad == nil {
			g.Numbers = f.Columns[j].Numbers
		}
		for row, text := range g.Text {
			if g.Numbers != nil && c.decimal != cell.Point && !f.Columns[j].Empty(row) {
				if _, ok := cell.Parse([]byte(text)).Value(c.decimal & cell.Comma); ok {
					text = toPoint.Replace(text)
				}
			}
			g.Text[row] = table.Unescape(restoreBreaks.Replace(frame.Decode(text)))
		}
		f.Columns[j].Given = g
	}
}
