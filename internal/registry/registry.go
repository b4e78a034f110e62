package registry

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dcbn/dcbn/sdk"
)

// Registry is a set of families. It is safe for concurrent use.
type Registry struct {
	families []sdk.Family
	external func() ([]sdk.Family, error)
}

// New returns a registry of the given families.
func New(families ...sdk.Family) *Registry {
	return &Registry{families: families, external: func() ([]sdk.Family, error) { return nil, nil }}
}

// With returns a registry that also holds the given families.
func (r *Registry) With(families ...sdk.Family) *Registry {
	return &Registry{families: slices.Concat(r.families, families), external: r.external}
}

// WithExternal returns a registry that calls load, once, when it is asked for
// a family that it does not hold. This keeps plugins from starting needlessly.
func (r *Registry) WithExternal(load func() ([]sdk.Family, error)) *Registry {
	return &Registry{families: r.families, external: sync.OnceValues(load)}
}

// Builtin returns the families that need no loading.
func (r *Registry) Builtin() []sdk.Family { return r.families }

// All returns every family, the external ones last.
func (r *Registry) All() ([]sdk.Family, error) {
	external, err := r.external()
	return slices.Concat(r.families, external), err
}

// UnknownError says that no family has the name.
type UnknownError struct {
	Kind  sdk.Kind
	Name  string
	Known []string
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("there is no %s named %q; choose one of %s, or put its plugin in DCBN_PLUGIN_PATH",
		e.Kind, e.Name, strings.Join(e.Known, ", "))
}

// ExternalError is a failure to load the external families.
type ExternalError struct{ error }

func (e ExternalError) Unwrap() error { return e.error }

// Find returns the family of that kind and name.
func (r *Registry) Find(kind sdk.Kind, name string) (sdk.Family, error) {
	unknown := &UnknownError{Kind: kind, Name: name}
	among := func(families []sdk.Family) sdk.Family {
		for _, f := range families {
			if info := f.Info(); info.Kind == kind {
				if info.Name == name {
					return f
				}
				unknown.Known = append(unknown.Known, info.Name)
			}
		}
		return nil
	}
	if f := among(r.families); f != nil {
		return f, nil
	}
	external, err := r.external()
	if err != nil {
		return nil, ExternalError{err}
	}
	if f := among(external); f != nil {
		return f, nil
	}
	return nil, unknown
}

// Chosen is a family with its options, checked and complete.
type Chosen[F sdk.Family] struct {
	Family  F
	Options sdk.Options
}

// Choice returns the choice with its defaults filled in.
func (c Chosen[F]) Choice() Choice { return Choice{Name: c.Family.Info().Name, Options: c.Options} }

// Resolve finds the chosen family and completes its options.
func Resolve[F sdk.Family](r sdk.Library, kind sdk.Kind, choice Choice) (Chosen[F], error) {
	found, err := r.Find(kind, choice.Name)
	if err != nil {
		return Chosen[F]{}, err
	}
	family, ok := found.(F)
	if !ok {
		return Chosen[F]{}, fmt.Errorf("%q says that it is a %s but lacks the methods of one", choice.Name, kind)
	}
	options, err := family.Info().Complete(choice.Options)
	return Chosen[F]{family, options}, err
}

// All returns a process's parts of one kind.
func All[F sdk.Family](parts sdk.Parts, kind sdk.Kind) (all []Chosen[F]) {
	for _, part := range parts.Chosen[kind] {
		if family, ok := part.Family.(F); ok {
			all = append(all, Chosen[F]{family, part.Options})
		}
	}
	return all
}

// First returns a process's part of one kind, or nothing if it is being loaded.
func First[F sdk.Family](parts sdk.Parts, kind sdk.Kind) Chosen[F] {
	return append(All[F](parts, kind), Chosen[F]{})[0]
}

// Restore finds the family that a model file names, and brings the file's version and parameters up to date.
func Restore[F sdk.Family](r sdk.Library, kind sdk.Kind, name string, version *string, p *sdk.Params) (F, error) {
	chosen, err := Resolve[F](r, kind, Choice{Name: name})
	if err != nil || chosen.Family.Info().Version == *version {
		return chosen.Family, err
	}
	current := chosen.Family.Info().Version
	err = sdk.ErrUnsupported
	if migrator, ok := any(chosen.Family).(sdk.Migrator); ok {
		*p, err = migrator.Migrate(*version, *p)
	}
	if errors.Is(err, sdk.ErrUnsupported) {
		err = fmt.Errorf(
			"the model was fitted with version %s of the %s %q, and this is version %s; use that version or fit again",
			*version, kind, name, current)
	}
	*version = current
	return chosen.Family, err
}
