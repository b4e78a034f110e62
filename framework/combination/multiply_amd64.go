//go:build !purego

package combination

import "golang.org/x/sys/cpu"

//go:noescape
func pairAVX2(out, a []float32, across, along int, b []float32)

func init() {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		pair = pairAVX2
	}
}
