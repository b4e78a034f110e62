package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/dcbn/dcbn/families/network"
	"github.com/dcbn/dcbn/framework/registry"
	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/sdk"
)

// Format is the version of the model file.
const Format = 1

// Process is a fitted process.
type Process struct {
	Name    string  `json:"name"`
	Version string  `json:"version"`
	Law     sdk.Law `json:"law"`

	linear sdk.Linear
	stored json.RawMessage
}

func newProcess(family sdk.Process, law sdk.Law) Process {
	return Process{Name: family.Info().Name, Version: family.Info().Version, Law: law, linear: law.Linear()}
}

func (p *Process) fastest() sdk.Law {
	if p.linear != nil {
		return p.linear
	}
	return p.Law
}

// UnmarshalJSON keeps the law's text until its family is known.
func (p *Process) UnmarshalJSON(data []byte) error {
	var fields struct {
		Name, Version string
		Law           json.RawMessage
	}
	err := json.Unmarshal(data, &fields)
	*p = Process{Name: fields.Name, Version: fields.Version, stored: fields.Law}
	return err
}

func (p *Process) restore(r *registry.Registry, variables, columns int) error {
	family, err := registry.Restore[sdk.Process](r, sdk.KindProcess, p.Name, p.Version)
	if err != nil {
		return err
	}
	if n, ok := family.(network.Process); ok {
		n.Registry = r
		family = n
	}
	law, err := family.Load(p.stored, variables, columns)
	if err == nil {
		*p = newProcess(family, law)
	}
	return err
}

// Write writes the model as JSON.
func (m *Model) Write(w io.Writer) error { return json.NewEncoder(w).Encode(m) }

// Save writes the model to a file, whole or not at all.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Load reads a model file, and finds its families in r.
func Load(path string, r *registry.Registry) (*Model, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := Parse(data, r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Parse is Load for the contents of a file.
func Parse(data []byte, r *registry.Registry) (*Model, error) {
	m := &Model{}
	err := json.Unmarshal(data, m)
	switch {
	case m.Format > Format:
		return nil, fmt.Errorf("the model has format %d, and this dcbn reads up to %d; upgrade dcbn", m.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("not a whole model file: %w", err)
	case m.Format < 1 || len(m.Variables) == 0:
		return nil, errors.New("not a model file; make one with dcbn fit")
	}
	names := m.Names()
	if !ascending(names) || !slices.Equal(slices.Sorted(slices.Values(m.Columns)), names) ||
		checkLags(m.Lags, m.Config.Horizon) != nil || !ascending(m.Lags) {
		return nil, errors.New("the model's variables or lags are malformed")
	}
	return m, m.restore(r)
}

func (m *Model) restore(r *registry.Registry) (err error) {
	d := len(m.Variables)
	for j := range m.Variables {
		v := &m.Variables[j]
		if v.family, err = registry.Restore[sdk.Marginal](r, sdk.KindMarginal, v.Marginal, v.Version); err != nil {
			return err
		}
		if err := v.prepare(); err != nil {
			return err
		}
	}
	if f := m.Filter; f != nil {
		if len(f.Variables) == 0 || !ascending(f.Variables) || f.Variables[0] < 0 || slices.Max(f.Variables) >= d {
			return f.wrap(sdk.ErrParams)
		}
		if f.family, err = registry.Restore[sdk.Filter](r, sdk.KindFilter, f.Name, f.Version); err != nil {
			return err
		}
		if err := f.prepare(); err != nil {
			return err
		}
	}
	if err := m.Process.restore(r, d, d*(1+len(m.Lags))); err != nil {
		return err
	}
	if m.Initial != nil {
		if err := m.Initial.restore(r, d, d); err != nil {
			return err
		}
		if m.Initial.Law.Start() != nil {
			return errors.New("the initial process is malformed")
		}
	}
	return m.checkEnd()
}

// ascending reports whether x is sorted and without repeats.
func ascending[T int | string](x []T) bool {
	return slices.IsSorted(x) && len(slices.Compact(slices.Clone(x))) == len(x)
}
