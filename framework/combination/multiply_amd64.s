//go:build !purego

#include "textflag.h"

// func pairAVX2(out, a []float32, across, along int, b []float32)
// Y0 to Y3 hold the first row of out, and Y4 to Y7 the second.
TEXT ·pairAVX2(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), DI
	MOVQ a_base+24(FP), SI
	MOVQ across+48(FP), R8
	MOVQ along+56(FP), R9
	MOVQ b_base+64(FP), BX
	MOVQ b_len+72(FP), CX
	VZEROALL

row:
	VBROADCASTSS (SI), Y8
	VBROADCASTSS (SI)(R8*4), Y9
	VMOVUPS      (BX), Y10
	VMOVUPS      32(BX), Y11
	VMOVUPS      64(BX), Y12
	VMOVUPS      96(BX), Y13
	VFMADD231PS  Y8, Y10, Y0
	VFMADD231PS  Y8, Y11, Y1
	VFMADD231PS  Y8, Y12, Y2
	VFMADD231PS  Y8, Y13, Y3
	VFMADD231PS  Y9, Y10, Y4
	VFMADD231PS  Y9, Y11, Y5
	VFMADD231PS  Y9, Y12, Y6
	VFMADD231PS  Y9, Y13, Y7
	LEAQ         (SI)(R9*4), SI
	ADDQ         $128, BX
	SUBQ         $32, CX
	JG           row

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VMOVUPS Y4, 128(DI)
	VMOVUPS Y5, 160(DI)
	VMOVUPS Y6, 192(DI)
	VMOVUPS Y7, 224(DI)
	VZEROUPPER
	RET
