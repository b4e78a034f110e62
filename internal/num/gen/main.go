// Command gen writes the kernels of package num. It is a module of its own so that avo
// is no dependency of dcbn.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const height, width = 6, 4

func main() {
	ConstraintExpr("amd64,!purego")
	kernel("tileAVX2", 4, reg.S256, height/2) // sixteen registers hold half a tile
	kernel("tileAVX512", 8, reg.S512, height)
	product("pairAVX2", 2, reg.S256)
	product("quadAVX512", 4, reg.S512)
	vectors()
	Generate()
}

func kernel(name string, lanes int, size reg.Spec, atOnce int) {
	TEXT(name, NOSPLIT, "func(a *[6][]float64, b *[4][]float64, start, end int, out *[24]float64)")
	Pragma("noescape")
	for first := 0; first < height; first += atOnce {
		pass(first, atOnce, lanes, size)
	}
	VZEROUPPER()
	RET()
}

func columns(side string, first, count int) (pointers []reg.Register) {
	slices := Load(Param(side), GP64())
	for k := range count {
		pointers = append(pointers, GP64())
		MOVQ(Mem{Base: slices, Disp: 24 * (first + k)}, pointers[k])
	}
	return pointers
}

// pass keeps the dot products of some columns of a with all of b in registers,
// and takes lanes rows at a time.
func pass(first, count, lanes int, size reg.Spec) {
	a, b := columns("a", first, count), columns("b", 0, width)
	row := Load(Param("start"), GP64())
	end := Load(Param("end"), GP64())
	next := GP64()
	// The sums take the first registers, then come a's values, and last one of b's.
	sums := count * width
	x := func(k int) Op { return vector(k, reg.S128) }
	for k := range sums {
		VXORPD(x(k), x(k), x(k))
	}
	loop := func(name string, step int, size reg.Spec, load, add func(...Op)) {
		label := fmt.Sprint(name, first)
		Label(label)
		LEAQ(Mem{Base: row, Disp: step}, next)
		CMPQ(next, end)
		JG(LabelRef(label + "_done"))
		for i := range a {
			load(Mem{Base: a[i], Index: row, Scale: 8}, vector(sums+i, size))
		}
		for j := range b {
			load(Mem{Base: b[j], Index: row, Scale: 8}, vector(sums+count, size))
			for i := range a {
				add(vector(sums+i, size), vector(sums+count, size), vector(i*width+j, size))
			}
		}
		MOVQ(next, row)
		JMP(LabelRef(label))
		Label(label + "_done")
	}
	loop("vectors", lanes, size, VMOVUPD, VFMADD231PD)
	for k := range sums {
		sum, half := vector(k, reg.S256), vector(sums, reg.S256)
		if lanes == 8 {
			VEXTRACTF64X4(U8(1), vector(k, size), half)
			VADDPD(half, sum, sum)
			VEXTRACTF64X2(U8(1), sum, x(sums))
		} else {
			VEXTRACTF128(U8(1), sum, x(sums))
		}
		VADDPD(x(sums), x(k), x(k))
		VUNPCKHPD(x(k), x(k), x(sums))
		VADDSD(x(sums), x(k), x(k))
	}
	loop("rest", 1, reg.S128, VMOVSD, VFMADD231SD)
	out := Load(Param("out"), GP64())
	for k := range sums {
		at := Mem{Base: out, Disp: 8 * (first*width + k)}
		VADDSD(at, x(k), x(k))
		VMOVSD(x(k), at)
	}
}

// vector names a register outright. Left to itself, avo takes some that only
// AVX-512 has.
func vector(k int, size reg.Spec) Op { return reg.LookupPhysical(reg.KindVector, reg.Index(k), size) }
