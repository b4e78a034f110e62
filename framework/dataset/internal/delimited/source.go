package delimited

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// maxQuoted is the length after which an open quote is taken for a character.
const maxQuoted = 64 << 10

var newline = []byte{'\n'}

// source cuts a stream into blocks of whole lines. Each line ends in \n and is
// one record: a line break inside quotes becomes a space.
type source struct {
	r    io.Reader
	rest []byte
	done bool
	// records counts the lines handed out, and joins lists the record of each
	// line break that was removed.
	records int
	joins   []int
	// marksBreaks puts those of breakMarks in place of the space.
	marksBreaks bool
}

func newSource(r io.Reader) *source {
	return &source{r: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}
}

// line returns the number in the file of a record.
func (s *source) line(record int) int {
	joined, _ := slices.BinarySearch(s.joins, record)
	return record + joined + 1
}

// next appends about size bytes of lines to block: none, at the end.
func (s *source) next(block []byte, size int) ([]byte, error) {
	if s.done {
		return block, nil
	}
	start := len(block)
	block = append(slices.Grow(block, len(s.rest)+size+1), s.rest...)
	for {
		for end := len(block) + size; len(block) < end && !s.done; {
			n, err := s.r.Read(block[len(block):end])
			block = block[:len(block)+n]
			s.done = errors.Is(err, io.EOF)
			if err != nil && !s.done {
				return nil, frame.Damaged(err)
			}
		}
		if s.done && len(block) > start && block[len(block)-1] != '\n' {
			block = append(block, '\n')
		}
		text := block[start:]
		convertLoneReturns(text)
		end := bytes.LastIndexByte(text[:s.joinQuoted(text)], '\n') + 1
		if end > 0 || s.done {
			s.rest = append(s.rest[:0], text[end:]...)
			s.records += bytes.Count(text[:end], newline)
			return block[:start+end], nil
		}
		if len(text) >= frame.MaxLine {
			return nil, frame.Limit(fmt.Sprintf("%d MB in a line, at line %d; save them as a table with a line for each step",
				frame.MaxLine>>20, s.line(s.records)))
		}
		size = min(max(size, len(text)), frame.MaxLine-len(text))
		block = slices.Grow(block, size+1)
	}
}

// convertLoneReturns turns the line ends of old Macs into \n. It leaves \r\n,
// and the \r\r\n that comes of translating it twice.
func convertLoneReturns(text []byte) {
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 || at+1 == len(text) {
			return
		}
		if after := text[at+1:]; after[0] != '\n' && string(after[:min(2, len(after))]) != "\r\n"[:min(2, len(after))] {
			text[at] = '\n'
		}
		text = text[at+1:]
	}
}

// joinQuoted removes the line breaks inside quotes. It returns the length of
// the text that no open quote leaves in doubt.
func (s *source) joinQuoted(text []byte) int {
	record, counted := s.records, 0
	for at := 0; ; {
		offset := bytes.IndexByte(text[at:], '"')
		if offset < 0 {
			return len(text)
		}
		open := at + offset
		at = open + 1
		if before := bytes.TrimRight(text[:open], " "); len(before) > 0 && !endsField(before[len(before)-1]) {
			continue
		}
		length := closingQuote(text[at:min(len(text), at+maxQuoted)])
		if !s.done && (length < 0 && len(text) < at+maxQuoted || at+length+1 == len(text)) {
			return open
		}
		if length < 0 || text[at+length+1] != ' ' && !endsField(text[at+length+1]) {
			continue
		}
		for i := at; i < at+length; i++ {
			if text[i] == '\n' {
				record = record + bytes.Count(text[counted:i], newline)
				counted = i
				s.joins = append(s.joins, record)
			}
			if mark := strings.IndexByte("\n\r", text[i]); mark >= 0 && s.marksBreaks {
				text[i] = breakMarks[mark]
			} else if mark >= 0 {
				text[i] = ' '
			}
		}
		at += length + 1
	}
}

func endsField(b byte) bool {
	return b == ',' || b == ';' || b == '\t' || b == '|' || b == '\n' || b == '\r'
}

// all returns the remaining lines.
func (s *source) all() (text []byte, err error) {
	for !s.done && err == nil {
		text, err = s.next(text, max(pieceBytes, len(text)))
	}
	return text, err
}
