package spec

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/host"
	"github.com/dcbn/dcbn/internal/option"
)

// reader turns a parsed file into a Spec.
type reader struct {
	*Spec
	file    file
	context *hcl.EvalContext
	catalog *model.Catalog
	lags    []int
	rate    func() (float64, error)
}

// Read reads a spec. variables override the defaults of its variable blocks, and
// open returns the catalog that holds the plugins it declares.
func Read(path string, variables map[string]string, open func([]host.Plugin) *model.Catalog) (*Spec, error) {
	source, err := readSource(path)
	if err != nil {
		return nil, err
	}
	r := &reader{Spec: &Spec{Path: path, Source: string(source), Variables: variables}}
	body, diagnostics := parse(source, path)
	for _, step := range []func() hcl.Diagnostics{
		func() hcl.Diagnostics { return duplicates(body) },
		func() hcl.Diagnostics { return r.decode(body) },
		r.readData, r.readEvaluate, r.readAnalyses, r.readForecast,
		func() hcl.Diagnostics { r.catalog = open(r.plugins()); return r.readModels() },
	} {
		if !diagnostics.HasErrors() {
			diagnostics = step()
		}
	}
	if diagnostics.HasErrors() {
		return nil, Error{diagnostics, path, source}
	}
	return r.Spec, nil
}

// duplicates finds two blocks with one name, which HCL allows. Models and
// baselines share their names, and their files may lie where case does not count.
func duplicates(body *hclsyntax.Body) hcl.Diagnostics {
	seen := map[[2]string]hcl.Range{}
	for _, block := range body.Blocks {
		if len(block.Labels) != 1 {
			continue
		}
		key := [2]string{block.Type, block.Labels[0]}
		if block.Type == "baseline" || block.Type == "model" {
			key = [2]string{"model", strings.ToLower(block.Labels[0])}
		}
		if first, ok := seen[key]; ok {
			return mistake(block.DefRange(), "Duplicate name", "%q is already declared on line %d. Give each its own name.",
				block.Labels[0], first.Start.Line)
		}
		seen[key] = block.DefRange()
	}
	return nil
}

