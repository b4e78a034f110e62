package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/experiment/classify"
	"github.com/dcbn/dcbn/framework/internal/folds"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/table"
)

// Classifier is the decisions of one model on all held-out recordings.
type Classifier struct {
	Model          string   `json:"model"`
	Accuracy       float64  `json:"accuracy"`
	CoarseAccuracy *float64 `json:"coarse_accuracy,omitempty"`
	// Behind is the best classifier's lead in accuracy, paired fold by fold.
	Behind    assess.Estimate `json:"behind"`
	Decisions []Decision      `json:"decisions"`
}

// Decision is the outcome for one recording.
type Decision struct {
	Fold            string  `json:"fold"`
	Sequence        string  `json:"sequence"`
	Label           string  `json:"label"`
	Predicted       string  `json:"predicted"`
	Posterior       float64 `json:"posterior"`
	CoarseLabel     string  `json:"coarse_label,omitempty"`
	CoarsePredicted string  `json:"coarse_predicted,omitempty"`
}

// classFold is a fold's recordings and jobs.
type classFold struct {
	name        string
	known, held []recording
	// classes are those with a known recording, and coarse their coarse labels.
	classes, coarse []string
	// jobs is by model and class. Each leaves the evidence by variant and recording.
	jobs [][]job[[][]classify.Evidence]
}

type recording struct {
	name, label, coarse string
	spans               []dataset.Span
}

func (p *Plan) recordings() (all []recording, err error) {
	set, c := p.whole.set, p.Spec.Classify
	for _, tag := range []string{c.Label, cmp.Or(c.Coarse, c.Label)} {
		if _, err := set.Groups(tag); err != nil {
			return nil, err
		}
	}
	groups, err := set.Groups(dataset.Recording)
	coarseOf := map[string]string{}
	for _, g := range groups {
		at, _ := slices.BinarySearchFunc(set.Sequences, g.Spans[0].Start, func(q dataset.Sequence, row int) int {
			return q.Start - row
		})
		r := recording{name: g.Value, spans: g.Spans}
		r.label, _ = set.Sequences[at].Tag(c.Label)
		r.coarse, _ = set.Sequences[at].Tag(c.Coarse)
		if other, seen := coarseOf[r.label]; seen && other != r.coarse {
			return nil, fmt.Errorf("classify: the class %q is under both %q and %q; coarse must group whole classes",
				r.label, other, r.coarse)
		}
		all, coarseOf[r.label] = append(all, r), r.coarse
	}
	return all, err
}

// planClassification classifies each fold's recordings, with a model for each class.
func planClassification(p *Plan) (merge, error) {
	if p.Spec.Classify == nil {
		return nil, nil
	}
	recordings, err := p.recordings()
	if err != nil {
		return nil, err
	}
	splits, err := split(p.Spec.Evaluate, p.whole.set)
	if err != nil {
		return nil, err
	}
	var all []classFold
	for _, split := range splits {
		all = append(all, p.newClassFold(split, recordings))
	}
	return func(m *merger) error {
		for k, candidate := range p.Spec.Models {
			m.Classifiers = append(m.Classifiers, m.classifiers(candidate, k, all)...)
		}
		m.Classifiers = append(m.Classifiers, neighbours(p.whole.set, all))
		for k := range m.Classifiers {
			m.Classifiers[k].count(p.Spec.Classify.Coarse != "")
		}
		best := slices.MaxFunc(m.Classifiers, func(a, b Classifier) int { return cmp.Compare(a.Accuracy, b.Accuracy) })
		for k := range m.Classifiers {
			m.Classifiers[k].compare(best)
		}
		m.tables["classification"] = decisionTable(m.Classifiers)
		return nil
	}, nil
}

func (p *Plan) newClassFold(split folds.Fold, recordings []recording) classFold {
	f := classFold{name: split.Name, jobs: make([][]job[[][]classify.Evidence], len(p.Spec.Models))}
	train := map[string][]dataset.Span{}
	for _, r := range recordings {
		if slices.Contains(split.Held, r.spans[0]) {
			f.held = append(f.held, r)
			continue
		}
		if train[r.label] == nil {
			f.classes = append(f.classes, r.label)
			f.coarse = append(f.coarse, r.coarse)
		}
		f.known = append(f.known, r)
		train[r.label] = append(train[r.label], r.spans...)
	}
	for k, m := range p.Spec.Models {
		for _, class := range f.classes {
			depends := []any{p.whole.digest(), m.Variants, train[class], split.Held, p.Spec.History}
			weigh := func(ctx context.Context) ([][]classify.Evidence, error) {
				return p.evidence(ctx, m, train[class], split.Held)
			}
			f.jobs[k] = append(f.jobs[k], newJob(p, "classify", m, []string{class, "fold " + f.name}, depends, weigh))
		}
	}
	return f
}

