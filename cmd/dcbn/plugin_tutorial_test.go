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
)

// TestFamilyTutorial runs the sh blocks of the tutorial in one shell. A text
// block is part of the output, and any other is the file named just before it.
func TestFamilyTutorial(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the tutorial uses a POSIX shell")
	}
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(root, "docs", "tutorial-family.md"))
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	var want []string
	for _, block := range regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		switch file, language, body := block[1], block[2], block[3]; language {
		case "sh":
			script.WriteString(body)
		case "text":
			want = append(want, body)
		default:
			fmt.Fprintf(&script, "cat > %s <<'END'\n%sEND\n", file, body)
		}
	}
	shell := exec.Command("sh", "-ec", script.String())
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "DCBN="+root)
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