func (r *reader) decode(body *hclsyntax.Body) hcl.Diagnostics {
	r.context = &hcl.EvalContext{Functions: map[string]function.Function{"range": stdlib.RangeFunc,
		"concat": stdlib.ConcatFunc}}
	var h head
	if diagnostics := gohcl.DecodeBody(body, r.context, &h); diagnostics.HasErrors() {
		return diagnostics
	}
	values := map[string]cty.Value{}
	for _, v := range h.Variables {
		values[v.Name] = v.Default
		if text, ok := r.Variables[v.Name]; ok {
			var diagnostics hcl.Diagnostics
			if values[v.Name], diagnostics = override(v, text); diagnostics.HasErrors() {
				return diagnostics
			}
		} else if v.Default.IsNull() {
			return mistake(v.Range, "Variable without a value", "Give it a default, or run with --var %s=VALUE.", v.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		if _, ok := values[name]; !ok {
			return unknown(body.MissingItemRange(), "variable", name, slices.Sorted(maps.Keys(values)))
		}
	}
	r.context.Variables = map[string]cty.Value{"var": cty.ObjectVal(values)}
	diagnostics := gohcl.DecodeBody(h.Rest, r.context, &r.file)
	if !diagnostics.HasErrors() && r.file.Data == nil {
		return mistake(body.MissingItemRange(), "No data", `A spec needs a block such as data { files = ["x.csv"] }.`)
	}
	r.Seed = r.file.Seed
	return diagnostics
}

// override reads a --var as text, unless the variable's default is something else.
func override(v variableBlock, text string) (cty.Value, hcl.Diagnostics) {
	if v.Default.IsNull() || v.Default.Type() == cty.String {
		return cty.StringVal(text), nil
	}
	body, diagnostics := parse([]byte("value = "+text), "--var "+v.Name)
	if !diagnostics.HasErrors() {
		value, diagnostics := body.Attributes["value"].Expr.Value(nil)
		if _, err := convert.Convert(value, v.Default.Type()); !diagnostics.HasErrors() &&
			(err == nil || !v.Default.Type().IsPrimitiveType()) {
			return value, nil
		}
	}
	return cty.NilVal, mistake(v.Range, "Unsuitable --var", "%q is not a %s, as the default is.",
		text, v.Default.Type().FriendlyName())
}

// near makes a path relative to the spec.
func (r *reader) near(path string) string {
	if path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(r.Path), path)
}

func (r *reader) plugins() (plugins []host.Plugin) {
	for _, p := range r.file.Plugins {
		plugins = append(plugins, host.Plugin{Name: p.Name, Path: r.near(p.Path), SHA256: p.SHA256})
	}
	return plugins
}

// decodeDataOptions reads the attributes that dataset.Options declares.
func (r *reader) decodeDataOptions(body hcl.Body) hcl.Diagnostics {
	given, diagnostics := decodeOptions(body, r.context, option.Fields(&r.Data))
	r.Data.Upright = given["transpose"] != nil && !r.Data.Transpose
	r.Data.Tags = r.near(r.Data.Tags)
	return diagnostics
}

func (r *reader) readData() hcl.Diagnostics {
	b := r.file.Data
	if diagnostics := r.decodeDataOptions(b.Options); diagnostics.HasErrors() {
		return diagnostics
	}
	if b.Long != nil {
		r.Data.LongName, r.Data.LongValue = b.Long.Name, b.Long.Value
	}
	for _, pattern := range b.Files {
		r.Files = append(r.Files, r.near(pattern))
	}
	if len(r.Files) == 0 {
		return mistake(b.Range, "No files", "List at least one under files.")
	}
	if err := r.Data.Check(); err != nil {
		return mistake(b.Range, "Invalid data options", "%v.", err)
	}
	r.rate = sync.OnceValues(func() (float64, error) {
		if r.Data.Rate > 0 && len(r.Data.Prepare) == 0 {
			return r.Data.Rate, nil
		}
		set, err := dataset.Read(r.Files, r.Data)
		if err != nil {
			return 0, err
		}
		return set.Rate, nil
	})
	var err error
	if r.lags, err = Lags(r.file.Lags, r.rate); err != nil {
		return mistake(r.file.LagsRange, "Invalid lag", "%v.", err)
	}
	return nil
}

func (r *reader) readEvaluate() hcl.Diagnostics {
	e := cmp.Or(r.file.Evaluate, &Evaluate{Method: Folds})
	if r.file.Evaluate == nil && r.file.Classify != nil {
		e.Method = LeaveOut
	}
	defaults, ok := map[string]Evaluate{
		Folds: {Count: new(5)}, LeaveOut: {Tag: new("recording")}, Holdout: {Fraction: new(0.2)},
		WalkForward: {Count: new(5), Fraction: new(0.5), Window: new(0)},
	}[e.Method]
	if !ok {
		return unknown(e.Range, "evaluation", e.Method, []string{Folds, LeaveOut, Holdout, WalkForward})
	}
	for name, stray := range map[string]bool{
		"count": e.Count != nil && defaults.Count == nil, "fraction": e.Fraction != nil && defaults.Fraction == nil,
		"window": e.Window != nil && defaults.Window == nil, "tag": e.Tag != nil && defaults.Tag == nil,
	} {
		if stray {
			return mistake(e.Range, "Unsupported argument", "%q takes no %s.", e.Method, name)
		}
	}
	e.Count = cmp.Or(e.Count, defaults.Count)
	e.Fraction = cmp.Or(e.Fraction, defaults.Fraction)
	e.Window = cmp.Or(e.Window, defaults.Window)
	e.Tag = cmp.Or(e.Tag, defaults.Tag)
	r.Evaluate = *e
	switch step := r.Data.ReadsAhead(); {
	case e.Count != nil && (*e.Count < 1 || *e.Count > maxVariants || *e.Count == 1 && e.Method == Folds):
		return mistake(e.Range, "Invalid count", "count must be between 2 and %d.", maxVariants)
	case e.Fraction != nil && !(*e.Fraction > 0 && *e.Fraction < 1):
		return mistake(e.Range, "Invalid fraction", "fraction must be between 0 and 1.")
	case e.Window != nil && *e.Window < 0:
		return mistake(e.Range, "Invalid window", "window must be a number of rows.")
	case e.Method == WalkForward && step != "":
		return mistake(e.Range, "Future in the past",
			"%s reads each sequence to its end, so walk_forward cannot use it. Remove it from prepare.", step)
	case r.file.Classify != nil && e.Method != LeaveOut:
		return mistake(e.Range, "Unsuitable evaluation", "classify holds out whole recordings. Use leave_out.")
	}
	return nil
}

func (r *reader) readAnalyses() hcl.Diagnostics {
	r.Positions = r.near(r.file.Positions)
	r.Classify = r.file.Classify
	r.Compare = r.file.Compare
	r.Bootstrap = r.file.Bootstrap
	r.Events = r.file.Events
	r.Slurm = *cmp.Or(r.file.Slurm, &Slurm{})
	if r.Classify != nil {
		r.Evaluate.Per = cmp.Or(r.Evaluate.Per, r.Classify.Label)
	}
	r.Data.TagColumns = r.tags()
	if b := r.Bootstrap; b != nil {
		b.Count = cmp.Or(b.Count, 100)
		if b.Count < 1 || b.Count > 10*maxVariants || b.Block < 0 {
			return mistake(b.Range, "Invalid bootstrap", "count must be between 1 and %d, and block a number of rows.",
				10*maxVariants)
		}
	}
	if e := r.Events; e != nil {
		e.File = r.near(e.File)
		e.Threshold = cmp.Or(e.Threshold, 4)
		e.Window = cmp.Or(e.Window, "20")
		if _, err := Steps(e.Window, r.rate); err != nil {
			return mistake(e.Range, "Invalid window", "%v.", err)
		}
		if e.File != "" && e.Column != "" || e.Detect != nil && e.File+e.Column != "" ||
			!(e.Threshold > 0 && e.Threshold < 1e6) {
			return mistake(e.Range, "Invalid events", "Give at most one of file, column and detect, and a positive threshold.")
		}
	}
	return nil
}

func (r *reader) readForecast() hcl.Diagnostics {
	f := r.file.Forecast
	if f == nil {
		return nil
	}
	r.Forecast = f
	if err := f.Complete(r.Data); err != nil {
		return mistake(f.Range, "Invalid forecast", "%v.", err)
	}
	return nil
}

// Complete sets the Steps, and checks the block against its limits and against the way the data are prepared.
func (f *Forecast) Complete(data dataset.Options) error {
	f.Steps = cmp.Or(f.Steps, f.Horizon, 12)
	counts := []int{f.Steps, f.Origins, f.Every, f.Refit, f.Window, f.Samples, f.Season}
	switch step := data.ReadsAhead(); {
	case f.Horizon != 0 && f.Horizon != f.Steps:
		return errors.New("horizon is another name for steps; keep one")
	case slices.Min(counts) < 0 || slices.Max(counts) > math.MaxInt32:
		return errors.New("the numbers of a forecast must be counts, from 1")
	case f.Origins > maxVariants || float64(f.Steps)*float64(cmp.Or(f.Samples, 400)) > maxDraws || f.Samples > maxSamples:
		return fmt.Errorf("the forecast is too large: the limits are %d origins, %d samples, and %.0e steps × samples",
			maxVariants, maxSamples, maxDraws)
	case step != "":
		return fmt.Errorf("%s reads each sequence to its end, so a forecast cannot use it; remove it from prepare", step)
	}
	return nil
}

// tags returns those that the spec names, any of which may be a column.
func (r *reader) tags() []string {
	tags := []string{r.Evaluate.Per, *cmp.Or(r.Evaluate.Tag, new(""))}
	if c := r.Classify; c != nil {
		tags = append(tags, c.Label, c.Coarse)
	}
	if c := r.Compare; c != nil {
		tags = append(tags, c.Tag, c.Unit)
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == "" || tag == dataset.Recording })
	return slices.Compact(slices.Sorted(slices.Values(tags)))
}
