// Package dcbn learns Dynamic Copula Bayesian Networks and spectral graphical
// models of multivariate time series that are not Gaussian.
//
// This package assembles the built-in families and defaults, and has a function
// for each command, which takes a set from [Read] or dataset.FromColumns and
// returns tables: [Fit], [Forecast], [Graph], [Risk], [Impute] and others. The
// stages of the work are under framework/: dataset reads, model fits and scores,
// query and risk put a model to use, and experiment compares models.
package dcbn

import (
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// The types that most programs need.
type (
	// Config declares a model. The zero value is the default model.
	Config = model.Config
	// Choice names a family and sets its options.
	Choice = registry.Choice
	// Model is a fitted model.
	Model = model.Model
)

// Read reads data files with the default options.
func Read(patterns ...string) (*dataset.Set, error) { return dataset.Read(patterns, dataset.Options{}) }

// Fit fits a model of built-in families.
func Fit(ctx context.Context, set *dataset.Set, config Config) (*Model, error) {
	return NewCatalog(Builtins()).Fit(ctx, set, config)
}

// Load reads a model of built-in families.
func Load(path string) (*Model, error) { return model.Load(path, Builtins()) }

// Library is the built-in families together with plugins, and any families of
// the program's own.
type Library struct {
	*model.Catalog
	dirs []string
	own  []sdk.Family
	host *host.Host
}

// Open returns a library that looks for plugins in dirs, in DCBN_PLUGIN_PATH and
// beside the program. It starts them only when a family is not built in.
func Open(dirs []string, own ...sdk.Family) *Library {
	l := &Library{dirs: dirs, own: own}
	l.connect(host.New(dirs, nil))
	return l
}

func (l *Library) connect(plugins *host.Host) {
	l.host = plugins
	l.Catalog = NewCatalog(Builtins().With(l.own...).WithExternal(l.host.Families))
}

// Load reads a model file.
func (l *Library) Load(path string) (*Model, error) { return model.Load(path, l.Registry) }

// Close ends the plugins.
func (l *Library) Close() { l.host.Close() }
