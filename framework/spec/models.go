package spec

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/option"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// resultColumns are the names that a sweep's column in results.csv cannot have.
var resultColumns = []string{"model", "group", "fold", "steps", "bits_per_step", "gain", "edges", "seconds", "chosen"}

func (r *reader) readModels() hcl.Diagnostics {
	for _, s := range r.file.Sweeps {
		if s.Values.IsNull() || !s.Values.CanIterateElements() || s.Values.LengthInt() == 0 {
			return mistake(s.Range, "Invalid sweep", "values must be a list with at least one element.")
		}
		if slices.Contains(resultColumns, s.Name) {
			return mistake(s.Range, "Reserved name", "results.csv already has a column %q. Rename the sweep.", s.Name)
		}
		r.Sweeps = append(r.Sweeps, s.Name)
	}
	var ranges []hcl.Range
	variants := 0
	for k, block := range slices.Concat(r.file.Models, r.file.Baselines) {
		m := Model{Name: block.Name, Baseline: k >= len(r.file.Models)}
		if strings.TrimSpace(m.Name) == "" {
			return mistake(block.Range, "Empty name", "Give the model a name.")
		}
		points, diagnostics := r.points(block, maxVariants-variants)
		for _, point := range points {
			if point.Config, diagnostics = r.config(block, m.Baseline, point.values); diagnostics.HasErrors() {
				break
			}
			m.Variants = append(m.Variants, point.Variant)
		}
		if diagnostics.HasErrors() {
			return diagnostics
		}
		r.Models = append(r.Models, m)
		ranges = append(ranges, block.Range)
		variants = variants + len(points)
	}
	if len(r.file.Models) == 0 {
		r.imply()
	}
	return r.harmonize(ranges)
}

// imply adds the default model and auto, and the baselines unless some are named.
func (r *reader) imply() {
	configs := map[string]model.Config{"default": {}, "auto": {Auto: true}}
	names := []string{"default", "auto"}
	if len(r.Models) == 0 {
		maps.Copy(configs, r.catalog.Baselines)
		names = append(names, slices.Sorted(maps.Keys(r.catalog.Baselines))...)
	}
	for k, name := range names {
		r.Models = append(r.Models, Model{
			Name: name, Baseline: k >= 2, Implied: true, Variants: []Variant{{Config: configs[name]}},
		})
	}
}

// harmonize gives all models one smallest lag, seed and set of exogenous columns, and
// finds the history that they need.
func (r *reader) harmonize(ranges []hcl.Range) hcl.Diagnostics {
	minLag, shared := model.MaxLag, r.lags
	if len(shared) == 0 {
		shared = []int{1}
	}
	var exogenous []string
	for _, m := range r.Models {
		for _, v := range m.Variants {
			exogenous = append(exogenous, v.Config.Exogenous...)
			if len(r.lags) == 0 && len(v.Config.Lags) > 0 {
				minLag = min(minLag, slices.Min(v.Config.Lags))
			}
		}
	}
	if minLag == model.MaxLag {
		minLag = slices.Min(shared)
	} else {
		shared = []int{minLag}
	}
	r.MinLag = minLag
	r.Data.Exogenous = slices.Compact(slices.Sorted(slices.Values(exogenous)))
	for k, m := range r.Models {
		for i := range m.Variants {
			c := &m.Variants[i].Config
			if c.Lags == nil && len(r.lags) > 0 {
				c.Lags = shared
			}
			c.MinLag = minLag
			c.Seed = r.Seed
			c.Exogenous = slices.Compact(slices.Sorted(slices.Values(exogenous)))
			history, err := r.catalog.Check(*c)
			if err != nil {
				return mistake(append(ranges, r.file.LagsRange)[min(k, len(ranges))], "Invalid model", "%v.", err)
			}
			r.History = max(r.History, history)
		}
	}
	return nil
}

// point is one combination of sweep values.
type point struct {
	Variant
	values map[string]cty.Value
}

