package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/dcbn/dcbn/framework/model/internal/chain"
	"github.com/dcbn/dcbn/internal/atomicfile"
	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Format is the version of the model file.
const Format = 3

// Write writes the model as JSON, with a checksum.
func (m *Model) Write(w io.Writer) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return WriteSealed(w, data)
}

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
	var file struct {
		Model
		// Filter is format 1's only filter.
		Filter   *chain.Filter `json:"filter"`
		Checksum *string       `json:"checksum"`
	}
	m, err := &file.Model, json.Unmarshal(data, &file)
	switch {
	case m.Format > Format:
		return nil, fmt.Errorf("the model has format %d, and this dcbn reads up to %d; upgrade dcbn", m.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("not a whole model file: %w", err)
	case m.Format < 1 || len(m.Variables) == 0:
		return nil, errors.New("not a model file; make one with dcbn fit")
	case m.Format == 1:
		if err := m.migrate(data, file.Filter, r); err != nil {
			return nil, fmt.Errorf("not a whole model file: %w", err)
		}
	}
	if err := checkSeal(data, file.Checksum); err != nil {
		return nil, err
	}
	m.Format = Format
	names := m.Names()
	if !num.Ascending(names) || !slices.Equal(slices.Sorted(slices.Values(m.Columns)), names) ||
		checkLags(m.Lags, m.Config.MinLag) != nil || !num.Ascending(m.Lags) {
		return nil, errors.New("the model's variables or lags are malformed")
	}
	for _, restore := range []func(*registry.Registry) error{m.restoreFilters, m.restoreVariables, m.restoreProcesses} {
		if err := restore(r); err != nil {
			return nil, err
		}
	}
	if !m.Tails.Valid(len(m.Variables)) {
		return nil, errors.New("the model's tails are malformed")
	}
	return m, cmp.Or(m.checkEnd(), m.checkCombination())
}

// migrate brings a model of format 1 up to date. Such a model had one filter at most,
// and adapted nothing.
func (m *Model) migrate(data []byte, filter *chain.Filter, r *registry.Registry) error {
	var old struct {
		Config struct{ Filter registry.Choice }
	}
	err := json.Unmarshal(data, &old)
	m.Config.Plain = true
	m.Config.Season = registry.Choice{Name: NoFilter}
	m.Config.Filters = []registry.Choice{}
	if old.Config.Filter.Name != "" {
		m.Config.Filters = append(m.Config.Filters, old.Config.Filter)
	}
	if filter != nil {
		m.Filters = []*chain.Filter{filter}
	}
	m.Description = (&Catalog{Registry: r}).Describe(m.Config)
	return err
}

func (m *Model) restoreFilters(r *registry.Registry) error {
	for _, f := range m.Filters {
		if err := f.Restore(r, len(m.Variables)); err != nil {
			return err
		}
	}
	m.assemble()
	return nil
}

func (m *Model) restoreVariables(r *registry.Registry) error {
	if len(m.free) == 0 {
		return errors.New("the model's variables are malformed")
	}
	for j := range m.Variables {
		v := &m.Variables[j]
		v.Filtered = m.chain.Takes(j)
		if v.Derived != nil && !m.canDerive(v.Derived) || v.Rule != nil && !m.canRule(v) {
			return fmt.Errorf("the variable %q is malformed", v.Name)
		}
		if err := v.Restore(r); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) restoreProcesses(r *registry.Registry) error {
	d := len(m.free)
	if err := m.Process.restore(r, m.Config.Process.Inner, d, d*(1+len(m.Lags))); err != nil || m.Initial == nil {
		return err
	}
	if err := m.Initial.restore(r, m.Config.Process.Inner, d, d); err != nil {
		return err
	}
	if m.Initial.traits.State != nil {
		return errors.New("the initial process is malformed")
	}
	return nil
}

// restore loads the law. inner is the process that its family wraps, if any.
func (p *Process) restore(r *registry.Registry, inner *registry.Choice, variables, columns int) error {
	if _, err := registry.Restore[sdk.Process](r, sdk.KindProcess, p.Name, &p.Version, new(sdk.Params)); err != nil {
		return err
	}
	noParts := func(sdk.Kind) ([]sdk.Part, error) { return nil, nil }
	chosen, err := compose(&registry.Choice{Name: p.Name, Inner: inner}, registry.Choice{}, sdk.Parts{Library: r}, noParts)
	if err != nil {
		return err
	}
	law, err := chosen.Family.Load(p.stored, variables, columns)
	if err == nil {
		*p = newProcess(chosen.Family, law).damped(p.Damping, variables)
	}
	return err
}
