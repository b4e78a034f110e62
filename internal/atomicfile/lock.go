package atomicfile

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock waits until no other program holds the lock of a file, so that one may read the file and write it again. The
// lock is a file beside it, which unlock removes.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetPermissions(0o666))
	for {
		if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return nil, fmt.Errorf("locking %s: %w", path, err)
		}
		// The last holder may have removed the file that this one was waiting for.
		held, _ := lock.Stat()
		if named, err := os.Stat(lock.Path()); err == nil && os.SameFile(held, named) {
			break
		}
		_ = lock.Unlock()
	}
	return func() {
		_ = os.Remove(lock.Path()) // Windows keeps a file that is open, which does no harm
		_ = lock.Unlock()
	}, nil
}
