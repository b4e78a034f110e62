package array

import (
	"encoding/binary"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset/internal/frame"
	"github.com/dcbn/dcbn/internal/check"
)

// Each element holds its own position, and the rows span several blocks.
func TestEveryCellLandsInItsPlace(t *testing.T) {
	const rows, width = 1300, 3
	doubles := make([]float64, rows*width)
	singles := make([]float32, rows*width)
	integers := make([]int16, rows*width)
	for i := range doubles {
		doubles[i] = float64(i)
		singles[i] = float32(i)
		integers[i] = int16(i)
	}
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		for element, values := range map[Type]any{
			{'f', 8, order, ""}: doubles, {'f', 4, order, ""}: singles, {'i', 2, order, ""}: integers,
		} {
			for fortran, stride := range map[bool][2]int{false: {width, 1}, true: {1, rows}} {
				a := Array{
					Name: "x", Shape: []int{rows, width}, Fortran: fortran, Type: element,
					Data: check.Must(binary.Append(nil, order, values)),
				}
				var f frame.Frame
				check.NoError(t, Fill(&f, []Array{a}, Options{Budget: frame.BudgetOf(0)}))
				for j := range width {
					for row := range rows {
						if got, want := f.Columns[j].Numbers[row], float64(row*stride[0]+j*stride[1]); got != want {
							t.Fatalf("%v, Fortran %v: row %d of column %d is %g, want %g", element, fortran, row, j, got, want)
						}
					}
				}
			}
		}
	}
}
