package dcbn

import (
	"strconv"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/table"
)

// The forms in which results come.
type (
	// Table is named columns of equal length. Len and Names describe it; Floats,
	// Ints, Texts, Bools and Times return a column by name; Save, WriteCSV and
	// WriteParquet write it; and it prints in aligned columns.
	Table = table.Table
	// Stream is a table that may be too large to hold. Call it to visit its blocks
	// of rows. It is saved and written as a Table is, and its method Table gathers it.
	Stream = table.Stream
)

// sequenceNames returns the name of each row's sequence.
func sequenceNames(set *dataset.Set) []string {
	names := make([]string, set.Rows())
	for _, q := range set.Sequences {
		for row := q.Start; row < q.End; row++ {
			names[row] = q.Name
		}
	}
	return names
}

// rowLabels returns the sequence and the time of each row. Without a clock, the time is a whole number.
func rowLabels(set *dataset.Set) *Table {
	time := table.By("time", set.Rows(), set.TimeLabel).AsTime()
	if set.TimeName == "" {
		time = table.By("time", set.Rows(), func(row int) int {
			position, _ := strconv.Atoi(set.TimeLabel(row))
			return position
		})
	}
	return table.New(table.Of("sequence", sequenceNames(set)), time)
}
