package main

import (
	"testing"

	"github.com/dcbn/dcbn/sdk/sdktest"
)

func TestConformance(t *testing.T) {
	if err := sdktest.Check(family{}); err != nil {
		t.Error(err)
	}
}
