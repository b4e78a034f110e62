package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/registry"
)

// Settings are the options of a model as users write them. Each is an attribute of
// a model block, and a flag.
type Settings struct {
	Auto   bool   `json:"auto" help:"choose what is not given by validation inside the training rows"`
	Preset string `json:"preset" help:"start from the <NAME>d model: returns, paper, or a baseline"`
	Plain  bool   `json:"plain" help:"adapt nothing to the data: fit the model just as it is declared"`

	Lags    []string `json:"lags" help:"the <lags>: steps, ranges (1..24), durations (500ms), or none (default: found)"`
	Season  []string `json:"season" help:"the seasons' <periods> (24, 7d, 1y), trend for that alone, or none"`
	Country string   `json:"country" help:"the <CODE> of a country whose holidays may have an effect, such as US"`

	Combine *bool `json:"combine" help:"average forecasts of trends and seasons with other methods' (default true)"`

	Exogenous   []string `json:"exogenous" help:"<names> of columns that are conditioned on, not modelled"`
	Bounds      []string `json:"bounds" help:"what columns can hold: <NAMES=LOW..HIGH>, NAMES=whole or NAMES=real"`
	PointMasses *bool    `json:"point_masses" help:"give heavily repeated values a weight of their own (default true)"`

	Graph GraphSettings
}

// GraphSettings are those that any graph has.
type GraphSettings struct {
	MaxParents *int     `json:"max_parents" help:"the most <parents> of a variable (default: as many as pay)"`
	Require    []string `json:"require" help:"an <edge> that the graph must have: FROM -> TO, or FROM@LAG -> TO"`
	Forbid     []string `json:"forbid" help:"an <edge> that it must not have, such as * -> rain"`
}

// Config returns the families that c chooses with these settings, over the preset and
// then base. rate serves lags given as durations, and is called only for those.
func (s Settings) Config(catalog *model.Catalog, c, base model.Config,
	rate func() (float64, error)) (_ model.Config, err error) {
	c.Auto, c.Plain = s.Auto, s.Plain
	c.Exogenous, c.Bounds = s.Exogenous, s.Bounds
	c.Constraints.Require, c.Constraints.Forbid = s.Graph.Require, s.Graph.Forbid
	c.Season = season(s.Season)
	if s.Country != "" && c.Season.Name != model.NoFilter {
		c.Season = c.Season.Set("country", s.Country)
	}
	if s.Graph.MaxParents != nil {
		c.Search = c.Search.Set("max_parents", float64(*s.Graph.MaxParents))
	}
	if slices.Equal(s.Lags, []string{"none"}) {
		c.Lags = []int{}
	} else if s.Lags != nil {
		if c.Lags, err = Lags(s.Lags, rate); err != nil {
			return c, err
		}
		base.MinLag = 0
	}
	if s.Preset != "" {
		preset, err := catalog.Named(s.Preset)
		if err != nil {
			return c, err
		}
		base = preset.Over(base)
	}
	c = c.Over(base)
	if s.PointMasses != nil {
		c.NoPointMasses = !*s.PointMasses
	}
	if s.Combine != nil {
		c.NoCombination = !*s.Combine
	}
	return c, nil
}

// season returns the choice that sets those periods in the default filter for seasons.
func season(periods []string) (choice registry.Choice) {
	switch text := cmp.Or(strings.Join(periods, " "), "none"); {
	case periods == nil:
		return choice
	case text == "none":
		return registry.Choice{Name: model.NoFilter}
	case text == "trend":
		return choice.Set("periods", "none")
	default:
		return choice.Set("periods", text)
	}
}
