package array

import (
	"bytes"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
)

// column reads the elements of data that lie stride bytes apart, from an offset on.
func (t Type) column(name string, data []byte, offset, stride int) *frame.Column {
	c := &frame.Column{Name: name}
	if t.Kind == 'S' || t.Kind == 'U' {
		c.Text = t.Texts(data, offset, stride)
		return c
	}
	var read func(int64) float64
	if !t.Numeric() {
		read, c.Axis, _ = t.ticks()
	}
	for element := range slices.Chunk(data, stride) {
		x := math.NaN()
		if read == nil {
			x = t.At(element[offset:], 0)
		} else if ticks := int64(t.Order.Uint64(element[offset:])); ticks != math.MinInt64 { // not NaT
			x = read(ticks)
		}
		c.Numbers = append(c.Numbers, x)
	}
	return c
}

// ticks returns the way to read dates or durations, and their axis.
func (t Type) ticks() (read func(int64) float64, axis *clock.Axis, known bool) {
	if t.Kind == 'm' {
		read, known = clock.SecondsFromTicks(t.Unit)
		return read, new(clock.Seconds), known
	}
	read, known = clock.FromTicks(t.Unit)
	return read, new(clock.Dates), known && unicode.IsLetter(rune(t.Unit[0]))
}

// Texts reads strings of bytes or of UTF-32 that zeros pad, placed as for column.
func (t Type) Texts(data []byte, offset, stride int) (all []string) {
	for element := range slices.Chunk(data, stride) {
		text := element[offset:][:t.Size]
		if t.Kind == 'U' {
			text = nil
			for character := range slices.Chunk(element[offset:][:t.Size], 4) {
				text = utf8.AppendRune(text, rune(t.Order.Uint32(character)))
			}
		}
		all = append(all, string(bytes.TrimRight(text, "\x00")))
	}
	return all
}

// fillRecords makes a column of each field.
func (a *Array) fillRecords(f *frame.Frame) {
	f.Rows = len(a.Data) / a.Type.Size
	for _, field := range a.Fields {
		f.Columns = append(f.Columns, field.Type.column(frame.CleanName(field.Name), a.Data, field.Offset, a.Type.Size))
	}
}

// times returns the array as a column of times, or nil unless it is named or typed as one.
func (a *Array) times() *frame.Column {
	if !a.isTime() || a.Unreadable != "" || a.Fields != nil {
		return nil
	}
	c := &frame.Column{Name: "time", Text: a.Strings}
	for _, part := range append(slices.Clone(a.Trials), *a) {
		if part.Data != nil {
			values := part.Type.column(c.Name, part.Data, 0, part.Type.Size)
			c.Numbers, c.Axis = append(c.Numbers, values.Numbers...), values.Axis
		}
	}
	return c
}

func (a *Array) isTime() bool {
	return slices.Contains(timeNames, field(a.Name)) || a.Type.Kind == 'M'
}

// addTime puts a column of times before the others, if it fits the rows or each sequence,
// and rises.
func addTime(f *frame.Frame, c *frame.Column, matlab bool) {
	if len(c.Numbers)*len(f.Starts) == f.Rows {
		c.Numbers = slices.Repeat(c.Numbers, len(f.Starts))
	}
	if len(c.Numbers)+len(c.Text) != f.Rows || f.Rows < 2 || c.Text != nil && !clock.Is(c.Text[0]) {
		return
	}
	for row := 1; row < len(c.Numbers); row++ {
		if _, first := slices.BinarySearch(f.Starts, row); !first && !(c.Numbers[row] > c.Numbers[row-1]) {
			return
		}
	}
	f.Columns = slices.Insert(f.Columns, 0, c)
	if c.Axis != nil || c.Text != nil {
		return
	}
	// Plain numbers are seconds unless they are whole, MATLAB's days, or the rate says otherwise.
	const daysToSerial = 693960
	first, step := c.Numbers[0], c.Numbers[1]-c.Numbers[0]
	switch {
	case matlab && first > 690_000 && first < 770_000:
		c.Axis = new(clock.Dates)
		for row, days := range c.Numbers {
			c.Numbers[row] = clock.FromSerial(days - daysToSerial)
		}
	case math.Abs(step*f.Rate-1e3) < 10:
		c.Name = "time (ms)"
	case math.Abs(step*f.Rate-1) < 0.01 || f.Rate == 0 && step != math.Trunc(step) && (first < 1500 || first > 2200):
		c.Name = "time (s)"
	}
}
