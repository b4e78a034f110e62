package delimited

import (
	"bytes"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
)

// decimals finds each column's decimal mark: from its own cells, or else from
// the other columns if they agree. Where nothing decides, a cell such as 1,234
// is refused when it is met.
func (s *sample) decimals(given cell.Decimal) []cell.Decimal {
	marks := make([]cell.Decimal, s.width)
	var shown cell.Decimal
	for j := range marks {
		marks[j] = given
		if given != 0 {
			continue
		}
		var votes [cell.Either + 1]int
		for _, r := range s.body {
			if r.kinds[j] == number {
				votes[cell.Parse(r.fields[j]).Valid]++
			}
		}
		if votes[cell.Comma] > votes[cell.Point] {
			marks[j] = cell.Comma
		} else if votes[cell.Point] > 0 {
			marks[j] = cell.Point
		}
		shown |= marks[j]
	}
	for j := range marks {
		switch {
		case marks[j] != 0:
		case shown == cell.Comma && s.mayGroup(j, ','):
			marks[j] = cell.Either
		case shown == cell.Comma:
			marks[j] = shown
		case s.mayGroup(j, '.') && (shown != cell.Point && s.separator != ',' || s.separator == ';'):
			marks[j] = cell.Either
		case shown == cell.Point || s.separator == ',' || s.separator != ';' && s.anyCell(j, hasPoint):
			marks[j] = cell.Point
		default:
			marks[j] = cell.Either
		}
	}
	return marks
}

func hasPoint(field []byte) bool { return bytes.IndexByte(field, '.') >= 0 }

// mayGroup reports whether a column mixes cells like 1.234 and 987, so that the
// mark may part thousands.
func (s *sample) mayGroup(j int, mark byte) bool {
	marked := func(field []byte) bool { return bytes.IndexByte(field, mark) >= 0 }
	return s.anyCell(j, marked) && s.anyCell(j, func(field []byte) bool {
		return !marked(field) && len(bytes.TrimPrefix(field, []byte("-"))) == 3
	})
}

func (s *sample) anyCell(j int, test func([]byte) bool) bool {
	for _, r := range s.body {
		if r.kinds[j] == number && test(r.fields[j]) {
			return true
		}
	}
	return false
}
