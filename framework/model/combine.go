package model

import (
	"context"
	"errors"
)

// combine gives a finished model its Combination, if its filter for seasons took any variable.
func (t *Trainer) combine(context.Context, *Model) error { return nil }

// recentRows returns the last rows up to the end of a history, as far as the Combination reads them.
func (m *Model) recentRows(*History) *Recent { return nil }

// Recent is the last rows that a model has seen.
type Recent struct{}

func (m *Model) checkCombination() error {
	if !m.Combination.Valid(len(m.Variables)) {
		return errors.New("the model's combination is malformed")
	}
	return nil
}
