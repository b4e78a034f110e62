// Package check holds the assertions that the tests share.
package check

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Must returns the value, and panics on the error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// NoError ends the test on an error.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Near fails unless got is within tolerance of want.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.12g, want %.12g ± %g", what, got, want, tolerance)
	}
}

// Error fails unless err holds the text.
func Error(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// File writes a file, with its folders, and returns its path.
func File(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
	NoError(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// Available skips the test if something that it needs is missing, unless
// DCBN_TEST_ALL is set, as it is in CI.
func Available(t testing.TB, missing error) {
	t.Helper()
	if missing != nil && os.Getenv("DCBN_TEST_ALL") == "" {
		t.Skip(missing)
	}
	NoError(t, missing)
}

// Slow skips a test that takes many seconds, unless DCBN_TEST_ALL is set.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("DCBN_TEST_ALL") == "" || testing.Short() {
		t.Skip("slow; set DCBN_TEST_ALL, without -short")
	}
}
