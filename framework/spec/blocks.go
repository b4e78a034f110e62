package spec

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// The types here are the spec's grammar. The comments on their fields are its manual, docs/reference.md.

// head is what must be known before the rest can be evaluated.
type head struct {
	// A value that the spec reads as var.NAME, and that --var NAME=VALUE overrides.
	Variables []variableBlock `hcl:"variable,block"`
	Rest      hcl.Body        `hcl:",remain"`
}

type file struct {
	// Lags of every model and baseline: steps, ranges such as 1..24, or durations such as "500ms" when the rate is
	// known. No model sees a newer past than the smallest. Default: 1, and for a network any more that pay.
	Lags      []string  `hcl:"lags,optional"`
	LagsRange hcl.Range `hcl:"lags,attr_range"`
	// Seed of all that is random. Default 0.
	Seed uint64 `hcl:"seed,optional"`
	// A file of name, x, y. The report draws its graphs at those places.
	Positions string `hcl:"positions,optional"`
	// The files, and how to read them.
	Data *dataBlock `hcl:"data,block"`
	// A plugin that is not on the plugin path, or that must have a checksum.
	Plugins []pluginBlock `hcl:"plugin,block"`
	// Values that a model reads as sweep.NAME. A model is run for each value of the sweeps that it mentions.
	Sweeps []sweepBlock `hcl:"sweep,block"`
	// A model to compare. Without any, the spec runs the default model, auto and the baselines.
	Models []lateBlock `hcl:"model,block"`
	// A baseline: independent, mvg, tmvg, dbn or dcc.
	Baselines []lateBlock `hcl:"baseline,block"`
	// How rows are held out: folds (the default), leave_out, holdout or walk_forward.
	Evaluate *Evaluate `hcl:"evaluate,block"`
	// Judge forecasts of many steps, from rolling origins, beside the seasonal naive baseline.
	Forecast *Forecast `hcl:"forecast,block"`
	// Classify the held-out recordings, with one model for each class.
	Classify *Classify `hcl:"classify,block"`
	// Compare conditions with the first model: each one's model on the others' data, and the edges that differ.
	Compare *Compare `hcl:"compare,block"`
	// Give the edges of the saved networks a confidence and a false discovery rate.
	Bootstrap *Bootstrap `hcl:"bootstrap,block"`
	// Plot the held-out gain against the distance from events. An empty block takes the files' own annotations or
	// else detects transients.
	Events *Events `hcl:"events,block"`
	// Resources for --executor slurm.
	Slurm *Slurm `hcl:"slurm,block"`
}

type variableBlock struct {
	Name string `hcl:"name,label"`
	// The value unless --var gives one.
	Default cty.Value `hcl:"default,optional"`
	// What it is for.
	Description string    `hcl:"description,optional"`
	Range       hcl.Range `hcl:",def_range"`
}

type dataBlock struct {
	// Paths or globs, relative to the spec. {name} captures a tag.
	Files []string `hcl:"files"`
	// The table is in long form.
	Long    *longBlock `hcl:"long,block"`
	Options hcl.Body   `hcl:",remain"`
	Range   hcl.Range  `hcl:",def_range"`
}

type longBlock struct {
	// The column of variable names.
	Name string `hcl:"name"`
	// The column of values.
	Value string `hcl:"value"`
}

type pluginBlock struct {
	Name string `hcl:"name,label"`
	// The program, relative to the spec. Default: dcbn-plugin-NAME on the plugin path.
	Path string `hcl:"path,optional"`
	// The checksum that it must have.
	SHA256 string    `hcl:"sha256,optional"`
	Range  hcl.Range `hcl:",def_range"`
}

type sweepBlock struct {
	Name string `hcl:"name,label"`
	// The list of values.
	Values cty.Value `hcl:"values"`
	Range  hcl.Range `hcl:",def_range"`
}

// lateBlock is decoded once for each value of its sweeps.
type lateBlock struct {
	Name  string    `hcl:"name,label"`
	Body  hcl.Body  `hcl:",remain"`
	Range hcl.Range `hcl:",def_range"`
}

type modelBlock struct {
	Settings hcl.Body `hcl:",remain"`
	// Lists of columns. Within a slice, no edge runs from a later list to an earlier one.
	Tiers [][]string `hcl:"tiers,optional"`
	// A filter and its options, or "none". Several form a chain. Default: cointegration, and volatility for
	// returns. They follow the season filter.
	Filters []lateBlock `hcl:"filter,block"`
	// A marginal and its options; with columns = [...], for those only. Default smooth.
	Marginals []lateBlock `hcl:"marginal,block"`
	// The process and its options. Default network.
	Process *lateBlock `hcl:"process,block"`
	// A network's local copula. With several, each variable takes the best. Default gaussian.
	Copulas []lateBlock `hcl:"copula,block"`
	// A network's scorer. Default serial_bic.
	Scorer *lateBlock `hcl:"scorer,block"`
	// A network's search. Default auto.
	Search *lateBlock `hcl:"search,block"`
}

