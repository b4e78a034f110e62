//go:build !purego

package fastmath

import "golang.org/x/sys/cpu"

func init() {
	if cpu.X86.HasAVX2 {
		expKernel = expAVX2
		expm1Kernel = expm1AVX2
		logKernel = logAVX2
		log1pKernel = log1pAVX2
	}
}
