package main

import (
	"math"
	"testing"

	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/sdktest"
)

func TestConformance(t *testing.T) {
	if err := sdktest.Check(ebic{}, nil, sdk.Options{"gamma": 0}, sdk.Options{"gamma": 1}); err != nil {
		t.Error(err)
	}
}

func TestClosedForm(t *testing.T) {
	e := sdk.Evidence{
		Fits: sdk.Fits{LogLik: []float64{0, 50}, Params: []float64{0, 4}}, Parents: []float64{0, 3},
		Rows: 100, Candidates: 10,
	}
	got := make([]float64, 2)
	if err := (ebic{}).Score(sdk.Options{"gamma": 0.5}, e, got); err != nil {
		t.Fatal(err)
	}
	for i, want := range []float64{0, 50 - 2*math.Log(100) - 0.5*math.Log(120)} {
		if math.Abs(got[i]-want) > 1e-12 {
			t.Errorf("set %d scores %v, want %v", i, got[i], want)
		}
	}
}
