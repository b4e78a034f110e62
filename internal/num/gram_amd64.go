//go:build !purego

package num

import "golang.org/x/sys/cpu"

var tiles, bestTile = func() ([]tile, tile) {
	all := []tile{plainTile}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		all = append(all, tileAVX2)
		if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ {
			all = append(all, tileAVX512)
		}
	}
	return all, all[len(all)-1]
}()