// points returns the combinations of the sweeps that a block mentions.
func (r *reader) points(block lateBlock, most int) ([]point, hcl.Diagnostics) {
	mentioned := map[string]hcl.Range{}
	_ = hclsyntax.VisitAll(block.Body.(*hclsyntax.Body), func(node hclsyntax.Node) hcl.Diagnostics {
		if e, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && e.Traversal.RootName() == "sweep" && len(e.Traversal) > 1 {
			if attribute, ok := e.Traversal[1].(hcl.TraverseAttr); ok {
				mentioned[attribute.Name] = e.Range()
			}
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(mentioned)) {
		if !slices.Contains(r.Sweeps, name) {
			return nil, unknown(mentioned[name], "sweep", name, r.Sweeps)
		}
	}
	points := []point{{Variant{Sweep: map[string]string{}}, map[string]cty.Value{}}}
	for _, s := range r.file.Sweeps {
		if _, ok := mentioned[s.Name]; !ok {
			continue
		}
		if len(points)*s.Values.LengthInt() > most {
			return nil, mistake(block.Range, "Sweep too large", "The models' sweeps come to more than the limit of %d variants.",
				maxVariants)
		}
		var wider []point
		labels := map[string]bool{}
		for _, p := range points {
			for _, value := range s.Values.AsValueSlice() {
				text, err := ctyjson.Marshal(value, value.Type())
				q := point{Variant{Sweep: maps.Clone(p.Sweep)}, maps.Clone(p.values)}
				q.values[s.Name] = value
				q.Sweep[s.Name] = strings.Trim(string(text), `"`)
				q.Label = strings.TrimPrefix(p.Label+"/"+s.Name+"="+q.Sweep[s.Name], "/")
				if err != nil || labels[q.Label] {
					return nil, mistake(s.Range, "Invalid sweep", "Each value must be finite, and listed once.")
				}
				wider, labels[q.Label] = append(wider, q), true
			}
		}
		points = wider
	}
	return points, nil
}

func (r *reader) config(block lateBlock, baseline bool, sweep map[string]cty.Value) (c model.Config,
	diagnostics hcl.Diagnostics) {
	context := r.context.NewChild()
	context.Variables = map[string]cty.Value{"sweep": cty.ObjectVal(sweep)}
	var settings Settings
	if baseline {
		settings, diagnostics = r.baseline(block, context)
	} else {
		c, settings, diagnostics = r.model(block, context)
	}
	if diagnostics.HasErrors() {
		return c, diagnostics
	}
	c, err := settings.Config(r.catalog, c, model.Config{}, r.rate)
	if err != nil {
		return c, mistake(block.Range, "Invalid lag", "%v.", err)
	}
	return c, diagnostics
}

func (r *reader) baseline(block lateBlock, context *hcl.EvalContext) (Settings, hcl.Diagnostics) {
	var b baselineBlock
	diagnostics := gohcl.DecodeBody(block.Body, context, &b)
	base, ok := r.catalog.Baselines[block.Name]
	if !ok {
		diagnostics = unknown(block.Range, "baseline", block.Name, slices.Sorted(maps.Keys(r.catalog.Baselines)))
	} else if b.MaxParents != nil && base.Scorer.Name == "" {
		diagnostics = mistake(block.Range, "Unsupported argument", "The baseline %q takes no max_parents.", block.Name)
	}
	return Settings{Preset: block.Name, Graph: GraphSettings{MaxParents: b.MaxParents}}, diagnostics
}

// model reads a model block: the families that it chooses, and its other settings.
func (r *reader) model(block lateBlock, context *hcl.EvalContext) (c model.Config, s Settings,
	diagnostics hcl.Diagnostics) {
	var b modelBlock
	if diagnostics = gohcl.DecodeBody(block.Body, context, &b); diagnostics.HasErrors() {
		return c, s, diagnostics
	}
	if _, diagnostics = decodeOptions(b.Settings, context, option.Fields(&s)); diagnostics.HasErrors() {
		return c, s, diagnostics
	}
	if _, err := r.catalog.Named(s.Preset); err != nil && s.Preset != "" {
		return c, s, unknown(block.Range, "preset", s.Preset, slices.Sorted(maps.Keys(r.catalog.Presets)))
	}
	choose := func(kind sdk.Kind, block *lateBlock) model.MarginalChoice {
		choice, more := r.choice(kind, block, context)
		diagnostics = append(diagnostics, more...)
		return choice
	}
	c.Constraints.Tiers = b.Tiers
	c.Process = choose(sdk.KindProcess, b.Process).Choice
	c.Scorer = choose(sdk.KindScorer, b.Scorer).Choice
	c.Search = choose(sdk.KindSearch, b.Search).Choice
	for _, filter := range b.Filters {
		c.Filters = append(c.Filters, choose(sdk.KindFilter, &filter).Choice)
	}
	for _, copula := range b.Copulas {
		c.Copulas = append(c.Copulas, choose(sdk.KindCopula, &copula).Choice)
	}
	general := func(m model.MarginalChoice) bool { return len(m.Columns) == 0 }
	for _, block := range b.Marginals {
		marginal := choose(sdk.KindMarginal, &block)
		if general(marginal) && slices.ContainsFunc(c.Marginals, general) {
			return c, s, mistake(block.Range, "Two marginals for all columns",
				"Give one of them columns = [...], or put them in separate models.")
		}
		c.Marginals = append(c.Marginals, marginal)
	}
	return c, s, diagnostics
}

// choice reads a family's block against the options that the family declares.
func (r *reader) choice(kind sdk.Kind, block *lateBlock, context *hcl.EvalContext) (c model.MarginalChoice,
	diagnostics hcl.Diagnostics) {
	if block == nil {
		return c, nil
	}
	c.Name = block.Name
	if kind == sdk.KindFilter && c.Name == model.NoFilter {
		return c, nil
	}
	family, err := r.catalog.Registry.Find(kind, block.Name)
	if missing, ok := errors.AsType[*registry.UnknownError](err); ok {
		diagnostics = unknown(block.Range, string(kind), block.Name, missing.Known)
		diagnostics[0].Detail += " A plugin must be in DCBN_PLUGIN_PATH or in a plugin block."
		return c, diagnostics
	} else if err != nil {
		return c, mistake(block.Range, "Plugin failed", "%v", err)
	}
	schema, options := &hcl.BodySchema{}, family.Info().Options
	for _, o := range options {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: o.Name})
	}
	if kind == sdk.KindMarginal {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: "columns"})
	}
	content, diagnostics := block.Body.Content(schema)
	if columns, ok := content.Attributes["columns"]; ok && kind == sdk.KindMarginal {
		diagnostics = append(diagnostics, gohcl.DecodeExpression(columns.Expr, context, &c.Columns)...)
	}
	for _, o := range options {
		if attribute, ok := content.Attributes[o.Name]; ok {
			value := reflect.New(reflect.TypeOf(o.Default))
			wrong := gohcl.DecodeExpression(attribute.Expr, context, value.Interface())
			if err := o.Check(value.Elem().Interface()); err != nil && !wrong.HasErrors() {
				wrong = mistake(attribute.Range, "Invalid option", "%v.", err)
			}
			c.Choice = c.Set(o.Name, value.Elem().Interface())
			diagnostics = append(diagnostics, wrong...)
		}
	}
	return c, diagnostics
}
