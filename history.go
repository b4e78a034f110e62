package dcbn

import (
	"fmt"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/model"
)

// history returns the state after the last row of the data, and what to warn of.
func history(m *Model, set *dataset.Set, seed uint64) (h *model.History, warnings []string, err error) {
	if recordings, _ := set.Groups(dataset.Recording); len(recordings) > 1 {
		last := recordings[len(recordings)-1].Value
		warnings = []string{fmt.Sprintf("the data hold %d recordings; going on from the last, %q", len(recordings), last)}
	}
	h, err = m.History(set, seed)
	return h, warnings, err
}
