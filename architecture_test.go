package dcbn_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/internal/check"
)

// TestImportRules holds the layers of docs/architecture.md.
func TestImportRules(t *testing.T) {
	const module = "github.com/dcbn/dcbn/"
	const imports = `{{.ImportPath}}/{{range .Imports}} {{.}}/{{end}}`
	allowed := map[string][]string{
		"sdk":       {"sdk", "internal/num", "internal/parallel", "internal/wire"},
		"plugins":   {"sdk"},
		"internal":  {"sdk", "internal"},
		"framework": {"sdk", "framework", "internal"},
		"families":  {"sdk", "internal", "families", "framework/search", "framework/spectrum"},
		"cmd":       {"", "cmd", "sdk", "framework", "internal", "specs"},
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
			if !slices.ContainsFunc(allowed[layer], under) || otherFamily(strings.TrimPrefix(paths[0], module), path) {
				t.Errorf("%s imports %q", paths[0], path)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d imports were seen", checked)
	}
}

// otherFamily reports whether two packages lie in the folders of different families.
func otherFamily(a, b string) bool {
	a, inA := strings.CutPrefix(a, "families/")
	b, inB := strings.CutPrefix(b, "families/")
	return inA && inB && strings.Split(a, "/")[0] != strings.Split(b, "/")[0]
}

func TestInternalStaysSmall(t *testing.T) {
	packages := strings.Fields(string(check.Must(exec.Command("go", "list", "./internal/...").Output())))
	if len(packages) == 0 || len(packages) > 20 {
		t.Errorf("internal/ has %d packages; put a part under its owner", len(packages))
	}
}

// TestTheFrameworkNamesNoFamily looks for the names of families among its strings, and for code that reads an option.
func TestTheFrameworkNamesNoFamily(t *testing.T) {
	var names []string
	for _, family := range dcbn.Builtins().Builtin() {
		if name := family.Info().Name; name != "ewma" { // also the label of a backtest's own baseline
			names = append(names, name)
		}
	}
	knows := regexp.MustCompile(`[^:]"(` + strings.Join(names, "|") + `)"|\.(Int|Float|Bool|Text)\("\w+"\)`)
	paths := check.Must(filepath.Glob("framework/*/*.go"))
	// The search methods are families themselves, and a drafted spec names some for its reader.
	paths = slices.DeleteFunc(paths, regexp.MustCompile(`^framework/(search|spec)/`).MatchString)
	for _, path := range paths {
		if found := knows.Find(check.Must(os.ReadFile(path))); found != nil && !strings.HasSuffix(path, "_test.go") {
			t.Errorf("%s holds %s", path, found)
		}
	}
	if len(paths) < 50 {
		t.Errorf("only %d files were seen", len(paths))
	}
}
