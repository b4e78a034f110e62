// Package shareddata finds the evaluation data, which are kept beside the
// repository and may not be redistributed with it.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of a file under ../shared/data, and skips the test if
// it is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "..", "..", "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no evaluation data: %s", name)
	}
	return path
}
