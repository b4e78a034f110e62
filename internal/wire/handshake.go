package wire

import (
	goplugin "github.com/hashicorp/go-plugin"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

// Version changes when a plugin built for the last one would misbehave.
const Version = 1

// Handshake returns what both sides must agree on before the first call.
func Handshake() goplugin.HandshakeConfig {
	return goplugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "DCBN_PLUGIN", MagicCookieValue: "family"}
}

// Window is the flow-control window in bytes. Fixing it spares every call the
// pings by which gRPC would estimate one.
const Window = 4 << 20

// Description is one family in the answer to DESCRIBE.
type Description struct {
	sdk.Info
	// Bounds marks a copula that answers the PAIR methods.
	Bounds []vine.Bound `json:"bounds,omitempty"`
	// PairOnly marks one that answers no others, and leaves its vine to the
	// host.
	PairOnly bool `json:"pair_only,omitempty"`
	// Adapter marks a filter that answers FILTER_ADAPT.
	Adapter bool `json:"adapter,omitempty"`
	// ReadsKnown marks a filter whose FILTER_ADVANCE takes Settings.Known and
	// Settings.Supports.
	ReadsKnown bool `json:"reads_known,omitempty"`
}

// Settings are the parts of a request that are not columns.
type Settings struct {
	Options sdk.Options `json:"options,omitempty"`

	// Names, Lags, Starts and Validation describe the design of COPULA_BIND.
	Names      []string `json:"names,omitempty"`
	Lags       []int    `json:"lags,omitempty"`
	Starts     []int    `json:"starts,omitempty"`
	Validation int      `json:"validation,omitempty"`

	// Child, Parents and Candidates are the query of COPULA_EXTEND.
	Child      int   `json:"child,omitempty"`
	Parents    []int `json:"parents,omitempty"`
	Candidates []int `json:"candidates,omitempty"`

	// Variables and Paths give the shape of a filter's arrays. Simulate says
	// that the rows are residuals.
	Variables int  `json:"variables,omitempty"`
	Paths     int  `json:"paths,omitempty"`
	Simulate  bool `json:"simulate,omitempty"`
	// Known counts the arrays that follow the variables: see [PackKnown].
	Known int `json:"known,omitempty"`
	// Recordings holds the Recording of sdk.Known for each sequence of the call, and Training is that of them all.
	Recordings []string `json:"recordings,omitempty"`
	Training   bool     `json:"training,omitempty"`

	// Supports, Tied, Exogenous, Cycles and Dates are, with Names, those of an
	// sdk.Training.
	Supports  []sdk.Support `json:"supports,omitempty"`
	Tied      []float64     `json:"tied,omitempty"`
	Exogenous []string      `json:"exogenous,omitempty"`
	Cycles    []sdk.Cycle   `json:"cycles,omitempty"`
	Dates     sdk.Dates     `json:"dates,omitzero"`
}

// Adapted is the head of the answer to FILTER_ADAPT.
type Adapted struct {
	Variables []int         `json:"variables"`
	Findings  []sdk.Finding `json:"findings"`
	Cycles    []sdk.Cycle   `json:"cycles"`
}

// PackKnown returns the steps, and then each exogenous series.
func PackKnown(k sdk.Known) [][]float64 { return append([][]float64{k.Steps}, k.Exogenous...) }

// UnpackKnown undoes PackKnown, for a sequence of the call.
func (s Settings) UnpackKnown(arrays [][]float64, sequence int) (k sdk.Known) {
	k.Training = s.Training
	if sequence < len(s.Recordings) {
		k.Recording = s.Recordings[sequence]
	}
	if len(arrays) > 0 && len(arrays[0]) > 0 {
		k.Steps = arrays[0]
	}
	if len(arrays) > 1 {
		k.Exogenous = arrays[1:]
	}
	return k
}
