// Package cell reads numbers as people and programs write them.
package cell

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strconv"
)

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

var wholePowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

var signs = [2]float64{1, -1}

// Scan reads the plain number that starts at text[start], and returns it with
// the position after it: start itself, if there is none. It rounds as strconv
// does: a mantissa below 2⁵³ and a power of ten up to 10²² are both exact, so
// their product or quotient rounds once, and strconv takes all else.
func Scan(text []byte, start int, point byte) (x float64, end int) {
	if start >= len(text) {
		return 0, start
	}
	negative := 0
	if text[start] == '-' {
		negative = 1
	}
	i := start + negative
	first := i
	var mantissa uint64
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits, exponent := i-first, 0
	if i < len(text) && text[i] == point {
		i++
		first = i
		if i+8 <= len(text) {
			value, n := leadingDigits(binary.LittleEndian.Uint64(text[i:]))
			mantissa, i = mantissa*wholePowers[n]+value, i+n
		}
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		digits, exponent = digits+i-first, first-i
	}
	if digits == 0 {
		return 0, start
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		power, after := scanExponent(text, i)
		exponent, i = exponent+power, after
	}
	switch {
	case digits > 19 || mantissa >= 1<<53 || exponent < -22 || exponent > 22:
		number := text[start:i]
		if point != '.' {
			number = bytes.Replace(number, []byte{point}, []byte{'.'}, 1)
		}
		x, err := strconv.ParseFloat(string(number), 64)
		if err != nil {
			return 0, start
		}
		return x, i
	case exponent <= 0:
		return signs[negative] * float64(int64(mantissa)) / powersOfTen[-exponent], i
	}
	return signs[negative] * float64(int64(mantissa)) * powersOfTen[exponent], i
}

// leadingDigits returns the value and the count of the digits at the start of
// eight bytes, without a branch that the count would make unpredictable.
func leadingDigits(word uint64) (value uint64, n int) {
	word ^= 0x3030303030303030
	// A byte's top bit is now set by the sum if it is above 9.
	n = bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) / 8
	word <<= uint(64 - 8*n)
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff, n
}

// scanExponent reads what follows the e at text[start].
func scanExponent(text []byte, start int) (power, end int) {
	i, sign := start+1, 1
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		if text[i] == '-' {
			sign = -1
		}
		i++
	}
	first := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		power = min(power*10+int(text[i]-'0'), 1<<20)
	}
	if i == first {
		return 0, start
	}
	return sign * power, i
}
