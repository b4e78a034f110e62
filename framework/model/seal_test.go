package model_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/dcbn/dcbn"
	"github.com/dcbn/dcbn/framework/model"
	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/internal/num"
)

func TestAnEditedModelIsRefused(t *testing.T) {
	var file bytes.Buffer
	check.NoError(t, check.Must(dcbn.Load("testdata/format1/garch.json")).Write(&file))
	canonical := func(data []byte) (text []byte) {
		var root any
		if json.Unmarshal(data, &root) == nil {
			text = check.Must(json.MarshalIndent(root, "", "\t"))
		}
		return text
	}
	good := canonical(file.Bytes())
	check.Must(model.Parse(good, dcbn.Builtins()))
	random := num.Random(1, 0)
	for edits := 0; edits < 200; {
		edited, at := slices.Clone(file.Bytes()), random.IntN(file.Len())
		if edited[at] < '0' || edited[at] > '9' {
			continue
		}
		edited[at] = '0' + (edited[at]-'0'+byte(1+random.IntN(9)))%10
		if bytes.Equal(canonical(edited), good) { // a 17th digit may not count
			continue
		}
		edits++
		if _, err := model.Parse(edited, dcbn.Builtins()); err == nil {
			t.Fatalf("the model opened with %s", edited[max(0, at-30):at+1])
		}
	}
}
