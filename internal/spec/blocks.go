package spec

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// The types here are the spec's grammar. Their doc tags are its manual.

// head is what must be known before the rest can be evaluated.
type head struct {
	Variables []variableBlock `hcl:"variable,block" doc:"A value that the spec reads as var.NAME, and that --var NAME=VALUE overrides."`
	Rest      hcl.Body        `hcl:",remain"`
}

type file struct {
	Lags      []string      `hcl:"lags,optional" doc:"Lags of every model and baseline: steps, or durations such as \"500ms\" when the rate is known. The smallest is the horizon, and no model sees a newer past. Default [1]."`
	LagsRange hcl.Range     `hcl:"lags,attr_range"`
	Seed      uint64        `hcl:"seed,optional" doc:"Seed of all that is random. Default 0."`
	Data      *dataBlock    `hcl:"data,block" doc:"The files, and how to read them."`
	Plugins   []pluginBlock `hcl:"plugin,block" doc:"A plugin that is not on the plugin path, or that must have a checksum."`
	Sweeps    []sweepBlock  `hcl:"sweep,block" doc:"Values that a model reads as sweep.NAME. A model is run for each value of the sweeps that it mentions."`
	Models    []lateBlock   `hcl:"model,block" doc:"A model to compare. Without any, the spec runs the default model, auto and the baselines."`
	Baselines []lateBlock   `hcl:"baseline,block" doc:"A baseline: independent, mvg, tmvg, dbn or dcc."`
	Evaluate  *Evaluate     `hcl:"evaluate,block" doc:"How rows are held out: folds (the default), leave_out, holdout or walk_forward."`
	Classify  *Classify     `hcl:"classify,block" doc:"Classify the held-out recordings, with one model for each class."`
	Compare   *Compare      `hcl:"compare,block" doc:"Compare conditions with the first model: each one's model on the others' data, and the edges that differ."`
	Bootstrap *Bootstrap    `hcl:"bootstrap,block" doc:"Give the edges of the saved networks a confidence and a false discovery rate."`
	Events    *Events       `hcl:"events,block" doc:"Plot the held-out gain against the distance from events. An empty block takes the files' own annotations or else detects transients."`
	Slurm     *Slurm        `hcl:"slurm,block" doc:"Resources for --executor slurm."`
}

type variableBlock struct {
	Name        string    `hcl:"name,label"`
	Default     cty.Value `hcl:"default,optional" doc:"The value unless --var gives one."`
	Description string    `hcl:"description,optional" doc:"What it is for."`
	Range       hcl.Range `hcl:",def_range"`
}

type dataBlock struct {
	Files     []string   `hcl:"files" doc:"Paths or globs, relative to the spec. {name} captures a tag."`
	Prepare   []string   `hcl:"prepare,optional" doc:"Steps: log_returns, diff, standardize_each, detrend_each, downsample:N."`
	Columns   []string   `hcl:"columns,optional" doc:"Names or globs of the columns to model. Default all that are numeric."`
	Exclude   []string   `hcl:"exclude,optional" doc:"Names or globs of columns to leave out."`
	Time      string     `hcl:"time,optional" doc:"The time column, or \"none\". Default: found."`
	Sequence  string     `hcl:"sequence,optional" doc:"The column that tells recordings apart."`
	Rate      float64    `hcl:"rate,optional" doc:"Rows per second."`
	Missing   []string   `hcl:"missing,optional" doc:"Further marks of a missing cell."`
	From      string     `hcl:"from,optional" doc:"The first time to keep, in quotes."`
	To        string     `hcl:"to,optional" doc:"The last time to keep, in quotes."`
	Transpose *bool      `hcl:"transpose,optional" doc:"Whether the variables are in rows."`
	Tags      string     `hcl:"tags,optional" doc:"A CSV table of file names and their tags."`
	Sheet     string     `hcl:"sheet,optional" doc:"The sheet of a workbook."`
	Variable  string     `hcl:"variable,optional" doc:"The array of a MAT or NPZ file."`
	Table     int        `hcl:"table,optional" doc:"Which of a file's tables to read, from 1."`
	Split     int        `hcl:"split,optional" doc:"Rows in each sequence of a file that stacks them."`
	Decimal   string     `hcl:"decimal,optional" doc:"\"point\" or \"comma\". Default: found."`
	DateOrder string     `hcl:"date_order,optional" doc:"\"dmy\", \"mdy\" or \"ymd\". Default: found."`
	KeepFlat  bool       `hcl:"keep_flat,optional" doc:"Keep long stretches in which no variable moves."`
	Long      *longBlock `hcl:"long,block" doc:"The table is in long form."`
	Range     hcl.Range  `hcl:",def_range"`
}

type longBlock struct {
	Name  string `hcl:"name" doc:"The column of variable names."`
	Value string `hcl:"value" doc:"The column of values."`
}

type pluginBlock struct {
	Name   string    `hcl:"name,label"`
	Path   string    `hcl:"path,optional" doc:"The program, relative to the spec. Default: dcbn-plugin-NAME on the plugin path."`
	SHA256 string    `hcl:"sha256,optional" doc:"The checksum that it must have."`
	Range  hcl.Range `hcl:",def_range"`
}

type sweepBlock struct {
	Name   string    `hcl:"name,label"`
	Values cty.Value `hcl:"values" doc:"The list of values."`
	Range  hcl.Range `hcl:",def_range"`
}

