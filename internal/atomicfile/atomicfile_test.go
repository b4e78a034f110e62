package atomicfile

import (
	"errors"
	"io"
	"os"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
)

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := check.File(t, dir, "file", "old")
	check.Error(t, Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return errors.New("half way")
	}), "half way")
	if got := string(check.Must(os.ReadFile(path))); got != "old" || len(check.Must(os.ReadDir(dir))) != 1 {
		t.Errorf("the file holds %d bytes, or another is left", len(got))
	}
}
