// Package folder writes the output folder of a run or of a spectrum.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/table"
	"github.com/dcbn/dcbn/internal/task"
)

// Folder is an output folder. It keeps a list of the files that dcbn wrote
// there, and replaces or removes no other.
type Folder struct {
	Dir   string
	Store *task.Store

	lock *flock.Flock
	mu   sync.Mutex
	list *os.File
	// owned marks a listed file true once this run has written it.
	owned map[string]bool
}

// Private returns the path of something of dcbn's own within an output folder.
func Private(dir, name string) string { return filepath.Join(dir, ".dcbn", name) }

// Open locks the folder against other runs, until Close.
func Open(ctx context.Context, dir string) (f *Folder, err error) {
	f = &Folder{Dir: dir, lock: flock.New(Private(dir, "lock")), owned: map[string]bool{}}
	if f.Store, err = task.Open(Private(dir, "tasks")); err != nil {
		return nil, err
	}
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if _, err := f.lock.TryLockContext(brief, 50*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another run is writing to %s; wait for it, or choose another --out", dir)
	} else if err != nil {
		return nil, err
	}
	if f.list, err = os.OpenFile(Private(dir, "files"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, errors.Join(err, f.lock.Close())
	}
	names, err := io.ReadAll(f.list)
	for name := range strings.SplitSeq(string(names), "\n") {
		if filepath.IsLocal(name) {
			f.owned[name] = false
		}
	}
	return f, err
}

// Close unlocks the folder.
func (f *Folder) Close() {
	_, _ = f.list.Close(), f.lock.Close() // all was written unbuffered
}

// Check reports a file of one of these names that dcbn did not write.
func (f *Folder) Check(names ...string) error {
	for _, name := range names {
		path := filepath.Join(f.Dir, name)
		if _, ours := f.owned[name]; !ours {
			if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s exists and dcbn did not write it; move it, or choose another --out", path)
			}
		}
	}
	return nil
}

// Write writes a file, whole or not at all. Its name has forward slashes.
func (f *Folder) Write(name string, write func(io.Writer) error) error {
	if err := f.claim(name); err != nil {
		return err
	}
	path := filepath.Join(f.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, write)
}

// claim lists a name before its file exists, so that a crash leaves none unlisted.
func (f *Folder) claim(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.Check(name)
	if _, listed := f.owned[name]; !listed && err == nil {
		_, err = f.list.WriteString("\n" + name + "\n")
	}
	if err == nil {
		f.owned[name] = true
	}
	return err
}

// Files are the writers of a folder's files, by name.
type Files map[string]func(io.Writer) error

// AddTable adds NAME.csv, or NAME.parquet.
func (files Files) AddTable(name string, rows table.Stream, parquet bool) {
	if parquet {
		files[name+".parquet"] = rows.WriteParquet
	} else {
		files[name+".csv"] = rows.WriteCSV
	}
}

// WriteAll writes the files on all cores, unless any is in the way.
func (f *Folder) WriteAll(files Files) error {
	names := slices.Sorted(maps.Keys(files))
	if err := f.Check(names...); err != nil {
		return err
	}
	return parallel.For(len(names), func(k int) error { return f.Write(names[k], files[names[k]]) })
}

// Write writes files to an output folder, by their names.
func Write(ctx context.Context, dir string, files Files) error {
	f, err := Open(ctx, dir)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.WriteAll(files)
}

// Tidy removes the models and tables of earlier runs that this one did not write
// again, which would otherwise pass for its results.
func (f *Folder) Tidy() error {
	var kept strings.Builder
	for name, fresh := range f.owned {
		if fresh {
			kept.WriteString(name + "\n")
		} else if err := os.Remove(filepath.Join(f.Dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := f.list.Close(); err != nil {
		return err
	}
	return atomicfile.Write(f.list.Name(), func(w io.Writer) error {
		_, err := io.WriteString(w, kept.String())
		return err
	})
}