// evidence returns that of each held-out recording under each variant.
func (p *Plan) evidence(ctx context.Context, m spec.Model, train, held []dataset.Span) ([][]classify.Evidence, error) {
	set := p.whole.set
	evidence := make([][]classify.Evidence, len(m.Variants))
	weigh := func(k int, learned *model.Model) (err error) {
		evidence[k], err = classify.Weigh(ctx, learned, set.Take(held...), p.Spec.History)
		return err
	}
	return evidence, p.eachVariant(ctx, m, set.Take(train...), (*model.Trainer).FitTransition, weigh)
}

// decide adds the decision for a recording, from a weight for each label.
func (c *Classifier) decide(fold string, r recording, labels, coarse []string, weights []float64) {
	d := Decision{Fold: fold, Sequence: r.name, Label: r.label, CoarseLabel: r.coarse}
	d.Predicted, d.Posterior = classify.Decide(labels, weights)
	d.CoarsePredicted, _ = classify.Decide(coarse, weights)
	c.Decisions = append(c.Decisions, d)
}

// classifiers returns the decisions of each variant of the kth model, or nil if a job failed.
func (m *merger) classifiers(candidate spec.Model, k int, all []classFold) []Classifier {
	classifiers := make([]Classifier, len(candidate.Variants))
	whole := true
	for _, f := range all {
		evidence := make([][][]classify.Evidence, len(f.classes))
		for class, job := range f.jobs[k] {
			var ok bool
			evidence[class], ok = job.get(m)
			whole = whole && ok
		}
		for v := 0; whole && v < len(classifiers); v++ {
			classifiers[v].Model = candidate.Title(candidate.Variants[v])
			for i, r := range f.held {
				byClass := make([]classify.Evidence, len(f.classes))
				for class := range byClass {
					byClass[class] = evidence[class][v][i]
				}
				classifiers[v].decide(f.name, r, f.classes, f.coarse, classify.Posterior(byClass))
			}
		}
	}
	if !whole {
		return nil
	}
	return classifiers
}

// count sets the accuracies.
func (c *Classifier) count(hasCoarse bool) {
	var fine, coarse float64
	for _, d := range c.Decisions {
		fine += d.point()
		if d.CoarsePredicted == d.CoarseLabel {
			coarse++
		}
	}
	c.Accuracy = fine / float64(len(c.Decisions))
	if hasCoarse {
		c.CoarseAccuracy = new(coarse / float64(len(c.Decisions)))
	}
}

// compare counts each held-out unit once, however many recordings it has.
func (c *Classifier) compare(best Classifier) {
	var leads, sizes []float64
	for k, d := range c.Decisions {
		if k == 0 || d.Fold != c.Decisions[k-1].Fold {
			leads, sizes = append(leads, 0), append(sizes, 0)
		}
		leads[len(leads)-1] += best.Decisions[k].point() - d.point()
		sizes[len(sizes)-1]++
	}
	c.Behind = assess.UnitEstimate(leads, sizes)
}

// point is 1 for a right decision, and 0 for a wrong one.
func (d Decision) point() float64 {
	if d.Predicted == d.Label {
		return 1
	}
	return 0
}

// neighbours is the baseline: the nearest recordings by their moments.
func neighbours(set *dataset.Set, all []classFold) Classifier {
	c, features := Classifier{Model: "knn"}, map[string][]float64{}
	moments := func(r recording) []float64 {
		if features[r.name] == nil {
			features[r.name] = classify.Moments(set.Take(r.spans...))
		}
		return features[r.name]
	}
	for _, f := range all {
		var known [][]float64
		var labels, coarse []string
		for _, r := range f.known {
			known = append(known, moments(r))
			labels = append(labels, r.label)
			coarse = append(coarse, r.coarse)
		}
		for _, r := range f.held {
			c.decide(f.name, r, labels, coarse, classify.Neighbours(known, moments(r)))
		}
	}
	return c
}

func decisionTable(classifiers []Classifier) *table.Table {
	var models []string
	var all []Decision
	for _, c := range classifiers {
		models = append(models, slices.Repeat([]string{c.Model}, len(c.Decisions))...)
		all = append(all, c.Decisions...)
	}
	return table.New(
		table.Of("model", models),
		table.From("fold", all, func(d Decision) string { return d.Fold }),
		table.From("sequence", all, func(d Decision) string { return d.Sequence }),
		table.From("label", all, func(d Decision) string { return d.Label }),
		table.From("predicted", all, func(d Decision) string { return d.Predicted }),
		table.From("posterior", all, func(d Decision) float64 { return d.Posterior }),
		table.From("coarse_label", all, func(d Decision) string { return d.CoarseLabel }),
		table.From("coarse_predicted", all, func(d Decision) string { return d.CoarsePredicted }),
	)
}
