package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/internal/margin"
	"github.com/dcbn/dcbn/framework/internal/relation"
	"github.com/dcbn/dcbn/framework/profile"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/parallel"
	"github.com/dcbn/dcbn/sdk"
)

// Trainer fits models to one set. Models that agree in their filters, marginals
// or lags share that work. It is safe for concurrent use.
type Trainer struct {
	catalog *Catalog
	// set has its variables sorted, and columns keeps their first order.
	set       *dataset.Set
	columns   []string
	summaries []margin.Summary
	gappy     []bool
	steps     func() []float64
	profile   func() profile.Profile
	stages    sync.Map
	// source is set in a trainer of the offsets that some rules give of the source's columns.
	source *Trainer
	rules  relation.Rules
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
	ragged := slices.ContainsFunc(set.Columns, func(x []float64) bool { return len(x) != set.Rows() })
	if !num.Ascending(names) || len(set.Columns) != len(names) || ragged {
		return nil, errors.New("the columns must have different names and equal lengths")
	}
	sorted, err := set.Select(names)
	if err != nil {
		return nil, err
	}
	return c.newTrainer(sorted, set.Names)
}

func (c *Catalog) newTrainer(sorted *dataset.Set, names []string) (*Trainer, error) {
	t := &Trainer{
		catalog: c, set: sorted, columns: names, steps: sync.OnceValue(sorted.Steps),
		profile:   sync.OnceValue(func() profile.Profile { return profile.Diagnose(sorted) }),
		summaries: make([]margin.Summary, len(names)), gappy: make([]bool, len(names)),
	}
	return t, parallel.For(len(names), t.summarize)
}

func (t *Trainer) summarize(j int) error {
	x, s := t.set.Columns[j], &t.summaries[j]
	s.Checksum = checksum(x)
	s.Mean, s.Deviation = num.MeanDeviation(x)
	if math.IsNaN(s.Mean) {
		t.gappy[j] = true
		x = num.Observed(x)
		s.Mean, s.Deviation = num.MeanDeviation(x)
	}
	if len(x) == 0 {
		s.Mean, s.Deviation = 0, 0
	}
	if !(s.Deviation < 1e100 && (s.Deviation > 1e-100 || num.Constant(x))) {
		return fmt.Errorf("column %q holds values that are infinite, or beyond 1e±100; rescale it", t.set.Names[j])
	}
	return nil
}

// observed returns column j without its gaps.
func (t *Trainer) observed(j int) []float64 {
	if t.gappy[j] {
		return num.Observed(t.set.Columns[j])
	}
	return t.set.Columns[j]
}

func checksum(x []float64) uint32 { return crc32.ChecksumIEEE(num.Bytes(x)) }

// shared returns the result of build, which runs once for each key. A build that
// was cancelled is forgotten.
func shared[T any](t *Trainer, build func() (T, error), key ...any) (result T, err error) {
	text, err := json.Marshal(key)
	if err != nil {
		return result, err
	}
	once, _ := t.stages.LoadOrStore(string(text), sync.OnceValues(build))
	result, err = once.(func() (T, error))()
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		t.stages.Delete(string(text))
	}
	return result, err
}

// plan completes a config for the trainer's data, of which a plain one asks nothing.
func (t *Trainer) plan(config Config) (*plan, error) {
	if config.Plain {
		return t.catalog.plan(config, profile.Profile{})
	}
	return t.catalog.plan(config, t.profile())
}

// Fit returns the whole model, ready to be saved and to go on from the data's last row.
func (t *Trainer) Fit(ctx context.Context, config Config) (*Model, error) {
	return t.fitFirst(ctx, config, func(p *plan) (*Model, error) {
		m, err := t.fit(ctx, p, true)
		if err != nil {
			return nil, err
		}
		table, err := t.design(ctx, p)
		if err != nil {
			return nil, err
		}
		err = cmp.Or(m.measureTails(table.design.Reaching(m.Lags), t.set.Columns), m.noteEnd(ctx, t.set))
		if err != nil {
			return nil, err
		}
		return m, t.combine(ctx, m)
	})
}

// FitTransition is Fit for scoring rows that have their history. It has G0 only if it found further lags.
func (t *Trainer) FitTransition(ctx context.Context, config Config) (*Model, error) {
	return t.fitFirst(ctx, config, func(p *plan) (*Model, error) { return t.fit(ctx, p, false) })
}

func (t *Trainer) fit(ctx context.Context, p *plan, initial bool) (*Model, error) {
	table, err := t.design(ctx, p)
	if err != nil {
		return nil, err
	}
	m := &Model{
		Format: Format, Columns: t.columns, Data: t.set.Options, Config: p.Config, Rows: t.set.Rows(),
		Findings: findings(table.margins, t.set.Names), Episodes: table.episodes,
		Lags: p.lags, FirstStep: t.steps()[0], Variables: table.variables, Filters: table.filters,
	}
	m.Data.From, m.Data.To, m.Data.Tags = "", "", ""
	m.assemble()
	fitInitial := func() error {
		design, from := table.initialDesign(t.set.Sequences)
		process, err := p.fitProcess(ctx, design)
		m.Initial, m.InitialFrom = &process, from
		return err
	}
	fits := []func() error{func() (err error) {
		m.Process, err = p.fitProcess(ctx, table.design)
		return err
	}}
	if initial && len(p.lags) > 0 {
		fits = append(fits, fitInitial)
	}
	if err := parallel.For(len(fits), func(k int) error { return fits[k]() }); err != nil {
		return nil, err
	}
	if lags := m.Process.traits.Lags; p.Reach > 0 && lags != nil {
		m.Lags = lags
	}
	if m.Initial == nil && len(m.Lags) > len(p.lags) {
		if err := fitInitial(); err != nil {
			return nil, err
		}
	}
	m.Findings = append(m.Findings, m.Process.traits.Findings...)
	m.Description = t.catalog.describeFitted(m)
	return m, nil
}

func (p *plan) fitProcess(ctx context.Context, d *sdk.Design) (Process, error) {
	law, err := p.process.Family.Fit(ctx, p.process.Options, d)
	if err != nil {
		return Process{}, err
	}
	return newProcess(p.process.Family, law), nil
}

// Design returns the table that the config's process learns from, and that
// process with its options. Its lags are those that the process chooses.
func (t *Trainer) Design(ctx context.Context, config Config) (*sdk.Design, sdk.Process, sdk.Options, error) {
	configs, _, err := t.choices(ctx, config)
	if err != nil {
		return nil, nil, nil, err
	}
	p, err := t.plan(configs[0])
	if err != nil {
		return nil, nil, nil, err
	}
	table, err := t.design(ctx, p)
	if err != nil {
		return nil, nil, nil, err
	}
	design, err := shared(t, func() (*sdk.Design, error) {
		if p.Reach == 0 {
			return table.design, nil
		}
		process, err := p.fitProcess(ctx, table.design)
		return table.design.Reaching(listOver(process.traits.Lags, p.lags)), err
	}, "reached", p.Config)
	return design, p.process.Family, p.process.Options, err
}
