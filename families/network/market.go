package network

import (
	"encoding/json"
	"slices"

	"github.com/dcbn/dcbn/internal/num"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Returns fall together in a storm, far more than any fixed graph says, and have next to
// no arrows from the past. So a network that is left to its defaults predicts them by the
// factor process, and keeps its arrows for the graph and for interventions.

// market is the law that predicts in the network's place. A state is that law's, and then
// the number of steps since a cell was last known.
type market struct {
	Process string          `json:"process"`
	Version string          `json:"version"`
	Law     json.RawMessage `json:"law"`

	law sdk.Law
}

// suitsMarket reports whether the design holds returns whose past says little, and the
// user has set nothing of the network.
func (l *learner) suitsMarket(edges []sdk.Edge) bool {
	const fewest, littlePast = 3, 0.02 // variables, and bits a variable
	d := l.design
	untouched := l.maxParents() < 0 && len(l.costly) == 0 && l.screened != nil && l.Constraints.IsZero() &&
		l.Search.Family.Info().Name == "auto"
	past := 0.0
	for _, e := range edges {
		if e.Lag > 0 {
			past += e.Strength
		}
	}
	return d.Returns && l.adapts() && untouched && !slices.Contains(d.Exogenous, true) &&
		len(d.Names) >= fewest && past < littlePast*float64(len(d.Names))
}

func (l *learner) fitMarket() (*market, error) {
	chosen, err := registry.Resolve[sdk.Process](l.Registry, sdk.KindProcess, registry.Choice{Name: "factor"})
	if err != nil {
		return nil, err
	}
	info := chosen.Family.Info()
	m := &market{Process: info.Name, Version: info.Version}
	if m.law, err = chosen.Family.Fit(l.ctx, chosen.Options, l.design); err != nil {
		return nil, err
	}
	m.Law, err = json.Marshal(m.law)
	return m, err
}

// inSight counts the steps of r, and reports whether it ends near a known cell. The network
// draws the far future, where the factors' moving scales would build on the filter's.
func (m *market) inSight(r *sdk.Rows) bool {
	const farthest = 100
	holdsKnown := func(column []float64) bool { return !num.AllMissing(column) }
	unseen := 0.0
	if !slices.ContainsFunc(r.Z[:len(r.Ties)], holdsKnown) {
		unseen = r.States[0][len(r.States[0])-1]
		if !r.Frozen {
			unseen += float64(len(r.Z[0]) / len(r.States))
		}
	}
	if !r.Frozen {
		for _, state := range r.States {
			state[len(state)-1] = unseen
		}
	}
	return unseen <= farthest
}

func (m *market) advance(r *sdk.Rows) error {
	own := *r
	own.States = make([][]float64, len(r.States))
	for k, state := range r.States {
		own.States[k] = state[:len(state)-1]
	}
	return m.law.Advance(&own)
}

func (m *market) load(families sdk.Library, variables, columns int) error {
	process, err := registry.Restore[sdk.Process](families, sdk.KindProcess, m.Process, &m.Version, new(sdk.Params))
	if err == nil {
		m.law, err = process.Load(m.Law, variables, columns)
	}
	return err
}
