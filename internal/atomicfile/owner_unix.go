//go:build unix

package atomicfile

import (
	"os"
	"syscall"
)

// keepOwner gives f the old file's group and owner, as far as the user may.
func keepOwner(f *os.File, old os.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(-1, int(stat.Gid))
		_ = f.Chown(int(stat.Uid), -1)
	}
}
