package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/spec"
)

// modelFlags build the same Config as a spec's model block.
type modelFlags struct {
	flags                     *pflag.FlagSet
	config                    dcbn.Config
	marginal, season, process string
	scorer, search, preset    string
	filters, copulas          []string
	tiers, lags               []string
	maxParents                int
	pointMasses               bool
}

func addModelFlags(cmd *cobra.Command) *modelFlags {
	defer groupFlags(cmd, "The model")()
	f := addSearchFlags(cmd)
	f.flags.StringVar(&f.marginal, "marginal", "", "the marginal, as `NAME`[:OPTION=VALUE,...] (default smooth)")
	f.flags.StringArrayVar(&f.copulas, "copula", nil,
		"the local copula's `NAME`; repeat it to let each variable choose (default gaussian)")
	f.flags.StringVar(&f.season, "season", "", "the `NAME` of the filter for trends and seasons, or none")
	f.flags.StringArrayVar(&f.filters, "filter", nil,
		"the `NAME` of a filter for mean and scale, or none; repeat it for a chain (default volatility, where needed)")
	f.flags.StringArrayVar(&f.config.Bounds, "bounds", nil,
		"what columns can hold, as `NAMES=LOW..HIGH`, NAMES=whole or NAMES=real (default as the data show)")
	f.flags.BoolVar(&f.config.Plain, "plain", false, "adapt nothing to the data: fit the model just as it is declared")
	f.flags.StringVar(&f.process, "process", "",
		"the process's `NAME`: network, gaussian, student or spectral (default network)")
	f.flags.StringVar(&f.scorer, "scorer", "", "the scorer's `NAME` (default serial_bic)")
	f.flags.StringSliceVar(&f.lags, "lags", nil, "the `lags`, as steps or durations such as 500ms, or none (default 1)")
	f.flags.BoolVar(&f.config.Auto, "auto", false, "choose what is not given by validation inside the data")
	f.flags.StringVar(&f.preset, "preset", "", "start from the `NAME`d model: returns, paper, or a baseline")
	f.flags.BoolVar(&f.pointMasses, "point-masses", true, "give heavily repeated values a probability of their own")
	f.flags.StringSliceVar(&f.config.Exogenous, "exogenous", nil,
		"`names` of columns that may be parents but are not modelled")
	return f
}

// addSearchFlags adds those of the flags that any graph has.
func addSearchFlags(cmd *cobra.Command) *modelFlags {
	defer groupFlags(cmd, "The model")()
	f := &modelFlags{flags: cmd.Flags()}
	f.flags.StringVar(&f.search, "search", "", "the search's `NAME` (default auto)")
	f.flags.IntVar(&f.maxParents, "max-parents", 4, "most parents of a variable")
	f.flags.Uint64Var(&f.config.Seed, "seed", 0, "the seed of all that is random")
	f.flags.StringArrayVar(&f.config.Constraints.Require, "require", nil,
		"an `edge` that the graph must have, such as 'a@1 -> b'")
	f.flags.StringArrayVar(&f.config.Constraints.Forbid, "forbid", nil,
		"an `edge` that it must not have, such as '* -> rain'")
	f.flags.StringArrayVar(&f.tiers, "tier", nil, "the `names` of a tier; repeat it, earliest tier first")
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
	c, failure := f.config, error(nil)
	parse := func(text string) dcbn.Choice {
		choice, err := registry.ParseChoice(text)
		if err != nil {
			failure = err
		}
		return choice
	}
	c.Season = parse(f.season)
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
	if f.flags.Changed("max-parents") {
		c.Search = c.Search.Set("max_parents", float64(f.maxParents))
	}
	if failure != nil {
		return c, misuse{failure}
	}
	c.Constraints.Tiers = splitTiers(f.tiers)
	if slices.Equal(f.lags, []string{"none"}) {
		c.Lags = []int{}
	} else if f.lags != nil {
		if c.Lags, failure = spec.Lags(f.lags, rate); failure != nil {
			return c, misuse{failure}
		}
		base.Horizon = 0
	}
	if f.preset != "" {
		preset, err := catalog.Named(f.preset)
		if err != nil {
			return c, misuse{err}
		}
		base = preset.Over(base)
	}
	c = c.Over(base)
	if f.flags.Changed("point-masses") {
		c.NoPointMasses = !f.pointMasses
	}
	_, _, err := catalog.Resolve(c)
	return c, asMisuse(err)
}

// asMisuse blames the command line for an error, unless a plugin failed.
func asMisuse(err error) error {
	if _, external := errors.AsType[registry.ExternalError](err); err == nil || external {
		return err
	}
	return misuse{err}
}
