package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/option"
	"github.com/dcbn/dcbn/internal/registry"
)

// modelFlags build a Config as a spec's model block does.
type modelFlags struct {
	settings                          spec.Settings
	marginal, process, scorer, search string
	filters, copulas, tiers           []string
	seed                              uint64
}

func addModelFlags(cmd *cobra.Command) *modelFlags {
	defer groupFlags(cmd, "The model")()
	f, flags := addSearchFlags(cmd), cmd.Flags()
	added := func(field option.Field) bool { return flags.Lookup(field.Flag()) != nil }
	addOptions(flags, slices.DeleteFunc(option.Fields(&f.settings), added))
	flags.StringArrayVar(&f.filters, "filter", nil,
		"the `NAME` of a filter for mean and scale, or none; repeat it for a chain (default: as the data need)")
	flags.StringVar(&f.marginal, "marginal", "", "the marginal, as `NAME`[:OPTION=VALUE,...] (default smooth)")
	flags.StringVar(&f.process, "process", "", "the process's `NAME`, as dcbn families lists them (default network)")
	flags.StringArrayVar(&f.copulas, "copula", nil, "the local copula's `NAME`; repeat it to let each variable choose")
	flags.StringVar(&f.scorer, "scorer", "", "the scorer's `NAME` (default serial_bic)")
	return f
}

// addSearchFlags adds those of the flags that any graph has.
func addSearchFlags(cmd *cobra.Command) *modelFlags {
	defer groupFlags(cmd, "The model")()
	f, flags := &modelFlags{}, cmd.Flags()
	for _, field := range option.Fields(&f.settings.Graph) {
		if edges, ok := field.Value.(*[]string); ok { // not split, as a name may hold a comma
			flags.StringArrayVar(edges, field.Flag(), nil, field.Usage())
		} else {
			addOptions(flags, []option.Field{field})
		}
	}
	flags.StringVar(&f.search, "search", "", "the search's `NAME` (default auto)")
	flags.StringArrayVar(&f.tiers, "tier", nil, "the `names` of a tier; repeat it, earliest tier first")
	flags.Uint64Var(&f.seed, "seed", 0, "the seed of all that is random")
	return f
}

func splitTiers(tiers []string) (split [][]string) {
	for _, tier := range tiers {
		split = append(split, strings.Split(tier, ","))
	}
	return split
}

// resolve returns base overridden by the flags. rate serves lags given as
// durations, and is called only for those.
func (f *modelFlags) resolve(catalog *model.Catalog, base dcbn.Config,
	rate func() (float64, error)) (dcbn.Config, error) {
	c, failure := dcbn.Config{Seed: f.seed}, error(nil)
	parse := func(text string) dcbn.Choice {
		choice, err := registry.ParseChoice(text)
		if err != nil {
			failure = err
		}
		return choice
	}
	for _, filter := range f.filters {
		c.Filters = append(c.Filters, parse(filter))
	}
	c.Process = parse(f.process)
	c.Scorer = parse(f.scorer)
	c.Search = parse(f.search)
	if f.marginal != "" {
		c.Marginals = []model.MarginalChoice{{Choice: parse(f.marginal)}}
	}
	for _, copula := range f.copulas {
		c.Copulas = append(c.Copulas, parse(copula))
	}
	if failure != nil {
		return c, misuse{failure}
	}
	c.Constraints.Tiers = splitTiers(f.tiers)
	c, err := f.settings.Config(catalog, c, base, rate)
	if err == nil {
		_, err = catalog.Check(c)
	}
	return c, asMisuse(err)
}

// asMisuse blames the command line for an error, unless a plugin failed.
func asMisuse(err error) error {
	if _, external := errors.AsType[registry.ExternalError](err); err == nil || external {
		return err
	}
	return misuse{err}
}
