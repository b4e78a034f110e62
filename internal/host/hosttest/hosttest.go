// Package hosttest starts plugins in tests.
package hosttest

import (
	"os"
	"os/exec"
	"runtime"
	"sync"
	"testing"

	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
)

// IsPlugin reports whether a host started this program. A TestMain that then
// serves families makes the test binary a plugin.
func IsPlugin() bool { return os.Getenv(wire.Handshake().MagicCookieKey) != "" }

// Families runs the plugin at path until the test ends.
func Families(t testing.TB, path string) []sdk.Family {
	t.Helper()
	h := host.Only(path)
	t.Cleanup(h.Close)
	families, err := h.Families()
	if err != nil {
		t.Fatal(err)
	}
	return families
}

// HasPython reports whether a script can be a plugin here. With
// DCBN_TEST_ALL=1 it always does, so that no test is skipped.
func HasPython() bool { return os.Getenv("DCBN_TEST_ALL") == "1" || importsGRPC() }

var importsGRPC = sync.OnceValue(func() bool {
	const probe = "import grpc, numpy, google.protobuf as p; " +
		"assert tuple(map(int, p.__version__.split('.'))) >= (6, 33, 5)"
	return runtime.GOOS != "windows" && exec.Command("python3", "-c", probe).Run() == nil
})

// NeedPython skips the test unless HasPython.
func NeedPython(t testing.TB) {
	t.Helper()
	if !HasPython() {
		t.Skip("python3 lacks the requirements of sdk/python")
	}
}
