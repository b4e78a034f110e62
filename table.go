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

// rowLabels returns the sequence and the time of each row. Without a clock, the time is its row in the files.
func rowLabels(set *dataset.Set) *Table {
	time := table.By("time", set.Rows(), set.TimeLabel).AsTime()
	if set.TimeName == "" {
		time = fileRows("time", set)
	}
	return table.New(table.Of("sequence", sequenceNames(set)), time)
}

// fileRows returns each row's number in the files, from 1. It is 0 for a time that they skip.
func fileRows(name string, set *dataset.Set) table.Column {
	return table.By(name, set.Rows(), func(row int) int { return set.FileRow(row) + 1 })
}

// timeLabel is the time of rowLabels, as text.
func timeLabel(set *dataset.Set, row int) string {
	if set.TimeName == "" {
		return strconv.Itoa(set.FileRow(row) + 1)
	}
	return set.TimeLabel(row)
}
