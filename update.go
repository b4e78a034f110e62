package dcbn

import (
	"context"

	"github.com/dcbn/dcbn/framework/dataset"
)

// Update returns the model moved on to the end of the data, so that later rows can follow on from there. Its
// parameters stay as they were fitted. The data may be the whole history, or only the new rows.
func Update(ctx context.Context, m *Model, set *dataset.Set) (next *Model, warnings []string, err error) {
	h, warnings, err := history(m, set, m.Config.Seed)
	if err != nil {
		return nil, nil, err
	}
	next, err = m.Update(ctx, h)
	return next, warnings, err
}
