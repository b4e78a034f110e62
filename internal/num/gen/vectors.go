package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func ymm(k int) Op { return vector(k, reg.S256) }
func xmm(k int) Op { return vector(k, reg.S128) }

// product writes that of some rows with a matrix of 32 columns. The rows' sums take eight registers.
func product(name string, rows int, size reg.Spec) {
	const sums = 8
	forRow, bytes := sums/rows, int(size.Size())
	values, factors := sums, sums+rows // the first registers of a's values, and of b's
	TEXT(name, NOSPLIT, "func(out, a []float32, across, along int, b []float32)")
	Pragma("noescape")
	a, b := base("a"), base("b")
	across, along, left := Load(Param("across"), GP64()), Load(Param("along"), GP64()), length("b")
	places := []Mem{{Base: a}}
	for i := 1; i < rows; i++ {
		offset := GP64()
		IMUL3Q(U32(i), across, offset)
		places = append(places, Mem{Base: a, Index: offset, Scale: 4})
	}
	VZEROALL()
	Label("row")
	for i, place := range places {
		VBROADCASTSS(place, vector(values+i, size))
	}
	for k := range forRow {
		VMOVUPS(Mem{Base: b, Disp: bytes * k}, vector(factors+k, size))
		for i := range rows {
			VFMADD231PS(vector(values+i, size), vector(factors+k, size), vector(i*forRow+k, size))
		}
	}
	LEAQ(Mem{Base: a, Index: along, Scale: 4}, a)
	ADDQ(U32(bytes*forRow), b)
	SUBQ(U8(bytes*forRow/4), left)
	JG(LabelRef("row"))
	out := base("out")
	for k := range sums {
		VMOVUPS(vector(k, size), Mem{Base: out, Disp: bytes * k})
	}
	VZEROUPPER()
	RET()
}

// stride writes a loop over as many whole steps as are left from i up to n.
func stride(label string, step int, i, n reg.Register, body func()) {
	next := GP64()
	Label(label)
	LEAQ(Mem{Base: i, Disp: step}, next)
	CMPQ(next, n)
	JG(LabelRef(label + "_done"))
	body()
	MOVQ(next, i)
	JMP(LabelRef(label))
	Label(label + "_done")
}

// span is the first n elements from two addresses.
type span struct{ a, b, n reg.Register }

func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// unrolled is the number of vectors that a loop takes at once, and spare the first register beyond theirs.
const unrolled, spare = 4, 4

// sweep writes loops over the span: with vector for blocks of vectors and then single ones, and after between with
// scalar for the rest.
func (s span) sweep(vector func(k int, a, b Mem), between func(), scalar func(a, b Mem)) {
	i := GP64()
	XORQ(i, i)
	at := func(base reg.Register, k int) Mem { return Mem{Base: base, Index: i, Scale: 8, Disp: 32 * k} }
	stride("blocks", 4*unrolled, i, s.n, func() {
		for k := range unrolled {
			vector(k, at(s.a, k), at(s.b, k))
		}
	})
	stride("vectors", 4, i, s.n, func() { vector(0, at(s.a, 0), at(s.b, 0)) })
	between()
	stride("rest", 1, i, s.n, func() { scalar(at(s.a, 0), at(s.b, 0)) })
}

// dot leaves a·b in the first register.
func (s span) dot() {
	for k := range unrolled {
		VXORPD(xmm(k), xmm(k), xmm(k))
	}
	s.sweep(func(k int, a, b Mem) {
		VMOVUPD(a, ymm(spare))
		VFMADD231PD(b, ymm(spare), ymm(k))
	}, func() {
		VADDPD(ymm(1), ymm(0), ymm(0))
		VADDPD(ymm(3), ymm(2), ymm(2))
		VADDPD(ymm(2), ymm(0), ymm(0))
		VEXTRACTF128(U8(1), ymm(0), xmm(1))
		VADDPD(xmm(1), xmm(0), xmm(0))
		VUNPCKHPD(xmm(0), xmm(0), xmm(1))
		VADDSD(xmm(1), xmm(0), xmm(0))
	}, func(a, b Mem) {
		VMOVSD(a, xmm(spare))
		VFMADD231SD(b, xmm(spare), xmm(0))
	})
}

// addScaled adds a multiple of b to a.
func (s span) addScaled(weight Mem) {
	VBROADCASTSD(weight, ymm(spare))
	s.sweep(func(k int, a, b Mem) {
		VMOVUPD(a, ymm(k))
		VFMADD231PD(b, ymm(spare), ymm(k))
		VMOVUPD(ymm(k), a)
	}, func() {}, func(a, b Mem) {
		VMOVSD(a, xmm(0))
		VFMADD231SD(b, xmm(spare), xmm(0))
		VMOVSD(xmm(0), a)
	})
}

// eachRow writes a loop over the rows of the matrix a, which are as long as b, and the elements of the slice each.
func eachRow(body func(row span, element Mem)) {
	row := span{base("a"), base("b"), length("b")}
	each, count, k := base("each"), length("each"), GP64()
	XORQ(k, k)
	stride("rows", 1, k, count, func() {
		body(row, Mem{Base: each, Index: k, Scale: 8})
		LEAQ(Mem{Base: row.a, Index: row.n, Scale: 8}, row.a)
	})
}

func function(name, signature string, body func()) {
	TEXT(name+"AVX2", NOSPLIT, signature)
	Pragma("noescape")
	body()
	VZEROUPPER()
	RET()
}

// vectors writes the products of two vectors, and of a matrix and a vector.
func vectors() {
	function("dot", "func(a, b []float64) float64", func() {
		span{base("a"), base("b"), length("a")}.dot()
		Store(xmm(0).(reg.Register), ReturnIndex(0))
	})
	function("addScaled", "func(a []float64, weight float64, b []float64)", func() {
		weight, _ := Param("weight").Resolve()
		span{base("a"), base("b"), length("a")}.addScaled(weight.Addr)
	})
	function("dots", "func(each, a, b []float64)", func() {
		eachRow(func(row span, element Mem) {
			row.dot()
			VMOVSD(xmm(0), element)
		})
	})
	function("addOuter", "func(a, each, b []float64)", func() { eachRow(span.addScaled) })
}
