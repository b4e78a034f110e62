// Command gen writes the Gram kernels. It is a module of its own so that avo
// is no dependency of dcbn.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const height, width = 4, 3

func main() {
	ConstraintExpr("amd64,!purego")
	kernel("tileAVX2", 4, YMM)
	kernel("tileAVX512", 8, ZMM)
	Generate()
}

// kernel keeps the twelve dot products in registers, lanes rows at a time.
func kernel(name string, lanes int, vector func() reg.VecVirtual) {
	TEXT(name, NOSPLIT, "func(a *[4][]float64, b *[3][]float64, start, end int, out *[12]float64)")
	Pragma("noescape")
	var columns []reg.Register
	for _, side := range []struct {
		name  string
		count int
	}{{"a", height}, {"b", width}} {
		slices := Load(Param(side.name), GP64())
		for k := range side.count {
			column := GP64()
			MOVQ(Mem{Base: slices, Disp: 24 * k}, column)
			columns = append(columns, column)
		}
	}
	row, end, next := Load(Param("start"), GP64()), Load(Param("end"), GP64()), GP64()
	var sums [height * width]reg.VecVirtual
	for k := range sums {
		sums[k] = vector()
		VXORPD(sums[k].AsX(), sums[k].AsX(), sums[k].AsX())
	}
	loop := func(label string, step int, vector func() reg.VecVirtual, load func(Op, Op), add func(a, b, sum reg.VecVirtual)) {
		Label(label)
		LEAQ(Mem{Base: row, Disp: step}, next)
		CMPQ(next, end)
		JG(LabelRef(label + "_done"))
		var right [width]reg.VecVirtual
		for j := range right {
			right[j] = vector()
			load(Mem{Base: columns[height+j], Index: row, Scale: 8}, right[j])
		}
		for i := range height {
			left := vector()
			load(Mem{Base: columns[i], Index: row, Scale: 8}, left)
			for j := range right {
				add(left, right[j], sums[i*width+j])
			}
		}
		MOVQ(next, row)
		JMP(LabelRef(label))
		Label(label + "_done")
	}
	loop("vectors", lanes, vector, func(from, to Op) { VMOVUPD(from, to) }, func(a, b, sum reg.VecVirtual) { VFMADD231PD(a, b, sum) })
	for _, sum := range sums {
		half := YMM()
		if lanes == 8 {
			VEXTRACTF64X4(U8(1), sum, half)
			VADDPD(half, sum.AsY(), sum.AsY())
		}
		VEXTRACTF128(U8(1), sum.AsY(), half.AsX())
		VADDPD(half.AsX(), sum.AsX(), sum.AsX())
		VHADDPD(sum.AsX(), sum.AsX(), sum.AsX())
	}
	loop("rest", 1, XMM, func(from, to Op) { VMOVSD(from, to) }, func(a, b, sum reg.VecVirtual) { VFMADD231SD(a, b, sum.AsX()) })
	out := Load(Param("out"), GP64())
	for k, sum := range sums {
		VADDSD(Mem{Base: out, Disp: 8 * k}, sum.AsX(), sum.AsX())
		VMOVSD(sum.AsX(), Mem{Base: out, Disp: 8 * k})
	}
	VZEROUPPER()
	RET()
}
