package table

import (
	"path/filepath"
	"reflect"
	"strings"

	"github.com/dcbn/dcbn/internal/atomicfile"
)

// Stream is a table that may be too large to hold. It calls emit with one or
// more blocks of rows, which have the same columns and last until emit returns.
type Stream func(emit func(block *Table) error) error

// Table returns all the rows.
func (s Stream) Table() (*Table, error) {
	all := &Table{}
	err := s(func(block *Table) error {
		for j, c := range block.columns {
			if j == len(all.columns) {
				all.columns = append(all.columns, c.As(nil))
				all.columns[j].values = reflect.Zero(reflect.TypeOf(c.values)).Interface()
			}
			joined := reflect.AppendSlice(reflect.ValueOf(all.columns[j].values), reflect.ValueOf(c.values))
			all.columns[j].values = joined.Interface()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Save writes a file, whole or not at all: Parquet if the path ends in .parquet, and otherwise CSV.
func (s Stream) Save(path string) error {
	if strings.EqualFold(filepath.Ext(path), ".parquet") {
		return atomicfile.Write(path, s.WriteParquet)
	}
	return atomicfile.Write(path, s.WriteCSV)
}
