package dataset

import (
	"math"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset/internal/clock"
	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/num"
)

// typeText turns the columns of text that hold only booleans or only durations into
// numbers, as a typed format gives them.
func (d *draft) typeText() {
	for _, c := range d.Columns {
		if c.Text == nil || d.o.isLabel(c.Name) {
			continue
		}
		if numbers := d.convert(c, boolean); numbers != nil {
			c.Numbers, c.Text = numbers, nil
			continue
		}
		elapsed := false
		numbers := d.convert(c, func(text string) (float64, bool) {
			s, ok := clock.Parse(text, clock.DayFirst)
			elapsed = elapsed || s.Elapsed
			return s.Wall / clock.Second, ok && !s.Dated
		})
		if numbers != nil && elapsed {
			c.Numbers, c.Text, c.Axis = numbers, nil, new(clock.Seconds)
		}
	}
}

// convert returns a column of text as numbers, or nil unless parse takes every cell that
// is not missing, and there is one.
func (d *draft) convert(c *frame.Column, parse func(string) (float64, bool)) []float64 {
	var numbers []float64
	for _, text := range c.Text {
		x, ok := parse(text)
		if !ok && !d.marks.Has([]byte(text)) {
			return nil
		}
		if !ok {
			x = math.NaN()
		}
		numbers = append(numbers, x)
	}
	if num.AllMissing(numbers) {
		return nil
	}
	return numbers
}

func boolean(text string) (float64, bool) {
	if strings.EqualFold(text, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(text, "false")
}
