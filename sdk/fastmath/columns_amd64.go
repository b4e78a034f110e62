//go:build !purego

package fastmath

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		expKernel, expm1Kernel, logKernel, log1pKernel = expAVX2, expm1AVX2, logAVX2, log1pAVX2
	}
}
