package rolling

import (
	"context"
	"iter"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
)

func TestAModelSeesOnlyTheRowsBeforeItsOrigins(t *testing.T) {
	span := func(start, end int) dataset.Span { return dataset.Span{Start: start, End: end} }
	got := Schedule{First: 10, Count: 3, Every: 4, Refit: 2, Window: 12}.Stints()
	want := []Stint{
		{0, span(0, 10), []Origin{{0, span(10, 14)}, {1, span(14, 18)}}},
		{1, span(6, 18), []Origin{{2, span(18, 22)}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestACancelledRunStopsAndSaysSo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var served atomic.Int64
	stints := Schedule{First: 1, Count: 100, Every: 1, Refit: 100}.Stints()
	err := Run(ctx, stints, func(_ context.Context, _ Stint, origins iter.Seq[Origin]) error {
		for range origins {
			served.Add(1)
			cancel()
		}
		return nil
	})
	check.Error(t, err, "canceled")
	check.Near(t, "origins served", float64(served.Load()), 1, 0)
}
