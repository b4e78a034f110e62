package spec_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/profile"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/option"
	"github.com/dcbn/dcbn/sdk"
)

const referenceHead = `# Spec reference

<!-- Generated from the schemas: DCBN_UPDATE=1 go test ./framework/spec -->

A spec is an HCL file, and needs only ` + "`data { files = [\"x.csv\"] }`" + `. Expressions may use ` +
	"`var.NAME`, `range` and `concat`" + `,
and inside a model ` + "`sweep.NAME`" +
	`. The examples are in [specs/](../specs). On the command line a family's options follow its
name: ` + "`--marginal histogram:bins=30`" + `.

## Top level

`

// comments holds the comment on each field in blocks.go, by "type.Field".
var comments = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	file := check.Must(parser.ParseFile(token.NewFileSet(), "blocks.go", nil, parser.ParseComments))
	for node := range ast.Preorder(file) {
		if t, ok := node.(*ast.TypeSpec); ok {
			for _, field := range t.Type.(*ast.StructType).Fields.List {
				all[t.Name.Name+"."+field.Names[0].Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
			}
		}
	}
	return all
})

// entries writes the table of a block's attributes and inner blocks.
func entries(b *strings.Builder, types ...reflect.Type) (blocks []reflect.StructField) {
	b.WriteString("| Name | Meaning |\n| --- | --- |\n")
	for _, t := range types {
		for field := range t.Fields() {
			name, kind, _ := strings.Cut(field.Tag.Get("hcl"), ",")
			if doc := comments()[t.Name()+"."+field.Name]; doc != "" {
				if kind == "block" {
					blocks = append(blocks, field)
					name += " {}"
					if strings.Contains(string(field.Type.Elem().Field(0).Tag), ",label") {
						name = strings.Replace(name, " ", ` "NAME" `, 1)
					}
				}
				fmt.Fprintf(b, "| `%s` | %s |\n", name, strings.ReplaceAll(doc, "*", `\*`))
			}
		}
		options := map[string]any{"dataBlock": &dataset.Options{}, "modelBlock": &spec.Settings{}}[t.Name()]
		if options != nil {
			for _, field := range option.Fields(options) {
				fmt.Fprintf(b, "| `%s` | %s |\n", field.Name, strings.ReplaceAll(field.Sentence(), "*", `\*`))
			}
		}
	}
	return blocks
}

func reference() string {
	var b strings.Builder
	b.WriteString(referenceHead)
	for blocks := entries(&b, spec.Grammar.Head, spec.Grammar.File); len(blocks) > 0; blocks = blocks[1:] {
		name, _, _ := strings.Cut(blocks[0].Tag.Get("hcl"), ",")
		body, ok := map[string]reflect.Type{"model": spec.Grammar.Model, "baseline": spec.Grammar.Baseline}[name]
		if !ok {
			body = blocks[0].Type.Elem()
		}
		if body.Name() != "lateBlock" { // a family's options come below
			fmt.Fprintf(&b, "\n### %s\n\n", name)
			blocks = slices.Insert(blocks, 1, entries(&b, body)...)
		}
	}
	catalog := dcbn.NewCatalog(dcbn.Builtins())
	b.WriteString("\n## Families\n")
	for _, kind := range []sdk.Kind{sdk.KindMarginal, sdk.KindCopula, sdk.KindFilter,
		sdk.KindProcess, sdk.KindScorer, sdk.KindSearch} {
		fmt.Fprintf(&b, "\n### %s\n\n| Name | What | Options, with their defaults |\n| --- | --- | --- |\n", kind)
		for _, family := range catalog.Registry.Builtin() {
			if info := family.Info(); info.Kind == kind {
				var options []string
				for _, o := range info.Options {
					options = append(options, strings.TrimSuffix(fmt.Sprintf("`%s = %#v`: %s (%s)", o.Name, o.Default,
						o.Doc, strings.Join(o.Choices, ", ")), " ()"))
				}
				fmt.Fprintf(&b, "| `%s` | %s | %s |\n", info.Name, info.Summary, strings.Join(options, "<br>"))
			}
		}
	}
	b.WriteString("\n## Baselines and presets\n\n| Name | Model |\n| --- | --- |\n")
	for _, named := range []map[string]dcbn.Config{catalog.Baselines, catalog.Presets} {
		for _, name := range slices.Sorted(maps.Keys(named)) {
			complete, _, _ := catalog.Resolve(named[name], profile.Profile{})
			fmt.Fprintf(&b, "| `%s` | %s |\n", name, catalog.Describe(complete))
		}
	}
	return b.String()
}

func TestTheReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/reference.md"
	if os.Getenv("DCBN_UPDATE") != "" {
		check.File(t, "", path, reference())
	}
	if strings.ReplaceAll(string(check.Must(os.ReadFile(path))), "\r", "") != reference() {
		t.Error("docs/reference.md is out of date; run DCBN_UPDATE=1 go test ./framework/spec")
	}
}