// lateBlock is decoded once for each value of its sweeps.
type lateBlock struct {
	Name  string    `hcl:"name,label"`
	Body  hcl.Body  `hcl:",remain"`
	Range hcl.Range `hcl:",def_range"`
}

type modelBlock struct {
	Auto        bool        `hcl:"auto,optional" doc:"Choose what the block leaves out by validation inside the training rows."`
	Preset      string      `hcl:"preset,optional" doc:"Start from a preset: \"returns\" or \"paper\"."`
	Lags        *[]string   `hcl:"lags,optional" doc:"Lags of its own, none below the horizon. [] is a model without a past."`
	MaxParents  *float64    `hcl:"max_parents,optional" doc:"Short for the search's option."`
	PointMasses *bool       `hcl:"point_masses,optional" doc:"Give heavily repeated values a probability of their own. Default true."`
	Exogenous   []string    `hcl:"exogenous,optional" doc:"Columns that may be parents but are not modelled. All models of the run then condition on them."`
	Require     []string    `hcl:"require,optional" doc:"Edges that the graph must have: \"FROM -> TO\" at every lag, or \"FROM@LAG -> TO\". * and ? are wildcards."`
	Forbid      []string    `hcl:"forbid,optional" doc:"Edges that it must not have."`
	Tiers       [][]string  `hcl:"tiers,optional" doc:"Lists of columns. Within a slice, no edge runs from a later list to an earlier one."`
	Filter      *lateBlock  `hcl:"filter,block" doc:"The filter and its options. Default none."`
	Marginals   []lateBlock `hcl:"marginal,block" doc:"A marginal and its options; with columns = [...], for those only. Default smooth."`
	Process     *lateBlock  `hcl:"process,block" doc:"The process and its options. Default network."`
	Copulas     []lateBlock `hcl:"copula,block" doc:"A network's local copula. With several, each variable takes the best. Default gaussian."`
	Scorer      *lateBlock  `hcl:"scorer,block" doc:"A network's scorer. Default serial_bic."`
	Search      *lateBlock  `hcl:"search,block" doc:"A network's search. Default auto."`
}

type baselineBlock struct {
	MaxParents *float64 `hcl:"max_parents,optional" doc:"Most parents of a variable, for dbn. Default 4."`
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
	Method   string    `hcl:"method,label" json:"method"`
	Count    *int      `hcl:"count,optional" json:"count,omitempty" doc:"Consecutive blocks, for folds and walk_forward. Default 5."`
	Fraction *float64  `hcl:"fraction,optional" json:"fraction,omitempty" doc:"The last share of the rows that is scored: 0.2 for holdout, 0.5 for walk_forward."`
	Window   *int      `hcl:"window,optional" json:"window,omitempty" doc:"Most training rows, for walk_forward. Default all earlier rows."`
	Tag      *string   `hcl:"tag,optional" json:"tag,omitempty" doc:"The tag whose values leave_out holds out in turn. Default \"recording\", which every recording has."`
	Per      string    `hcl:"per,optional" json:"per,omitempty" doc:"Run a separate experiment for each value of this tag."`
	Range    hcl.Range `hcl:",def_range" json:"-"`
}

// Classify asks for classification.
type Classify struct {
	Label  string `hcl:"label" json:"label" doc:"The tag that holds the class."`
	Coarse string `hcl:"coarse,optional" json:"coarse,omitempty" doc:"A tag that groups the classes. It is decided from the same models."`
}

// Compare asks for a comparison of conditions.
type Compare struct {
	Tag string `hcl:"tag" json:"tag" doc:"The tag that holds the condition."`
}

// Bootstrap asks for confidence in edges.
type Bootstrap struct {
	Count int       `hcl:"count,optional" json:"count" doc:"Draws. Default 100."`
	Block int       `hcl:"block,optional" json:"block,omitempty" doc:"Rows in a block. Default twice the root of their number."`
	Range hcl.Range `hcl:",def_range" json:"-"`
}

// Events says where events come from.
type Events struct {
	File      string    `hcl:"file,optional" json:"file,omitempty" doc:"A CSV table with a column time, seconds or row (from 1), and recording if there are several."`
	Column    string    `hcl:"column,optional" json:"column,omitempty" doc:"A column that is not 0 at an event. It is not modelled."`
	Detect    []string  `hcl:"detect,optional" json:"detect,omitempty" doc:"Names or globs of the columns in which to detect transients. Default all."`
	Threshold float64   `hcl:"threshold,optional" json:"threshold" doc:"The rise, in robust deviations, that makes a transient. Default 4."`
	Window    string    `hcl:"window,optional" json:"window" doc:"How far the curve reaches on each side: steps or a duration. Default 20."`
	Range     hcl.Range `hcl:",def_range" json:"-"`
}

// Slurm holds the resources of each job of an array.
type Slurm struct {
	Partition string `hcl:"partition,optional" doc:"Default: the cluster's."`
	Account   string `hcl:"account,optional" doc:"Default: the user's."`
	Time      string `hcl:"time,optional" doc:"Time limit, as sbatch reads it."`
	Memory    string `hcl:"memory,optional" doc:"Memory, such as \"4G\"."`
	Cores     int    `hcl:"cores,optional" doc:"Cores. Default 1."`
	Array     int    `hcl:"array,optional" doc:"Most jobs that the tasks are packed into. Default 200."`
}
