package margin

import (
	"fmt"
	"slices"

	"github.com/dcbn/dcbn/framework/internal/kind"
	"github.com/dcbn/dcbn/framework/internal/relation"
	"github.com/dcbn/dcbn/internal/registry"
	"github.com/dcbn/dcbn/sdk"
)

// Variable is a column with its marginal: a mixture of point masses and a
// continuous family. Under a filter it describes the residual.
type Variable struct {
	Name      string `json:"name"`
	Exogenous bool   `json:"exogenous,omitempty"`
	// Derived is set for a column that others determine, and which has no marginal.
	Derived *relation.Derivation `json:"derived,omitempty"`
	// Rule is set for a column that keeps to one side of a base. All below but the Summary is then of its offset.
	Rule *relation.Rule `json:"rule,omitempty"`

	// Support is what the column can hold. Step is that of its grid, if that is so
	// coarse that a value is scored as the probability of its cell.
	Support sdk.Support `json:"support,omitzero"`
	Step    float64     `json:"step,omitempty"`
	// Levels are all its values, if it has only a few.
	Levels []float64 `json:"levels,omitempty"`

	Marginal string           `json:"marginal"`
	Version  string           `json:"version"`
	Params   sdk.Params       `json:"params"`
	Masses   []kind.PointMass `json:"masses,omitempty"`
	// Latent says that the masses have no weight of their own: the family describes
	// a value that is seen only as the cell that it falls in.
	Latent bool `json:"latent,omitempty"`
	// Open says that a mass at an end of the range covers all scores beyond it.
	Open bool `json:"open,omitempty"`
	// Shift is the season and the trend of the normal scores.
	Shift *Shift `json:"shift,omitempty"`
	Summary

	// Filtered says that some filter applies to it.
	Filtered bool `json:"-"`
	// Intervals holds those of the masses' normal scores.
	Intervals []sdk.Mass `json:"-"`

	family sdk.Marginal
	// mixed are the masses of the mixture, rest the continuous part's weight, and
	// below[k] that of the first k masses.
	mixed []kind.PointMass
	rest  float64
	below []float64
	// logMasses holds the masses' log densities.
	logMasses []float64
}

// Scored reports whether the model gives the variable a density: it is neither
// exogenous nor derived.
func (v Variable) Scored() bool { return !v.Exogenous && v.Derived == nil }

// Kind returns what the model takes it to hold.
func (v Variable) Kind() kind.Kind {
	return kind.Kind{Support: v.Support, Step: v.Step, Masses: v.Masses, Levels: v.Levels}
}

// Range returns what the column itself can hold.
func (v Variable) Range() sdk.Support {
	if v.Rule != nil {
		return v.Rule.Support
	}
	return v.Support
}

// Censored reports whether its grid or its bounds hide much of a continuous value.
func (v Variable) Censored() bool {
	return v.Step > 0 || slices.ContainsFunc(v.Masses, func(m kind.PointMass) bool { return m.Bound != 0 })
}

// Summary describes a variable's training data.
type Summary struct {
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Checksum  uint32  `json:"checksum"`
}

func (v *Variable) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the marginal %q of %q: %w", v.Marginal, v.Name, err)
}

// Restore checks a variable that was read from a file, and finds its family.
func (v *Variable) Restore(families sdk.Library) (err error) {
	if v.Derived != nil && (v.Step != 0 || v.Masses != nil) || !v.Shift.valid() || v.Step < 0 ||
		v.Levels != nil && (len(v.Levels) < 2 || !slices.IsSorted(v.Levels)) {
		return fmt.Errorf("the variable %q is malformed", v.Name)
	}
	if v.Derived != nil {
		return nil
	}
	v.family, err = registry.Restore[sdk.Marginal](families, sdk.KindMarginal, v.Marginal, &v.Version, &v.Params)
	if err != nil {
		return err
	}
	return v.prepare()
}
