package experiment

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/stability"
	"github.com/dcbn/dcbn/internal/assess"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/task"
	"github.com/dcbn/dcbn/sdk"
)

// merger reads the tasks' results one at a time.
type merger struct {
	*Plan
	folder  *Folder
	results *Results
	// shown counts the variables of the portraits kept.
	shown int
}

func newResults(set *dataset.Set, software Software) (*Results, error) {
	r := &Results{
		Format: Format, Software: software, Variables: slices.Sorted(slices.Values(set.Names)),
		Rate: set.Rate, Notes: set.Notes,
	}
	r.Inputs = make([]Input, len(set.Sources))
	return r, parallel.For(len(r.Inputs), func(k int) (err error) {
		input := &r.Inputs[k]
		input.File = set.Sources[k].File
		if info, missing := os.Stat(input.File); missing == nil && info.Mode().IsRegular() {
			input.SHA256, err = Checksum(input.File)
		}
		return err
	})
}

// Checksum returns the SHA-256 of a file.
func Checksum(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// merge returns the results, and writes the models.
func (p *Plan) merge(folder *Folder) (*Results, error) {
	results, err := newResults(p.whole.set, p.software)
	if err != nil {
		return nil, err
	}
	results.Spec = p.Spec
	results.Notes = p.Notes
	results.Horizon = p.Spec.Horizon
	for _, g := range p.groups {
		results.Groups = append(results.Groups, g.name)
	}
	m := &merger{Plan: p, folder: folder, results: results}
	// Scores and models fill different parts of the results.
	scores := &merger{Plan: p, folder: folder, results: &Results{}}
	var scoring sync.WaitGroup
	scoring.Go(func() {
		for k := range p.Spec.Models {
			scores.scores(k)
		}
	})
	for k := 0; k < len(p.Spec.Models) && err == nil; k++ {
		err = m.models(k)
	}
	scoring.Wait()
	if err != nil {
		return nil, err
	}
	results.Summaries = scores.results.Summaries
	results.Rows = scores.results.Rows
	results.Failures = append(scores.results.Failures, results.Failures...)
	results.rank()
	if p.classifying != nil {
		m.classification()
	}
	if p.comparing != nil {
		m.get(*p.comparing, &results.Comparison)
	}
	return results, nil
}

// get reads a task's result, or lists its failure.
func (m *merger) get(t task.Task, result any) bool {
	err := m.folder.Store.Get(t.Key, result)
	if err != nil {
		m.results.Failures = append(m.results.Failures, Failure{t.Name, err.Error()})
	}
	return err == nil
}

func (m *merger) scores(k int) {
	candidate := m.Spec.Models[k]
	summaries := make([]*Summary, len(candidate.Variants))
	whole := true
	for v, variant := range candidate.Variants {
		summaries[v] = &Summary{
			Title: candidate.Title(variant), Model: candidate.Name, Sweep: variant.Sweep, Baseline: candidate.Baseline,
		}
		if c := variant.Config; c.Copulas != nil && !c.Auto {
			summaries[v].MaxParents = new(c.Search.Options.Int("max_parents"))
		}
	}
	for g, group := range m.groups {
		for f, t := range m.scoring[place{k, g}] {
			var results []scored
			whole = m.get(t, &results) && whole
			for v, r := range results {
				summaries[v].add(g, r)
				row := Row{candidate.Name, candidate.Variants[v].Sweep, group.name, group.folds[f].Name, r.Steps,
					r.Bits / float64(r.Steps), r.Gain / float64(r.Steps), nil, r.Seconds, r.Chosen}
				if r.Edges >= 0 {
					row.Edges = new(r.Edges)
				}
				m.results.Rows = append(m.results.Rows, row)
			}
		}
	}
	if whole {
		m.results.Summaries = append(m.results.Summaries, summaries...)
	}
}

// models writes a model's files, and the consensus of its groups' graphs.
func (m *merger) models(k int) error {
	const mostShown = 2000
	candidate := m.Spec.Models[k]
	last := len(candidate.Variants) - 1
	var graphs [][]sdk.Edge
	for g, group := range m.groups {
		var result fitted
		if !m.get(m.fitting[place{k, g}], &result) {
			continue
		}
		var draws []stability.Draw
		for _, t := range m.drawing[place{k, g}] {
			var some []stability.Draw
			m.get(t, &some)
			draws = append(draws, some...)
		}
		for v, data := range result.Models {
			write := func(w io.Writer) error { _, err := w.Write(append(data, '\n')); return err }
			if v == last && len(draws) > 0 {
				learned, err := model.Parse(data, m.catalog.Registry)
				if err != nil {
					return err
				}
				stability.Annotate(learned.Edges(), draws)
				write = learned.Write
				result.Portrait.Graph.Edges = learned.Edges()
			}
			name := path.Join("models", fileName(group.name))
			for _, sweep := range m.Spec.Sweeps {
				if value, ok := candidate.Variants[v].Sweep[sweep]; ok {
					name = path.Join(name, fileName(sweep+"="+value))
				}
			}
			if err := m.folder.Write(path.Join(name, fileName(candidate.Name)+".json"), write); err != nil {
				return err
			}
		}
		if p := result.Portrait; p != nil {
			p.Title = candidate.Title(candidate.Variants[last])
			p.Group = group.name
			if p.Graph != nil {
				graphs = append(graphs, p.Graph.Edges)
			}
			if g == 0 || m.shown < mostShown {
				m.results.Portraits = append(m.results.Portraits, p)
				m.shown = m.shown + len(p.Marginals) + 30
			}
		}
	}
	if len(graphs) < 2 {
		return nil
	}
	consensus := graph.Graph{Names: m.whole.set.Names, Edges: stability.Consensus(graphs, 0.5)}
	m.results.Portraits = append(m.results.Portraits, &assess.Portrait{
		Title: candidate.Title(candidate.Variants[last]), Group: "consensus",
		Config: "the edges that at least half of the groups' graphs hold", Graph: &consensus,
	})
	return m.folder.Write(path.Join("consensus", fileName(candidate.Name)+".csv"), consensus.WriteCSV)
}

// fileName makes any text the name of one file, on any system.
func fileName(text string) string {
	name := strings.NewReplacer(":", "%3A", "%20", " ").Replace(url.PathEscape(text))
	if strings.HasPrefix(name, ".") {
		return "%2E" + name[1:]
	}
	return name
}
