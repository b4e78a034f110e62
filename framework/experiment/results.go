package experiment

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"slices"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/experiment/compare"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/framework/spec"
	"github.com/dcbn/dcbn/internal/graph"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/internal/table"
)

// format is the version of results.json.
const format = 1

// Results are what results.json holds.
type Results struct {
	Format   int        `json:"format"`
	Software Software   `json:"software"`
	Spec     *spec.Spec `json:"spec,omitempty"`
	Inputs   []Input    `json:"inputs"`
	// Variables are sorted by name, as the diagnostics are.
	Variables []string `json:"variables"`
	Groups    []string `json:"groups"`
	// Units are what leave_out held out, such as subjects. The intervals and tests are then over them.
	Units  []string `json:"units,omitempty"`
	Rate   float64  `json:"rate,omitempty"`
	MinLag int      `json:"horizon"`
	// Summaries has the best model first. It lacks a model with a failed fold.
	Summaries   []*Summary          `json:"summaries"`
	Rows        []Row               `json:"rows"`
	Forecasts   *hindcast.Outcome   `json:"forecasts,omitempty"`
	Classifiers []Classifier        `json:"classification,omitempty"`
	Comparison  *compare.Comparison `json:"comparison,omitempty"`
	Failures    []Failure           `json:"failures,omitempty"`
	Notes       []string            `json:"notes,omitempty"`

	// Spells are the anomalies that a single model finds.
	Spells []model.Spell `json:"spells,omitempty"`
	// InSample says that a single model was fitted on the data that it is scored on.
	InSample bool `json:"in_sample,omitempty"`

	// Tables holds the CSV files of the output folder, by their names without the extension.
	Tables map[string]*table.Table `json:"-"`
	// Portraits, and the Positions at which to draw their graphs, are for the report.
	Portraits []*assess.Portrait `json:"-"`
	Positions graph.Positions    `json:"-"`
	// Ran counts the tasks that this run did, of Tasks.
	Ran, Tasks int `json:"-"`
}

// Input is a data file.
type Input struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// Failure is a task that failed.
type Failure struct {
	Task  string `json:"task"`
	Error string `json:"error"`

	baseline string
}

func newResults(set *dataset.Set, software Software) (*Results, error) {
	r := &Results{
		Format: format, Software: software, Variables: slices.Sorted(slices.Values(set.Names)),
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
