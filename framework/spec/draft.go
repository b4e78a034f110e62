package spec

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/option"
)

const draftModels = `
# The steps back in time that every model may look.
lags = [1]

# Without a model block, dcbn compares its default model, auto and the baselines.
# To choose for yourself (see dcbn families):
#
# model "mine" {
#   marginal "skew_student" {}
#   copula "student" {}
#   max_parents = 3
# }
# baseline "dbn" {}

# To judge forecasts of many steps as well:
#
# forecast { steps = 12 }
`

// Draft returns a commented spec, to be saved at path, for a set that was read
// from the patterns.
func Draft(path string, patterns []string, set *dataset.Set) []byte {
	o := set.Options
	var b strings.Builder
	comment := func(format string, args ...any) {
		b.WriteString("# " + strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ") + "\n")
	}
	attribute := func(name string, value any) {
		if v := reflect.ValueOf(value); !v.IsZero() {
			kind, _ := gocty.ImpliedType(value) // all are plain values
			plain, _ := gocty.ToCtyValue(value, kind)
			fmt.Fprintf(&b, "%s = %s\n", name, literal(plain))
		}
	}
	comment("%d variables in %d rows: %s", len(set.Names), set.Rows(),
		strings.Join(append(slices.Clone(set.Names[:min(len(set.Names), 6)]), "...")[:min(len(set.Names), 7)], ", "))
	b.WriteString("data {\n")
	files := make([]string, len(patterns))
	for k, pattern := range patterns {
		files[k] = beside(path, pattern)
	}
	attribute("files", files)
	prices := !slices.ContainsFunc(set.Columns, func(x []float64) bool { return !dataset.LooksLikePrices(x) })
	if len(o.Prepare) == 0 && prices {
		comment("Every column looks like a price, so its returns are modelled.")
		o.Prepare = []string{dataset.LogReturns}
	}
	if o.Tags != "" {
		o.Tags = beside(path, o.Tags)
	}
	for _, field := range option.Fields(&o) {
		attribute(field.Name, field.Get())
	}
	if o.Upright {
		b.WriteString("transpose = false\n")
	}
	if o.LongName != "" {
		fmt.Fprintf(&b, "long {\nname = %s\nvalue = %s\n}\n", literal(cty.StringVal(o.LongName)),
			literal(cty.StringVal(o.LongValue)))
	}
	for _, column := range set.LeftOut[:min(len(set.LeftOut), 10)] {
		comment("Not modelled: %s (%s)", column.Name, column.Reason)
	}
	for _, note := range set.Notes[:min(len(set.Notes), 10)] {
		if !prices {
			comment("Check: %s", note)
		}
	}
	b.WriteString("}\n" + draftModels + "\n")

	tag := cmp.Or(append(slices.Sorted(maps.Keys(set.Sequences[0].Tags)), dataset.Recording)...)
	if groups, _ := set.Groups(tag); len(groups) >= 3 && len(groups) <= 20 {
		fmt.Fprintf(&b, "# Each value of the tag is held out in turn.\nevaluate \"leave_out\" {\ntag = %s\n}\n",
			literal(cty.StringVal(tag)))
	} else {
		b.WriteString("# Each of five consecutive blocks of rows is held out in turn.\nevaluate \"folds\" {\ncount = 5\n}\n")
	}
	return hclwrite.Format([]byte(b.String()))
}

func literal(v cty.Value) []byte { return hclwrite.TokensForValue(v).Bytes() }

// beside returns a path as a spec at specPath must write it.
func beside(specPath, path string) string {
	from, _ := filepath.Abs(filepath.Dir(specPath))
	to, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(from, to); err == nil && !filepath.IsAbs(path) {
		to = relative
	}
	return filepath.ToSlash(to)
}
