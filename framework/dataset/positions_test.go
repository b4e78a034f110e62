package dataset_test

import (
	"fmt"
	"testing"

	"github.com/dcbn/dcbn/framework/dataset"
	"github.com/dcbn/dcbn/internal/check"
)

func TestPositions(t *testing.T) {
	read := func(text string) (string, error) {
		positions, err := dataset.ReadPositions(check.File(t, t.TempDir(), "places.csv", text), []string{"a", "b"})
		return fmt.Sprintf("%.1f", []any{positions["a"], positions["b"]}), err
	}
	for _, text := range []string{
		"a,1,60\nb,3,60\n", "neuron,x,y,assemblies\na,1,60,1 2\nb,3,60,\nc,,,\n", "Y;X;Name\n60,0;1,0;a\n60,0;3,0;b\n",
		"Cells\n\n,cell,x,y\n,a,1,60\n,b,3,60\n", "cell,left,up\na,1,60\nb,3,60\n", "lat,lon,station\n60,2,a\n60,6,b\n",
	} {
		if got, err := read(text); got != "[[1.0 60.0] [3.0 60.0]]" {
			t.Errorf("%q gave %s, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"a,1\nb,2\n": "three columns", "a,1,2\na,3,4\n": "listed once", "name,x,y\nc,1,2\n": "no variable has a position",
		"name,x,y\na,1,2\nb,west,2\n": "not a number", "name,lon,lat\na,,\n": "no row has",
	} {
		_, err := read(text)
		check.Error(t, err, want)
	}
}
