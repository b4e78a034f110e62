package host

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/dcbn/dcbn/sdk"
)

// Plugin declares a plugin.
type Plugin struct {
	Name string
	// Path is the program. If it is empty, dcbn-plugin-NAME is looked up.
	Path string
	// SHA256, if set, is the checksum that the program must have, in hex.
	SHA256 string
}

// Host runs plugins. It and the families that it returns are safe for
// concurrent use.
type Host struct {
	load func() ([]sdk.Family, error)

	mu        sync.Mutex
	processes []*process
	closed    bool
}

// New returns a host of the declared plugins, and of all that are in dirs, in
// DCBN_PLUGIN_PATH or beside this program. It starts none of them.
func New(dirs []string, declared []Plugin) *Host {
	return newHost(func() ([]Plugin, error) { return find(dirs, declared) })
}

// Only returns a host of the one program at path.
func Only(path string) *Host {
	return newHost(func() ([]Plugin, error) { return []Plugin{{Name: nameOf(path), Path: path}}, nil })
}

func newHost(list func() ([]Plugin, error)) *Host {
	h := &Host{}
	h.load = sync.OnceValues(func() ([]sdk.Family, error) {
		plugins, err := list()
		if err != nil {
			return nil, err
		}
		return h.start(plugins)
	})
	return h
}

// Families starts the plugins, the first time, and returns what they offer.
func (h *Host) Families() ([]sdk.Family, error) { return h.load() }

func (h *Host) start(plugins []Plugin) ([]sdk.Family, error) {
	limit, err := timeout()
	if err != nil {
		return nil, err
	}
	processes := make([]*process, len(plugins))
	for k, plugin := range plugins {
		processes[k] = newProcess(plugin, limit)
	}
	h.mu.Lock()
	h.processes = processes
	closed := h.closed
	h.mu.Unlock()
	if closed {
		return nil, errClosed
	}

	offers := make([][]sdk.Family, len(plugins))
	errs := make([]error, len(plugins))
	var wg sync.WaitGroup
	for k, p := range processes {
		wg.Go(func() { offers[k], errs[k] = p.start() })
	}
	wg.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}

	var families []sdk.Family
	owners := map[string]string{}
	for k, offer := range offers {
		for _, family := range offer {
			what := fmt.Sprintf("%s %q", family.Info().Kind, family.Info().Name)
			if owner, taken := owners[what]; taken {
				return nil, fmt.Errorf("the plugins %s and %s both offer the %s; remove one, or rename its family",
					owner, plugins[k].Path, what)
			}
			owners[what] = plugins[k].Path
			families = append(families, family)
		}
	}
	return families, nil
}

// Checksums returns the SHA-256 of each plugin that was started, by name.
func (h *Host) Checksums() (map[string]string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	sums := make(map[string]string, len(h.processes))
	for _, p := range h.processes {
		sum, err := p.checksum()
		if err != nil {
			return nil, p.errorf("cannot be read: %w", err)
		}
		sums[p.Plugin.Name] = sum
	}
	return sums, nil
}

// Close ends the plugins. Calls to their families fail from then on, those in
// progress included.
func (h *Host) Close() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	var wg sync.WaitGroup
	for _, p := range h.processes {
		wg.Go(p.close)
	}
	wg.Wait()
}
