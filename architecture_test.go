package dcbn_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
)

// TestImportRules holds the layers of docs/architecture.md.
func TestImportRules(t *testing.T) {
	const module = "github.com/dcbn/dcbn/"
	const imports = `{{.ImportPath}}/{{range .Imports}} {{.}}/{{end}}`
	allowed := map[string][]string{
		"sdk":       {"sdk", "internal/num", "internal/parallel", "internal/wire"},
		"plugins":   {"sdk"},
		"internal":  {"sdk", "framework", "internal"},
		"framework": {"sdk", "framework", "internal"},
		"families":  {"sdk", "internal", "framework/spectrum"},
		"cmd":       {"", "sdk", "framework", "internal", "specs"},
	}
	checked := 0
	for line := range strings.Lines(string(check.Must(exec.Command("go", "list", "-f", imports, "./...").Output()))) {
		paths := strings.Fields(line)
		layer, _, _ := strings.Cut(strings.TrimPrefix(paths[0], module), "/")
		for _, path := range paths[1:] {
			path, ours := strings.CutPrefix(path, module)
			if !ours || allowed[layer] == nil {
				continue
			}
			checked++
			under := func(prefix string) bool { return path == prefix || strings.HasPrefix(path, prefix+"/") }
			if !slices.ContainsFunc(allowed[layer], under) {
				t.Errorf("%s imports %q", paths[0], path)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d imports were seen", checked)
	}
}
