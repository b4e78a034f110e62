package folds

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/num"
)

func recordings(count, rows int) *dataset.Set {
	set := dataset.New([]string{"a", "b"}, num.Columns(2, count*rows))
	set.Sequences = nil
	for k := range count {
		set.Sequences = append(set.Sequences, dataset.Sequence{Name: fmt.Sprint(k), Start: k * rows, End: (k + 1) * rows})
	}
	return set
}

func TestForwardFoldsFollowTheirWindows(t *testing.T) {
	span := func(start, end int) []dataset.Span { return []dataset.Span{{Start: start, End: end}} }
	want := []Fold{{"1", span(0, 5), span(0, 8), 5}, {"2", span(2, 8), span(2, 10), 6}}
	if got := Forward(recordings(1, 10), 5, 2, 6); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestValidationScoresNoRowThatItTrainsOn(t *testing.T) {
	for _, size := range [][2]int{{1, 40}, {1, 3000}, {1, 200000}, {2, 9000}, {3, 100}, {4, 30000}, {40, 3000}} {
		set := recordings(size[0], size[1])
		for _, f := range Validation(set, 3, 100) {
			train := dataset.Gather(num.Indices(set.Rows()), f.Train)
			scored := dataset.Gather(num.Indices(set.Rows()), f.Held)[f.Context:]
			seen := map[int]bool{}
			for _, row := range train {
				if size[0] >= 3 { // nor any of the same recording
					row /= size[1]
				}
				seen[row] = true
			}
			for _, row := range scored {
				if size[0] >= 3 && seen[row/size[1]] || size[0] < 3 && row <= train[len(train)-1] {
					t.Fatalf("%v: row %d is scored in %+v", size, row, f)
				}
			}
			if len(scored) < min(set.Rows()/7, 6000) || len(train) < len(scored) || len(train) > 37500 {
				t.Errorf("%v: %d rows train and %d are scored", size, len(train), len(scored))
			}
		}
	}
}
