//go:build !purego

package num

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	fastest = kernels{tileAVX2, pairAVX2, nil, dotAVX2, addScaledAVX2, dotsAVX2, addOuterAVX2}
	available = append(available, fastest)
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ {
		fastest.tile, fastest.quad = tileAVX512, quadAVX512
		available = append(available, fastest)
	}
}
