package dcbn

import (
	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/framework/dataset/inspection"
)

// Inspect returns a row for each variable: the kind of its values, its missing cells,
// and its least, mean, greatest, first and last value.
func Inspect(set *dataset.Set) *Table { return inspection.Of(set).Table() }
