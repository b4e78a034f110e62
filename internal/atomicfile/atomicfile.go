// Package atomicfile writes files whole or not at all.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// pending holds the temporary files that are being written.
var pending = struct {
	sync.Mutex
	paths map[string]bool
}{paths: map[string]bool{}}

// Abandon removes the temporary files, and lets no other be made. It is for a
// program that is about to exit.
func Abandon() {
	pending.Lock()
	for path := range pending.paths {
		_ = os.Remove(path)
	}
}

// Write calls write on a temporary file beside path and, if all went well,
// syncs it and renames it to path. A file that it replaces keeps its permissions.
// A device or a pipe is written directly, and a symbolic link is followed.
func Write(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(fill(f, write), f.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), ".dcbn-"+rand.Text()[:12]+".tmp")
	defer discard(temporary)
	f, err := create(temporary, old)
	if err == nil {
		err = cmp.Or(fill(f, write), flush(f), f.Close())
	}
	if err == nil {
		err = os.Rename(temporary, path)
	}
	if cause, ok := errors.AsType[*os.PathError](err); ok && cause.Path == temporary {
		return fmt.Errorf("writing %s: %w", path, cause.Err)
	}
	return err
}

// create makes a file that is at no time more open than the old one, if there is one.
func create(path string, old os.FileInfo) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	pending.Lock()
	defer pending.Unlock()
	pending.paths[path] = true
	if old == nil {
		return os.OpenFile(path, flags, 0o666)
	}
	f, err := os.OpenFile(path, flags, 0o600)
	if err == nil {
		keepOwner(f, old)
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	return f, err
}

func discard(temporary string) {
	pending.Lock()
	defer pending.Unlock()
	_ = os.Remove(temporary) // it is gone if it was renamed
	delete(pending.paths, temporary)
}

func fill(f *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(f, 1<<16)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// flush waits until a file is on the disk, so that a crash cannot leave its name without its contents.
func flush(f *os.File) error {
	err := f.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) { // some file systems cannot
		return nil
	}
	return err
}
