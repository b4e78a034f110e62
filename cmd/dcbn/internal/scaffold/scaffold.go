package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

// The sources under templates are working plugins, which the tools of each
// language can read as they are. Their family is named my_family.
//
//go:embed templates
var templates embed.FS

// Project describes a new plugin.
type Project struct {
	// Name is that of the family, and of the plugin.
	Name string
	Kind sdk.Kind
	// Language is go or python.
	Language string
}

// Program returns the file name of the plugin.
func (p Project) Program() string { return host.Prefix + p.Name }

// Check reports why the project cannot be written.
func (p Project) Check() error {
	switch {
	case !slices.Contains([]sdk.Kind{sdk.KindCopula, sdk.KindMarginal, sdk.KindScorer, sdk.KindFilter}, p.Kind):
		return fmt.Errorf("the kind must be copula, marginal, scorer or filter, not %q", p.Kind)
	case p.Language != "go" && p.Language != "python":
		return fmt.Errorf("the language must be go or python, not %q", p.Language)
	}
	return sdktest.CheckName(p.Name)
}

// Commands returns the shell commands that build and check the project from
// within its folder.
func (p Project) Commands() []string {
	check := "dcbn plugin check ./" + p.Program()
	if p.Language == "go" {
		return []string{"go build", check}
	}
	return []string{check}
}

// Write creates dir, which must not exist, and writes the project in it.
// source is dcbn's own module, as far as a plugin needs it.
func (p Project) Write(dir string, source fs.FS) error {
	if err := p.Check(); err != nil {
		return err
	}
	files, err := p.files(source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o777); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; choose another name or folder", dir)
	} else if err != nil {
		return err
	}
	for name, content := range files {
		mode := os.FileMode(0o666)
		target := filepath.Join(dir, filepath.FromSlash(name))
		if name == p.Program() {
			mode = 0o777
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, content, mode)); err != nil {
			return errors.Join(err, os.RemoveAll(dir))
		}
	}
	return nil
}

// files returns the project's contents by path.
func (p Project) files(source fs.FS) (map[string][]byte, error) {
	var readme bytes.Buffer
	if err := template.Must(template.ParseFS(templates, "templates/README.md")).Execute(&readme, p); err != nil {
		return nil, err
	}
	files := map[string][]byte{"README.md": readme.Bytes()}
	own := map[string]string{
		p.Program(): "python/" + string(p.Kind) + ".py", "requirements.txt": "python/requirements.txt",
	}
	if p.Language == "go" {
		// one test suits every kind
		own = map[string]string{"main.go": "go/" + string(p.Kind) + "/main.go", "main_test.go": "go/copula/main_test.go"}
	}
	for name, from := range own {
		content, err := templates.ReadFile("templates/" + from)
		if err != nil {
			return nil, err
		}
		files[name] = bytes.ReplaceAll(content, []byte("my_family"), []byte(p.Name))
	}

	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		inPython, isPython := strings.CutPrefix(name, "sdk/python/")
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || isPython != (p.Language == "python") {
			return err
		}
		target := path.Join(sdkCopy, name)
		if isPython {
			target = inPython
		}
		files[target], err = fs.ReadFile(source, name)
		return err
	})
	if p.Language == "go" {
		files["go.mod"], files["go.sum"] = p.module(files[sdkCopy+"/go.mod"]), files[sdkCopy+"/go.sum"]
	}
	return files, err
}

const sdkCopy = "third_party/dcbn"

var moduleLine = regexp.MustCompile(`(?m)^module (\S+)`)

// module returns a go.mod with the requirements of dcbn's own, whose checksums
// are known, and with dcbn replaced by the copy.
func (p Project) module(own []byte) []byte {
	return moduleLine.ReplaceAll(own, []byte("module "+p.Program()+"\n\nrequire $1 v0.0.0\n\nreplace $1 => ./"+sdkCopy))
}
