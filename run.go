package dcbn

import (
	"context"
	"os"
	"runtime/debug"
	"sync"

	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/report"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/host"
)

const module = "github.com/dcbn/dcbn"

// version is set in a release by the linker.
var version string

// Version returns the version of this module in the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module {
				return m.Version
			}
		}
	}
	return version
}

// Run runs a spec, writes its results and report under out, and returns them.
// Tasks that failed are listed in the results.
func Run(ctx context.Context, path, out string) (*experiment.Results, error) {
	l := Open(nil)
	defer l.Close()
	plan, err := l.Plan(path, nil)
	if err != nil {
		return nil, err
	}
	return Runner(out).Run(ctx, plan)
}

// Runner returns the runner that Run uses, for a program to adjust.
func Runner(out string) experiment.Runner { return experiment.Runner{Out: out, Report: report.Results} }

// ReadSpec reads and checks a spec, and adds its plugins to the library. Earlier models keep theirs.
func (l *Library) ReadSpec(path string, variables map[string]string) (*spec.Spec, error) {
	return spec.Read(path, variables, func(declared []host.Plugin) *model.Catalog {
		if len(declared) > 0 {
			l.connect(l.host.With(l.dirs, declared))
		}
		return l.Catalog
	})
}

// Plan reads a spec and its data, and lists its tasks.
func (l *Library) Plan(path string, variables map[string]string) (*experiment.Plan, error) {
	go binary() //nolint:errcheck // Software waits for the result
	s, err := l.ReadSpec(path, variables)
	if err != nil {
		return nil, err
	}
	software, err := l.Software()
	if err != nil {
		return nil, err
	}
	return experiment.NewPlan(s, l.Catalog, software)
}

var binary = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return experiment.Checksum(path)
})

// Software identifies the running program, and the plugins that it has started.
func (l *Library) Software() (s experiment.Software, err error) {
	s.Version = Version()
	if s.Binary, err = binary(); err == nil {
		s.Plugins, err = l.host.Checksums()
	}
	return s, err
}
