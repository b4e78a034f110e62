package host

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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

	// running says that Path is the address of a server.
	running bool
}

// Host runs plugins. It and the families that it returns are safe for
// concurrent use.
type Host struct {
	load func() ([]sdk.Family, error)
	// earlier is the host that this one extends, and declares whether this one has plugins that a later one might lack.
	earlier  *Host
	declares bool

	mu        sync.Mutex
	processes []*process
	closed    bool
}

// New returns a host of the declared plugins, and of all that are in dirs, in
// DCBN_PLUGIN_PATH or beside this program. It starts none of them.
func New(dirs []string, declared []Plugin) *Host {
	h := newHost(func() ([]Plugin, error) { return find(dirs, declared) })
	h.declares = len(declared) > 0
	return h
}

// With returns a host like New's, which also offers and closes what h has declared. The families that h has handed out
// go on working.
func (h *Host) With(dirs []string, declared []Plugin) *Host {
	later := New(dirs, declared)
	later.earlier = h
	return later
}

// Only returns a host of the one program at path, or of the server if path is DCBN_PLUGIN_SERVER.
func Only(path string) *Host {
	plugin, ok := server()
	if !ok || plugin.Path != path {
		plugin = Plugin{Name: nameOf(path), Path: path}
	}
	return newHost(func() ([]Plugin, error) { return []Plugin{plugin}, nil })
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
// Of two with one name, that of the later host counts.
func (h *Host) Families() ([]sdk.Family, error) {
	families, err := h.load()
	for older := h.earlier; older != nil && err == nil; older = older.earlier {
		if !older.declares {
			continue
		}
		offer, _ := older.load() // its failure concerns those who declared it
		for _, family := range offer {
			if !slices.ContainsFunc(families, func(f sdk.Family) bool { return title(f) == title(family) }) {
				families = append(slices.Clip(families), family)
			}
		}
	}
	return families, err
}

func title(f sdk.Family) string { return fmt.Sprintf("%s %q", f.Info().Kind, f.Info().Name) }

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
			what := title(family)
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
	sums := map[string]string{}
	if h.earlier != nil {
		older, _ := h.earlier.Checksums() // as in Families
		maps.Copy(sums, older)
	}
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
	if h.earlier != nil {
		wg.Go(h.earlier.Close)
	}
	wg.Wait()
}
