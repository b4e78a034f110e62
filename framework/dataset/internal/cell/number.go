package cell

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/width"
)

// Decimal is a set of decimal marks.
type Decimal uint8

// The decimal marks.
const (
	Point Decimal = 1 << iota
	Comma
	Either = Point | Comma
)

// Number is what a cell means under each decimal mark.
type Number struct {
	// Valid holds the marks under which the cell is a number.
	Valid        Decimal
	point, comma float64
}

// Ambiguous reports whether the value depends on the mark, as in 1,234.
func (n Number) Ambiguous() bool { return n.Valid == Either && n.point != n.comma }

// Value returns the number, if the allowed marks give it exactly one value.
func (n Number) Value(allowed Decimal) (float64, bool) {
	switch n.Valid & allowed {
	case Point:
		return n.point, true
	case Comma:
		return n.comma, true
	case Either:
		return n.point, !n.Ambiguous()
	}
	return 0, false
}

// Parse reads a whole cell. It takes thousands separators, a currency sign,
// the ways to write a minus, and a percent sign, which divides by 100.
func Parse(text []byte) Number {
	if x, end := Scan(text, 0, '.'); end == len(text) && end > 0 {
		switch at := bytes.IndexByte(text, '.'); {
		case at < 0:
			return Number{Either, x, x}
		case at != len(text)-4 || x > -1 && x < 1:
			return Number{Valid: Point, point: x}
		}
	}
	if len(text) > 64 || !bytes.ContainsAny(text, "0123456789０１２３４５６７８９") {
		return Number{}
	}
	sign, digits, suffix := undress(string(text))
	var n Number
	if x, ok := ungroup(sign, digits, suffix, '.'); ok {
		n.Valid, n.point = n.Valid|Point, x
	}
	if x, ok := ungroup(sign, digits, suffix, ','); ok {
		n.Valid, n.comma = n.Valid|Comma, x
	}
	return n
}

var typography = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// undress parts a number from the signs around it.
func undress(text string) (sign, digits, suffix string) {
	const currencies = " $€£¥₹"
	text = strings.Trim(typography.Replace(width.Narrow.String(text)), currencies)
	switch {
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		sign, text = "-", text[1:len(text)-1]
	case strings.HasPrefix(text, "-"):
		sign, text = "-", text[1:]
	case strings.HasSuffix(text, "-"):
		sign, text = "-", text[:len(text)-1]
	case strings.HasPrefix(text, "+"):
		text = text[1:]
	}
	if rest, percent := strings.CutSuffix(text, "%"); percent {
		text, suffix = rest, "e-2"
	}
	return sign, strings.Trim(text, currencies), suffix
}

// grouped matches thousands, and the lakhs and crores of India.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+|( \d{3})+|('\d{3})+|(,\d\d)+,\d{3})$`)
})

func ungroup(sign, digits, suffix string, point byte) (float64, bool) {
	whole, _, _ := strings.Cut(digits, string(point))
	if at := strings.IndexAny(whole, ",. '"); at >= 0 {
		if !grouped().MatchString(whole) {
			return 0, false
		}
		digits = strings.ReplaceAll(whole, whole[at:at+1], "") + digits[len(whole):]
	}
	text := []byte(sign + digits + suffix)
	x, end := Scan(text, 0, point)
	return x, end > 0 && end == len(text) && !strings.HasPrefix(digits, "-")
}
