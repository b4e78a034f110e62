package report

import (
	"bytes"
	"math"
	"strconv"
)

// numbers are written as JSON with null for what is not finite.
type numbers []float64

func (x numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, value := range x {
		if i > 0 {
			text = append(text, ',')
		}
		if math.IsNaN(value) || math.IsInf(value, 0) {
			text = append(text, "null"...)
		} else {
			text = strconv.AppendFloat(text, value, 'g', -1, 64)
		}
	}
	return append(text, ']'), nil
}

func mapNumbers(x []float64, convert func(float64) float64) numbers {
	out := make(numbers, len(x))
	for i, value := range x {
		out[i] = convert(value)
	}
	return out
}

// roundNumbers cuts the fractions in compact JSON to seven digits, which halves a page.
func roundNumbers(data []byte) []byte {
	const digits = 7
	out := make([]byte, 0, len(data))
	for len(data) > 0 {
		end := 1
		switch c := data[0]; {
		case c == '"':
			for ; data[end] != '"'; end++ {
				if data[end] == '\\' {
					end++
				}
			}
			end++
		case c >= '0' && c <= '9':
			end = bytes.IndexAny(data, ",]}")
			if point := bytes.IndexByte(data[:end], '.'); point > 0 && end > digits+1 {
				x, _ := strconv.ParseFloat(string(data[:end]), 64) // it is valid JSON
				out = strconv.AppendFloat(out, x, 'g', max(digits, point+2), 64)
				data = data[end:]
				continue
			}
		}
		out = append(out, data[:end]...)
		data = data[end:]
	}
	return out
}
