package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Trainer fits models to one set. Models that agree in their filter, marginals
// or lags share that work. It is safe for concurrent use.
type Trainer struct {
	catalog *Catalog
	// set has its variables sorted, and columns keeps their first order.
	set       *dataset.Set
	columns   []string
	summaries []Column
	stages    sync.Map
}

// Trainer checks that the set can be modelled.
func (c *Catalog) Trainer(set *dataset.Set) (*Trainer, error) {
	set, err := set.Prepared()
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(slices.Values(set.Names))
	if len(names) == 0 || set.Rows() == 0 {
		return nil, errors.New("there are no data to fit")
	}
	if !ascending(names) || len(set.Columns) != len(names) || slices.ContainsFunc(set.Columns, func(x []float64) bool {
		return len(x) != set.Rows()
	}) {
		return nil, errors.New("the columns must have different names and equal lengths")
	}
	sorted, err := set.Select(names)
	if err != nil {
		return nil, err
	}
	t := &Trainer{catalog: c, set: sorted, columns: set.Names, summaries: make([]Column, len(names))}
	err = parallel.For(len(names), func(j int) error {
		x := sorted.Columns[j]
		summary := Column{Checksum: checksum(x)}
		if summary.Mean, summary.Deviation = num.MeanDeviation(x); math.IsNaN(summary.Mean) {
			x = num.Observed(x)
			summary.Mean, summary.Deviation = num.MeanDeviation(x)
		}
		t.summaries[j] = summary
		if constant(x) {
			return fmt.Errorf("column %q does not vary in the %d training rows; leave it out with --exclude",
				names[j], set.Rows())
		}
		if !(summary.Deviation > 1e-100 && summary.Deviation < 1e100) {
			return fmt.Errorf("column %q holds values that are infinite, or beyond 1e±100; rescale it", names[j])
		}
		return nil
	})
	first := map[Column]int{}
	for j, summary := range t.summaries {
		if k, seen := first[summary]; seen && err == nil {
			err = fmt.Errorf("columns %q and %q are identical, so they have no joint density; leave one out with --exclude",
				names[k], names[j])
		}
		first[summary] = j
	}
	return t, err
}

func checksum(x []float64) uint32 { return crc32.ChecksumIEEE(num.Bytes(x)) }

// shared returns the result of build, which runs once for each key.
func shared[T any](t *Trainer, build func() (T, error), key ...any) (T, error) {
	text, err := json.Marshal(key)
	if err != nil {
		var none T
		return none, err
	}
	once, _ := t.stages.LoadOrStore(string(text), sync.OnceValues(build))
	return once.(func() (T, error))()
}

// Fit returns the whole model, ready to be saved and to go on from the data's
// last row.
func (t *Trainer) Fit(ctx context.Context, config Config) (*Model, error) {
	m, err := t.fit(ctx, config, true)
	if err != nil {
		return nil, err
	}
	return m, m.noteEnd(ctx, t.set)
}

// FitTransition is Fit without G0, for scoring rows that have their history.
func (t *Trainer) FitTransition(ctx context.Context, config Config) (*Model, error) {
	return t.fit(ctx, config, false)
}

// plan completes the config, by validation if it asks for that.
func (t *Trainer) plan(ctx context.Context, config Config) (*plan, []Trial, error) {
	var trials []Trial
	if asked := config; asked.Auto {
		type outcome struct {
			config Config
			trials []Trial
		}
		o, err := shared(t, func() (o outcome, err error) {
			o.config, o.trials, err = t.choose(ctx, asked)
			return o, err
		}, "auto", asked)
		config, trials = o.config, o.trials
		if err != nil {
			return nil, nil, err
		}
	}
	p, err := t.catalog.plan(config)
	return p, trials, err
}

func (t *Trainer) fit(ctx context.Context, config Config, initial bool) (*Model, error) {
	p, trials, err := t.plan(ctx, config)
	if err != nil {
		return nil, err
	}
	d, margins, err := t.design(ctx, p)
	if err != nil {
		return nil, err
	}
	m := &Model{
		Format: Format, Columns: t.columns, Data: t.set.Options, Config: p.Config, Trials: trials, Rows: t.set.Rows(),
		Lags: p.lags, Variables: margins.variables, Filter: margins.filter,
	}
	m.Data.From = ""
	m.Data.To = ""
	m.Data.Tags = ""
	processes := make([]Process, 1, 2)
	if initial && len(p.lags) > 0 {
		processes = processes[:2]
		m.Initial = &processes[1]
	}
	err = parallel.For(len(processes), func(k int) error {
		design := d
		if k == 1 {
			design, m.InitialFrom = initialDesign(d, margins.z, t.set.Sequences)
		}
		law, err := p.process.Family.Fit(ctx, p.process.Options, design)
		if err == nil {
			processes[k] = newProcess(p.process.Family, law)
		}
		return err
	})
	m.Process = processes[0]
	return m, err
}

// Design returns the table that the config's process learns from, and that
// process with its options.
func (t *Trainer) Design(ctx context.Context, config Config) (*sdk.Design, sdk.Process, sdk.Options, error) {
	p, _, err := t.plan(ctx, config)
	if err != nil {
		return nil, nil, nil, err
	}
	d, _, err := t.design(ctx, p)
	return d, p.process.Family, p.process.Options, err
}
