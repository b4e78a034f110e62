package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/dcbn/dcbn/internal/wire"
	"github.com/dcbn/dcbn/sdk"
)

// call is a request, and the room for its answer.
type call struct {
	method   wire.Method
	handle   uint64
	settings wire.Settings
	in       [][]float64
	room     wire.Room
	// work counts the values that the call touches, besides those that it sends.
	work int
	// place, unless nil, describes the input behind value i of the answer.
	place func(i int) string
}

// misfit is an answer of the wrong shape.
type misfit struct{ error }

// into is the room for an answer whose shape is known.
func into(out ...[]float64) wire.Room {
	return func(lengths []uint64) ([][]float64, error) {
		if len(lengths) != len(out) {
			return nil, misfit{fmt.Errorf("%d arrays instead of %d", len(lengths), len(out))}
		}
		for k, n := range lengths {
			if n != uint64(len(out[k])) {
				return nil, misfit{fmt.Errorf("%d values instead of %d", n, len(out[k]))}
			}
		}
		return out, nil
	}
}

// anyArray is the room for one array of any length.
func anyArray(lengths []uint64) ([][]float64, error) {
	if len(lengths) != 1 {
		return nil, misfit{fmt.Errorf("%d arrays instead of 1", len(lengths))}
	}
	return wire.Allocate(lengths)
}

// remote is a family in a plugin.
type remote struct {
	process *process
	index   int
	info    sdk.Info
}

func (r *remote) Info() sdk.Info { return r.info }

// step names a call in messages.
type step struct {
	method wire.Method
	family string
}

func (s step) String() string {
	if s.family == "" {
		return s.method.String()
	}
	return fmt.Sprintf("%v of %q", s.method, s.family)
}

func (r *remote) do(c call) (*wire.Head, [][]float64, error) {
	p, what := r.process, step{c.method, r.info.Name}
	for _, array := range c.in {
		c.work += len(array)
	}
	// Each million values earns the time limit once more.
	defer p.watch(what, time.Duration(min(float64(p.timeout)*(1+float64(c.work)/1e6), 1e18))).Stop()
	head, out, err := r.exchange(c)
	if err == nil {
		return head, out, nil
	}
	if p.life.Err() != nil {
		return nil, nil, context.Cause(p.life)
	}
	if _, wrong := errors.AsType[misfit](err); wrong {
		return nil, nil, p.errorf("answered %v with %w", what, err)
	}
	s, isStatus := status.FromError(err)
	switch {
	case !isStatus:
		return nil, nil, p.errorf("failed in %v: %w", what, err)
	case s.Code() == codes.Unimplemented:
		return nil, nil, p.errorf("declined %v: %w", what, sdk.ErrUnsupported)
	case s.Code() == codes.Unknown:
		return nil, nil, p.errorf("failed in %v: %s", what, s.Message())
	case !p.running && p.ended(2*time.Second):
		return nil, nil, p.abort("crashed in %v (%v)", what, p.cmd.ProcessState)
	}
	return nil, nil, p.abort("broke off %v: %s", what, s.Message())
}

func (r *remote) exchange(c call) (*wire.Head, [][]float64, error) {
	settings, err := json.Marshal(c.settings)
	if err != nil {
		return nil, nil, err
	}
	head := &wire.Head{Method: c.method, Family: uint32(r.index), Handle: c.handle, Json: settings}
	return r.process.exchange(head, c.in, c.room)
}

// fill makes a call whose answer goes into out, and may hold no NaN.
func (r *remote) fill(c call, out ...[]float64) error {
	c.room = into(out...)
	if _, _, err := r.do(c); err != nil {
		return err
	}
	return r.refuse(c, math.IsNaN, out...)
}

// params makes a call whose answer is finite parameters.
func (r *remote) params(method wire.Method, settings wire.Settings, in ...[]float64) (sdk.Params, error) {
	c := call{method: method, settings: settings, in: in, room: anyArray}
	_, out, err := r.do(c)
	if err != nil {
		return nil, err
	}
	return out[0], r.refuse(c, notFinite, out[0])
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

func (r *remote) refuse(c call, bad func(float64) bool, arrays ...[]float64) error {
	for _, array := range arrays {
		if i := slices.IndexFunc(array, bad); i >= 0 {
			place := fmt.Sprintf("as value %d of %d", i+1, len(array))
			if c.place != nil {
				place = c.place(i)
			}
			return r.process.errorf("answered %v with %v %s; the family must give a number there",
				step{c.method, r.info.Name}, array[i], place)
		}
	}
	return nil
}
