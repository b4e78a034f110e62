package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/sdk"
)

// drawsPerTask keeps a bootstrap task worth the fitting of its marginals.
const drawsPerTask = 10

// fitted is a model's variants, fitted to all rows of a group.
type fitted struct {
	Models []json.RawMessage
	// Portraits is empty for a baseline.
	Portraits []*assess.Portrait
}

// fitting is the jobs of a model in a group: its fit, and its bootstrap.
type fitting struct {
	group *group
	fit   job[fitted]
	draws []job[[]stability.Draw]
}

// planModels fits every model to all rows of every group, to be saved and shown.
func planModels(p *Plan) (merge, error) {
	fittings := make([][]fitting, len(p.Spec.Models))
	for k, m := range p.Spec.Models {
		for _, g := range p.groups {
			fittings[k] = append(fittings[k], p.newFitting(m, g))
		}
	}
	return func(m *merger) error {
		for k, candidate := range p.Spec.Models {
			if err := p.saveModels(m, candidate, fittings[k]); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func (p *Plan) newFitting(m spec.Model, g *group) fitting {
	// A saved model also holds how its data were read, and where they ended.
	end := []any{g.set.TimeLabel(g.set.Rows() - 1), g.set.FutureLabels(2), fmt.Sprint(g.set.LastLevels())}
	depends := []any{g.digest(), m.Variants, m.Baseline, g.set.Options, end}
	fit := func(ctx context.Context) (fitted, error) { return p.fit(ctx, m, g) }
	f := fitting{group: g, fit: newJob(p, "fit", m, []string{g.name}, depends, fit)}
	b := p.Spec.Bootstrap
	if b == nil || m.Baseline {
		return f
	}
	config := m.Last().Config
	for first := 0; first < b.Count; first += drawsPerTask {
		end := min(first+drawsPerTask, b.Count)
		words := []string{g.name, fmt.Sprintf("draws %d-%d", first+1, end)}
		draw := func(ctx context.Context) ([]stability.Draw, error) { return p.draw(ctx, config, g, first, end) }
		f.draws = append(f.draws, newJob(p, "bootstrap", m, words, []any{g.digest(), config, b.Block, first, end}, draw))
	}
	return f
}

func (p *Plan) fit(ctx context.Context, m spec.Model, g *group) (result fitted, err error) {
	err = p.eachVariant(ctx, m, g.set, (*model.Trainer).Fit, func(_ int, learned *model.Model) error {
		data, err := json.Marshal(learned)
		result.Models = append(result.Models, data)
		if err != nil || m.Baseline {
			return err
		}
		portrait, err := assess.NewPortrait(learned, p.catalog.Registry, g.set)
		result.Portraits = append(result.Portraits, portrait)
		return err
	})
	return result, err
}

// draw returns no draws for a dense process.
func (p *Plan) draw(ctx context.Context, config model.Config, g *group, first,
	end int) (draws []stability.Draw, err error) {
	trainer, err := p.catalog.Trainer(g.set)
	for k := first; err == nil && k < end; k++ {
		var d stability.Draw
		if d, err = stability.NewDraw(ctx, trainer, config, p.Spec.Bootstrap.Block, k); errors.Is(err, stability.ErrDense) {
			return nil, nil
		}
		draws = append(draws, d)
	}
	return draws, err
}

// saveModels writes a model's files, and the consensus of its groups' graphs. The best variant
// stands for the model, and the report also shows the one that was bootstrapped.
func (p *Plan) saveModels(m *merger, candidate spec.Model, fittings []fitting) error {
	last := len(candidate.Variants) - 1
	best := last
	if s := m.best(candidate.Name); s != nil {
		best = slices.IndexFunc(candidate.Variants, func(v spec.Variant) bool { return candidate.Title(v) == s.Title })
	}
	title := candidate.Title(candidate.Variants[best])
	var graphs [][]sdk.Edge
	for k, f := range fittings {
		result, ok := f.fit.get(m)
		if !ok {
			continue
		}
		if err := p.annotate(m, &result, f.draws); err != nil {
			return err
		}
		for v, data := range result.Models {
			write := func(w io.Writer) error { return model.WriteSealed(w, data) }
			if err := m.folder.Write(p.modelPath(f.group, candidate, candidate.Variants[v]), write); err != nil {
				return err
			}
		}
		if candidate.Baseline {
			continue
		}
		for v, portrait := range result.Portraits {
			portrait.Title, portrait.Group = candidate.Title(candidate.Variants[v]), f.group.name
		}
		portrait := result.Portraits[best]
		if portrait.Graph != nil {
			graphs = append(graphs, portrait.Graph.Edges)
		}
		// The report shows each model's first group, and others while it stays small.
		const mostShown, overhead = 2000, 30
		if k == 0 || len(m.Portraits)*(len(portrait.Marginals)+overhead) < mostShown {
			m.Portraits = append(m.Portraits, portrait)
			if len(f.draws) > 0 && best != last {
				m.Portraits = append(m.Portraits, result.Portraits[last])
			}
		}
	}
	if len(graphs) < 2 {
		return nil
	}
	consensus := graph.Graph{Names: p.whole.set.Names, Edges: stability.Consensus(graphs, 0.5)}
	m.Portraits = append(m.Portraits, &assess.Portrait{Title: title, Group: "consensus", Graph: &consensus})
	m.tables[path.Join("consensus", fileName(candidate.Name))] = consensus.Table()
	return nil
}

// annotate gives the edges of the last variant what the bootstrap found.
func (p *Plan) annotate(m *merger, result *fitted, jobs []job[[]stability.Draw]) error {
	var draws []stability.Draw
	for _, job := range jobs {
		some, _ := job.get(m)
		draws = append(draws, some...)
	}
	if len(draws) == 0 {
		return nil
	}
	last := &result.Models[len(result.Models)-1]
	learned, err := model.Parse(*last, p.catalog.Registry)
	if err != nil {
		return err
	}
	stability.Annotate(learned.Edges(), draws)
	result.Portraits[len(result.Portraits)-1].Graph.Edges = learned.Edges()
	*last, err = json.Marshal(learned)
	return err
}

func (p *Plan) modelPath(g *group, m spec.Model, v spec.Variant) string {
	folder := path.Join("models", fileName(g.name))
	for _, sweep := range p.Spec.Sweeps {
		if value, ok := v.Sweep[sweep]; ok {
			folder = path.Join(folder, fileName(sweep+"="+value))
		}
	}
	return path.Join(folder, fileName(m.Name)+".json")
}

// fileName makes any text the name of one file, on any system.
func fileName(text string) string {
	name := strings.NewReplacer(":", "%3A", "%20", " ").Replace(url.PathEscape(text))
	if strings.HasPrefix(name, ".") {
		return "%2E" + name[1:]
	}
	return name
}
