// Command gen writes the AVX2 kernels of package fastmath. They do the
// operations of its scalar functions in the same order.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const tableBits, tableSize, shift = 7, 1 << 7, 52 - 7

func main() {
	ConstraintExpr("!purego")
	kernel("exp", -700, 700, func(x, table Op) Op {
		t, r := split(x, table)
		return add(t, mul(t, smallExpm1(r)))
	})
	kernel("expm1", -700, 700, func(x, table Op) Op {
		t, r := split(x, table)
		return add(sub(t, number(1)), mul(t, smallExpm1(r)))
	})
	kernel("log", 1e-305, 1e305, func(x, table Op) Op {
		c, logC := anchor(x, table)
		return add(logC, smallLog1p(div(sub(x, c), c)))
	})
	kernel("log1p", -1, 1e305, func(x, table Op) Op {
		u := add(x, number(1))
		c, logC := anchor(u, table)
		return add(logC, smallLog1p(div(add(sub(u, c), sub(x, sub(u, number(1)))), c)))
	})
	Generate()
}

// kernel writes a loop that applies f to four values at a time, and stops at a
// group with one that is not strictly between low and high.
func kernel(name string, low, high float64, f func(x, table Op) Op) {
	TEXT(name+"AVX2", NOSPLIT, "func(x []float64, table *[128]float64) int")
	Pragma("noescape")
	base := Load(Param("x").Base(), GP64())
	last := Load(Param("x").Len(), GP64())
	table := Load(Param("table"), GP64())
	i, mask := GP64(), GP32()
	XORQ(i, i)
	SUBQ(U8(4), last)
	Label("loop")
	CMPQ(i, last)
	JG(LabelRef("done"))
	at := Mem{Base: base, Index: i, Scale: 8}
	x := load(at)
	above := YMM()
	below := YMM()
	VCMPPD(U8(0x1e), number(low), x, above)
	VCMPPD(U8(0x11), number(high), x, below)
	VMOVMSKPD(apply(VPAND, above, below), mask)
	CMPL(mask, U8(15))
	JNE(LabelRef("done"))
	VMOVUPD(f(x, table), at)
	ADDQ(U8(4), i)
	JMP(LabelRef("loop"))
	Label("done")
	VZEROUPPER()
	Store(i, ReturnIndex(0))
	RET()
}

func split(x, table Op) (t, r Op) {
	const round, high = 3 << 51, 0x1.62e42fp-1
	n := add(mul(x, number(tableSize/math.Ln2)), number(round))
	k := sub(n, number(round))
	t = apply(fixed(VPADDQ), lookUp(table, n), left(right(n, tableBits), 52))
	return t, sub(sub(x, mul(k, number(high/tableSize))), mul(k, number((math.Ln2-high)/tableSize)))
}

func smallExpm1(r Op) Op {
	square := mul(r, r)
	return add(r, mul(square, add(line(r, 1.0/6, 0.5), mul(square, line(r, 1.0/120, 1.0/24)))))
}

func anchor(x, table Op) (c, logC Op) {
	n := right(apply(fixed(VPADDQ), x, bits(1<<(shift-1))), shift)
	// An integer in the fraction of 2⁵² is that much more than 2⁵².
	exponent := sub(apply(fixed(VPADDQ), right(n, tableBits), number(1<<52)), number(1<<52+1023))
	return left(n, shift), add(mul(exponent, number(math.Ln2)), lookUp(table, n))
}

func smallLog1p(r Op) Op {
	square := mul(r, r)
	return add(r,
		mul(square, add(line(r, 1.0/3, -0.5), mul(square, sub(line(r, 0.2, -0.25), mul(square, number(1.0/6)))))))
}

func lookUp(table, n Op) Op {
	index := apply(VPAND, n, bits(tableSize-1))
	all := load(bits(math.MaxUint64))
	values := load(bits(0))
	VGATHERQPD(all, Mem{Base: table.(Register), Index: index, Scale: 8}, values)
	// A gather faults if two of its registers are one; this keeps them apart.
	VPOR(index, all, all)
	return values
}

func apply(instruction func(b, a, result Op), a, b Op) VecVirtual {
	result := YMM()
	instruction(b, a, result)
	return result
}

func fixed(instruction func(...Op)) func(b, a, result Op) {
	return func(b, a, result Op) { instruction(b, a, result) }
}

func add(a, b Op) Op                    { return apply(fixed(VADDPD), a, b) }
func sub(a, b Op) Op                    { return apply(fixed(VSUBPD), a, b) }
func mul(a, b Op) Op                    { return apply(fixed(VMULPD), a, b) }
func div(a, b Op) Op                    { return apply(fixed(VDIVPD), a, b) }
func left(a Op, n uint8) Op             { return apply(fixed(VPSLLQ), a, U8(n)) }
func right(a Op, n uint8) Op            { return apply(fixed(VPSRLQ), a, U8(n)) }
func line(x Op, slope, zero float64) Op { return add(mul(x, number(slope)), number(zero)) }

func load(m Mem) Op {
	v := YMM()
	VMOVUPD(m, v)
	return v
}

func number(x float64) Mem { return bits(math.Float64bits(x)) }

var constants = map[uint64]Mem{}

// bits returns four copies of a word in memory.
func bits(word uint64) Mem {
	if _, ok := constants[word]; !ok {
		constants[word] = GLOBL(fmt.Sprintf("x%016x", word), RODATA|NOPTR)
		for lane := range 4 {
			DATA(8*lane, U64(word))
		}
	}
	return constants[word]
}
