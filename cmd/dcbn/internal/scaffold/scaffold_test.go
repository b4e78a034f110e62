package scaffold_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/cmd/dcbn/internal/scaffold"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/host/hosttest"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

func TestEveryProjectPasses(t *testing.T) {
	check.Slow(t)
	for _, language := range []string{"go", "python"} {
		for _, kind := range []sdk.Kind{sdk.KindCopula, sdk.KindMarginal, sdk.KindScorer, sdk.KindFilter} {
			t.Run(language+" "+string(kind), func(t *testing.T) {
				project := scaffold.Project{Name: "mine", Kind: kind, Language: language}
				dir := filepath.Join(t.TempDir(), "new")
				if err := project.Write(dir, dcbn.SDKSource()); err != nil {
					t.Fatal(err)
				}
				if language == "python" {
					hosttest.NeedPython(t)
				} else {
					build := exec.Command("go", "build")
					build.Dir = dir
					if out, err := build.CombinedOutput(); err != nil {
						t.Fatalf("%v\n%s", err, out)
					}
				}
				family := hosttest.Families(t, filepath.Join(dir, project.Program()))[0]
				if info := family.Info(); info.Name != "mine" || info.Kind != kind {
					t.Errorf("it offers the %s %q", info.Kind, info.Name)
				}
				if err := sdktest.Check(family); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

func TestKeepsAnExistingFolder(t *testing.T) {
	dir := t.TempDir()
	err := scaffold.Project{Name: "mine", Kind: sdk.KindCopula, Language: "go"}.Write(dir, dcbn.SDKSource())
	if err == nil || !strings.Contains(err.Error(), "exists already") {
		t.Errorf("got %v", err)
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the folder now holds %v (%v)", entries, err)
	}
}
