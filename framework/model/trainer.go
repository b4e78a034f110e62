package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"
	"unsafe"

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
	checksums []uint32
	stages    sync.Map
}

// Trainer checks that the set can be modelled.
func (c *Catalog) Trainer(set *dataset.Set) (*Trainer, error) {
	names := slices.Sorted(slices.Values(set.Names))
	if len(names) == 0 || set.Rows() == 0 {
		return nil, errors.New("there are no data to fit")
	}
	if !ascending(names) || len(set.Columns) != len(names) || slices.ContainsFunc(set.Columns, func(x []float64) bool { return len(x) != set.Rows() }) {
		return nil, errors.New("the columns must have different names and equal lengths")
	}
	sorted, err := set.Select(names)
	if err != nil {
		return nil, err
	}
	t := &Trainer{catalog: c, set: sorted, columns: set.Names, checksums: make([]uint32, len(names))}
	err = parallel.For(len(names), func(j int) error {
		x := sorted.Columns[j]
		if t.checksums[j] = checksum(x); !finite(x) {
			if x = num.Observed(x); !finite(x) {
				return fmt.Errorf("column %q holds an infinite value", names[j])
			}
		}
		if constant(x) {
			return fmt.Errorf("column %q does not vary in the %d training rows; leave it out with --exclude", names[j], set.Rows())
		}
		return nil
	})
	first := map[uint32]int{}
	for j, sum := range t.checksums {
		if k, seen := first[sum]; seen && err == nil && slices.Equal(bytesOf(sorted.Columns[j]), bytesOf(sorted.Columns[k])) {
			err = fmt.Errorf("columns %q and %q are identical, so they have no joint density; leave one out with --exclude", names[k], names[j])
		}
		first[sum] = j
	}
	return t, err
}

func bytesOf(x []float64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), 8*len(x))
}

func checksum(x []float64) uint32 { return crc32.ChecksumIEEE(bytesOf(x)) }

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

func (t *Trainer) fit(ctx context.Context, config Config, initial bool) (*Model, error) {
	var trials []Trial
	if config.Auto {
		var err error
		if config, trials, err = t.choose(ctx, config); err != nil {
			return nil, err
		}
	}
	p, err := t.catalog.plan(config)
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
	m.Data.From, m.Data.To, m.Data.Tags = "", "", ""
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
	p, err := t.catalog.plan(config)
	if err != nil {
		return nil, nil, nil, err
	}
	d, _, err := t.design(ctx, p)
	return d, p.process.Family, p.process.Options, err
}
