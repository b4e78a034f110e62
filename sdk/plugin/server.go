package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/vine"
)

type server struct {
	wire.UnimplementedPluginServer
	// handlers has an entry for each family.
	handlers    []handler
	description []byte
	// begin runs before every call.
	begin func()
	// bound maps the host's handles to likelihoods.
	bound sync.Map
}

type request struct {
	*wire.Head
	wire.Settings
	arrays [][]float64
	// answer is the head of the answer.
	answer *wire.Head
}

// handler answers the methods of one family.
type handler func(request) ([][]float64, error)

func newServer(families []sdk.Family) (*server, error) {
	s := &server{}
	descriptions := make([]wire.Description, len(families))
	for k, family := range families {
		d := wire.Description{Info: family.Info()}
		var h handler
		var kind sdk.Kind
		switch f := family.(type) {
		case sdk.Marginal:
			kind, h = sdk.KindMarginal, marginal(f)
		case *vine.Copula:
			kind = sdk.KindCopula
			h = pair(f.Pair(), s.copula(f))
			d.Bounds = f.Pair().Bounds()
		case sdk.Copula:
			kind, h = sdk.KindCopula, s.copula(f)
		case sdk.Scorer:
			kind, h = sdk.KindScorer, scorer(f)
		case sdk.Filter:
			kind, h = sdk.KindFilter, filter(f)
			_, d.Adapter = f.(sdk.Adapter)
			d.ReadsKnown = true
		case vine.Pair:
			return nil, fmt.Errorf("%q is a pair: serve vine.New of it", d.Name)
		}
		if h == nil || kind != d.Kind {
			return nil, fmt.Errorf("%q says that it is a %q but lacks the methods of one; "+
				"a plugin serves marginals, copulas, scorers and filters", d.Name, d.Kind)
		}
		s.handlers, descriptions[k] = append(s.handlers, h), d
	}
	var err error
	s.description, err = json.Marshal(descriptions)
	return s, err
}

// Call implements wire.PluginServer.
func (s *server) Call(stream wire.Plugin_CallServer) error {
	s.begin()
	head, arrays, err := wire.Receive(stream.Recv, wire.Allocate)
	if err != nil {
		return err
	}
	if head.Method == wire.Method_DESCRIBE {
		return wire.Send(stream.Send, &wire.Head{Json: s.description}, nil)
	}
	r := request{Head: head, arrays: arrays, answer: &wire.Head{}}
	if err := json.Unmarshal(head.Json, &r.Settings); err != nil {
		return err
	}
	arrays, err = s.handlers[head.Family](r)
	switch {
	case errors.Is(err, sdk.ErrUnsupported):
		return status.Error(codes.Unimplemented, err.Error())
	case err != nil:
		return status.Error(codes.Unknown, err.Error())
	}
	return wire.Send(stream.Send, r.answer, arrays)
}
