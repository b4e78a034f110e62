package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn/internal/check"
)

// TestDocs runs the sh blocks of each page in one shell. A text block is part of
// the output, and a block after a `name`: is that file.
func TestDocs(t *testing.T) {
	check.Slow(t)
	if runtime.GOOS == "windows" {
		t.Skip("the docs use a POSIX shell")
	}
	root := check.Must(filepath.Abs("../.."))
	for _, path := range check.Must(filepath.Glob(filepath.Join(root, "docs", "*.md"))) {
		if page := string(check.Must(os.ReadFile(path))); strings.Contains(page, "```sh\n") {
			t.Run(filepath.Base(path), func(t *testing.T) { t.Parallel(); runPage(t, root, page) })
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Runnable() && !strings.Contains(cmd.Example, "dcbn ") {
			t.Errorf("%s has no example", cmd.Name())
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(rootCommand(&app{}))
}

func runPage(t *testing.T, root, page string) {
	var script strings.Builder
	var want []string
	for _, block := range regexp.MustCompile(
		"(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		switch file, language, body := block[1], block[2], block[3]; language {
		case "sh":
			script.WriteString(body)
		case "text":
			want = append(want, strings.TrimSpace(body))
		default:
			if file != "" {
				fmt.Fprintf(&script, "cat > %s <<'END'\n%sEND\n", file, body)
			}
		}
	}
	shell := exec.Command("sh", "-ec", script.String())
	shell.Dir = t.TempDir()
	shell.Env = append(os.Environ(), "DCBN="+root)
	out, err := shell.CombinedOutput()
	if err != nil || len(want) == 0 {
		t.Fatalf("%v, with %d expected outputs\n%s", err, len(want), out)
	}
	for _, text := range want {
		if !strings.Contains(string(out), text) {
			t.Errorf("the output lacks\n%s\nIt is\n%s", text, out)
		}
	}
}
