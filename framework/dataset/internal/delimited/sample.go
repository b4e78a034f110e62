package delimited

import (
	"bytes"

	"github.com/dcbn/dcbn/framework/dataset/internal/cell"
	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// kind is what a cell or a column holds.
type kind uint8

const (
	missing kind = iota
	number
	date
	word
)

func classify(field []byte, marks cell.Marks) kind {
	switch {
	case len(field) == 0:
		return missing
	case cell.Parse(field).Valid != 0:
		return number
	case marks.Has(field):
		return missing
	case clock.Is(string(field)):
		return date
	}
	return word
}

// record is a line of the sample.
type record struct {
	line   []byte
	fields [][]byte
	kinds  []kind
	// values counts its numbers and dates.
	values int
}

// sample is the start of a text, cut at one separator.
type sample struct {
	separator byte
	records   []record
	// width is the number of fields on the lines that hold the most values,
	// and body lists those lines.
	width int
	body  []record
	// purity is the share of their cells that are not words, and coverage
	// their share of the lines that have values.
	purity, coverage float64
}

// firstLines returns the lines in about size bytes, but at least sampleLines.
func firstLines(text []byte, size int) [][]byte {
	var lines [][]byte
	for line := range bytes.Lines(text) {
		size -= max(len(line), 64)
		if size < 0 && len(lines) >= sampleLines {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

func newSample(lines [][]byte, separator byte, marks cell.Marks) *sample {
	s := &sample{separator: separator, records: make([]record, len(lines))}
	weights, candidates := map[int]int{}, 0
	for i, line := range lines {
		r := record{line: line, fields: split(make([][]byte, 0, s.width), line[:len(line)-1], separator, frame.MaxColumns)}
		r.kinds = make([]kind, len(r.fields))
		for j, field := range r.fields {
			r.kinds[j] = classify(field, marks)
			if (r.kinds[j] == number || r.kinds[j] == date) && !isComment(line) {
				r.values++
			}
		}
		s.records[i] = r
		weights[len(r.fields)] += r.values
		if weights[len(r.fields)] > weights[s.width] {
			s.width = len(r.fields)
		}
		candidates += min(r.values, 1)
	}
	words := 0
	for _, r := range s.records {
		if r.values > 0 && len(r.fields) == s.width {
			s.body = append(s.body, r)
			for _, k := range r.kinds {
				if k == word {
					words++
				}
			}
		}
	}
	if len(s.body) > 0 {
		s.purity = 1 - float64(words)/float64(len(s.body)*s.width)
		s.coverage = float64(len(s.body)) / float64(candidates)
	}
	return s
}

// chooseSample tries the separators, and returns nil if none gives any value.
// Tabs, semicolons and bars seldom occur by chance, so they win where they cut
// the lines evenly. Commas and spaces also occur in numbers and dates.
func chooseSample(lines [][]byte, o Options, marks cell.Marks) *sample {
	separators := []byte{'\t', ';', '|', ',', whole, spaces}
	if o.Separator != 0 {
		separators = []byte{o.Separator}
	}
	var best *sample
	bestScore := 0.0
	for _, separator := range separators {
		having, quotes := 0, false
		for _, line := range lines {
			if bytes.IndexByte(line, separator) >= 0 {
				having++
			}
			quotes = quotes || bytes.IndexByte(line, '"') >= 0
		}
		if o.Separator == 0 && (having == 0 || separator == ',' && o.Decimal == cell.Comma && !quotes) {
			continue
		}
		// Unless told, 1,5 is two numbers.
		if separator == whole && best != nil && best.separator == ',' && 2*len(best.body) >= len(lines)-1 {
			continue
		}
		s := newSample(lines, separator, marks)
		if s.width < 2 && separator != whole && o.Separator == 0 {
			continue
		}
		rare := separator != ',' && separator != spaces && separator != whole
		if len(s.body) > 0 && (rare && 2*having >= len(lines) || s.purity*s.coverage == 1 && 2*len(s.body) >= len(lines)) {
			return s
		}
		score := s.purity * float64(len(s.body))
		if separator == spaces {
			score /= 2 // prose and dates break into numbers at their spaces
		}
		if score > bestScore {
			best, bestScore = s, score
		}
	}
	return best
}

// columnKinds gives each column the kind of most of its cells. Numbers among
// one or two words are numbers with an unknown mark for missing.
func (s *sample) columnKinds() []kind {
	kinds := make([]kind, s.width)
	for j := range kinds {
		var counts [word + 1]int
		words := map[string]bool{}
		for _, r := range s.body {
			counts[r.kinds[j]]++
			if r.kinds[j] == word {
				words[string(r.fields[j])] = true
			}
		}
		switch {
		case counts[date] > 0 && counts[date] >= max(counts[number], counts[word]):
			kinds[j] = date
		case counts[number] >= counts[word] || counts[number] > 0 && len(words) <= 2:
			kinds[j] = number
		default:
			kinds[j] = word
		}
	}
	return kinds
}
