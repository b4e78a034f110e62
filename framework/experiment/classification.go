package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/classify"
	"github.com/dcbn/dcbn/internal/task"
)

// Classifier is the decisions of one model on all held-out recordings.
type Classifier struct {
	Model          string     `json:"model"`
	Accuracy       float64    `json:"accuracy"`
	CoarseAccuracy *float64   `json:"coarse_accuracy,omitempty"`
	Decisions      []Decision `json:"decisions"`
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

// classification holds, for each fold, its recordings and its tasks.
type classification []classFold

type classFold struct {
	name        string
	known, held []recording
	// classes are those with a known recording, and coarse their coarse labels.
	classes, coarse []string
	// tasks is by model and class. Each leaves the evidence by variant and recording.
	tasks [][]task.Task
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

func (p *Plan) addClassification() error {
	set := p.whole.set
	recordings, err := p.recordings()
	if err != nil {
		return err
	}
	splits, err := folds(p.Spec.Evaluate, set)
	p.classifying = &classification{}
	for _, split := range splits {
		f := classFold{name: split.Name}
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
		for _, m := range p.Spec.Models {
			var tasks []task.Task
			for _, class := range f.classes {
				tasks = append(tasks,
					p.add([]string{"classify", m.Name, class, "fold " + f.name}, func(ctx context.Context) (any, error) {
						held := set.Take(split.Held...)
						evidence := make([][]float64, len(m.Variants))
						return evidence, p.eachVariant(ctx, m, set.Take(train[class]...), (*model.Trainer).FitTransition,
							func(k int, learned *model.Model) (err error) {
								evidence[k], err = classify.Evidence(ctx, learned, held, p.Spec.History)
								return err
							})
					}, p.whole.digest(), m.Variants, train[class], split.Held, p.Spec.History))
			}
			f.tasks = append(f.tasks, tasks)
		}
		*p.classifying = append(*p.classifying, f)
	}
	return err
}

// decide adds the decision for a recording, from a weight for each label.
func (c *Classifier) decide(fold string, r recording, labels, coarse []string, weights []float64) {
	d := Decision{Fold: fold, Sequence: r.name, Label: r.label, CoarseLabel: r.coarse}
	d.Predicted, d.Posterior = classify.Decide(labels, weights)
	d.CoarsePredicted, _ = classify.Decide(coarse, weights)
	c.Decisions = append(c.Decisions, d)
}

func (m *merger) classification() {
	for k, candidate := range m.Spec.Models {
		classifiers := make([]Classifier, len(candidate.Variants))
		whole := true
		for _, f := range *m.classifying {
			evidence := make([][][]float64, len(f.classes))
			for class, t := range f.tasks[k] {
				whole = m.get(t, &evidence[class]) && whole
			}
			for v := 0; whole && v < len(classifiers); v++ {
				classifiers[v].Model = candidate.Title(candidate.Variants[v])
				for i, r := range f.held {
					bits := make([]float64, len(f.classes))
					for class := range bits {
						bits[class] = evidence[class][v][i]
					}
					classifiers[v].decide(f.name, r, f.classes, f.coarse, classify.Posterior(bits))
				}
			}
		}
		if whole {
			m.results.Classifiers = append(m.results.Classifiers, classifiers...)
		}
	}
	m.results.Classifiers = append(m.results.Classifiers, m.neighbours())
	for k := range m.results.Classifiers {
		c := &m.results.Classifiers[k]
		var fine, coarse float64
		for _, d := range c.Decisions {
			if d.Predicted == d.Label {
				fine++
			}
			if d.CoarsePredicted == d.CoarseLabel {
				coarse++
			}
		}
		c.Accuracy = fine / float64(len(c.Decisions))
		if m.Spec.Classify.Coarse != "" {
			c.CoarseAccuracy = new(coarse / float64(len(c.Decisions)))
		}
	}
}

func (m *merger) neighbours() Classifier {
	c, features := Classifier{Model: "knn"}, map[string][]float64{}
	moments := func(r recording) []float64 {
		if features[r.name] == nil {
			features[r.name] = classify.Moments(m.whole.set.Take(r.spans...))
		}
		return features[r.name]
	}
	for _, f := range *m.classifying {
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