type baselineBlock struct {
	// Most parents of a variable, for dbn. Default 4.
	MaxParents *int `hcl:"max_parents,optional"`
}

// The methods of Evaluate.
const (
	Folds       = "folds"
	LeaveOut    = "leave_out"
	Holdout     = "holdout"
	WalkForward = "walk_forward"
)

// Evaluate says how rows are held out.
type Evaluate struct {
	Method string `hcl:"method,label" json:"method"`
	// Consecutive blocks, for folds and walk_forward. Default 5.
	Count *int `hcl:"count,optional" json:"count,omitempty"`
	// The last share of the rows that is scored: 0.2 for holdout, 0.5 for walk_forward.
	Fraction *float64 `hcl:"fraction,optional" json:"fraction,omitempty"`
	// Most training rows, for walk_forward. Default all earlier rows.
	Window *int `hcl:"window,optional" json:"window,omitempty"`
	// The tag whose values leave_out holds out in turn. Default "recording", which every recording has.
	Tag *string `hcl:"tag,optional" json:"tag,omitempty"`
	// Run a separate experiment for each value of this tag.
	Per   string    `hcl:"per,optional" json:"per,omitempty"`
	Range hcl.Range `hcl:",def_range" json:"-"`
}

// Forecast asks for an evaluation of forecasts.
type Forecast struct {
	// The length of each forecast. The last one ends with the data. Default 12.
	Steps int `hcl:"steps,optional" json:"steps"`
	// Another name for steps, as in dcbn forecast --horizon.
	Horizon int `hcl:"horizon,optional" json:"-"`
	// The number of forecasts. Default: as many as the last quarter of the rows holds, up to 20.
	Origins int `hcl:"origins,optional" json:"origins,omitempty"`
	// The rows from one origin to the next. Default: steps.
	Every int `hcl:"every,optional" json:"every,omitempty"`
	// The origins that a model serves before it is fitted again. Default: a quarter of them.
	Refit int `hcl:"refit,optional" json:"refit,omitempty"`
	// Most training rows. Default all earlier rows.
	Window int `hcl:"window,optional" json:"window,omitempty"`
	// The paths of each forecast. Default 400.
	Samples int `hcl:"samples,optional" json:"samples,omitempty"`
	// The naive baseline's period, in steps. Default: the shortest cycle that the training rows show, or else 1.
	Season int       `hcl:"season,optional" json:"season,omitempty"`
	Range  hcl.Range `hcl:",def_range" json:"-"`
}

// Classify asks for classification.
type Classify struct {
	// The tag that holds the class.
	Label string `hcl:"label" json:"label"`
	// A tag that groups the classes. It is decided from the same models.
	Coarse string `hcl:"coarse,optional" json:"coarse,omitempty"`
}

// Compare asks for a comparison of conditions.
type Compare struct {
	// The tag that holds the condition.
	Tag string `hcl:"tag" json:"tag"`
	// The tag of the animals or subjects, whose recordings count as one replicate. Units in several conditions are
	// paired. Default: the tag whose recordings resemble one another, or else "recording".
	Unit string `hcl:"unit,optional" json:"unit,omitempty"`
}

// Bootstrap asks for confidence in edges.
type Bootstrap struct {
	// Draws. Default 100.
	Count int `hcl:"count,optional" json:"count"`
	// Rows in a block. Default twice the root of their number.
	Block int       `hcl:"block,optional" json:"block,omitempty"`
	Range hcl.Range `hcl:",def_range" json:"-"`
}

// Events says where events come from.
type Events struct {
	// A CSV table with a column time, seconds or row (from 1), and recording if there are several.
	File string `hcl:"file,optional" json:"file,omitempty"`
	// A column that is not 0 at an event. It is not modelled.
	Column string `hcl:"column,optional" json:"column,omitempty"`
	// Names or globs of the columns in which to detect transients. Default all.
	Detect []string `hcl:"detect,optional" json:"detect,omitempty"`
	// The rise, in robust deviations, that makes a transient. Default 4.
	Threshold float64 `hcl:"threshold,optional" json:"threshold"`
	// How far the curve reaches on each side: steps or a duration. Default 20.
	Window string    `hcl:"window,optional" json:"window"`
	Range  hcl.Range `hcl:",def_range" json:"-"`
}

// Slurm holds the resources of each job of an array.
type Slurm struct {
	// Default: the cluster's.
	Partition string `hcl:"partition,optional"`
	// Default: the user's.
	Account string `hcl:"account,optional"`
	// Time limit, as sbatch reads it.
	Time string `hcl:"time,optional"`
	// Memory, such as "4G".
	Memory string `hcl:"memory,optional"`
	// Cores. Default 1.
	Cores int `hcl:"cores,optional"`
	// Most jobs that the tasks are packed into. Default 200.
	Array int `hcl:"array,optional"`
}
