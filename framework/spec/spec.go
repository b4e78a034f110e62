package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/registry"
)

// Spec is an experiment, with its variables and sweeps resolved.
type Spec struct {
	// Path, Source and Variables are what it was read from.
	Path      string            `json:"-"`
	Source    string            `json:"source"`
	Variables map[string]string `json:"variables,omitempty"`

	Files []string        `json:"-"`
	Data  dataset.Options `json:"data"`
	Seed  uint64          `json:"seed"`
	// Positions is the file of the places at which graphs are drawn, if there is one.
	Positions string `json:"-"`
	// MinLag is the age of the newest row that any model may use.
	MinLag int `json:"horizon"`
	// History is the number of earlier rows that a scored row must have.
	History int      `json:"history"`
	Sweeps  []string `json:"sweeps,omitempty"`
	Models  []Model  `json:"models"`

	Evaluate  Evaluate   `json:"evaluate"`
	Forecast  *Forecast  `json:"forecast,omitempty"`
	Classify  *Classify  `json:"classify,omitempty"`
	Compare   *Compare   `json:"compare,omitempty"`
	Bootstrap *Bootstrap `json:"bootstrap,omitempty"`
	Events    *Events    `json:"events,omitempty"`
	Slurm     Slurm      `json:"-"`
}

// Model is a model or a baseline, with a variant for each value of the sweeps
// that it mentions.
type Model struct {
	Name     string    `json:"name"`
	Baseline bool      `json:"baseline,omitempty"`
	Variants []Variant `json:"variants"`
	// Implied marks a model that the spec did not name.
	Implied bool `json:"-"`
}

// Variant is a config, and the sweep values that made it.
type Variant struct {
	Sweep map[string]string `json:"sweep,omitempty"`
	// Label is those values as "name=value/name=value".
	Label  string       `json:"-"`
	Config model.Config `json:"config"`
}

// UnmarshalJSON also reads the older results in which a config had a single filter.
func (v *Variant) UnmarshalJSON(data []byte) error {
	type current Variant
	var old struct {
		Config struct{ Filter registry.Choice }
	}
	err := cmp.Or(json.Unmarshal(data, (*current)(v)), json.Unmarshal(data, &old))
	if !old.Config.Filter.IsZero() {
		v.Config.Filters = []registry.Choice{old.Config.Filter}
	}
	return err
}

// Last returns the variant that stands for the model where only one can.
func (m Model) Last() Variant { return m.Variants[len(m.Variants)-1] }

// Title names a variant of the model, as in "dcbn/parents=4".
func (m Model) Title(v Variant) string { return strings.TrimSuffix(m.Name+"/"+v.Label, "/") }

// Config returns the config with that title. A spec with one needs no title.
func (s *Spec) Config(title string) (model.Config, error) {
	var titles []string
	var own []model.Config
	for _, m := range s.Models {
		for _, v := range m.Variants {
			titles = append(titles, m.Title(v))
			if m.Title(v) == title {
				return v.Config, nil
			}
			if !m.Baseline && title == "" || m.Name == title {
				own = append(own, v.Config)
			}
		}
	}
	if len(own) == 1 {
		return own[0], nil
	}
	return model.Config{}, fmt.Errorf("choose one of the spec's models with --model: %s", strings.Join(titles, ", "))
}
