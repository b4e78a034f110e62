package table

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTextStaysText(t *testing.T) {
	var b strings.Builder
	w := NewWriter(&b, "=1+1", `a"b\c`, "-5", "@x", "a,b")
	w.Float(-1.5, math.NaN(), 1234567).Int(3).Bool(true).End()
	if want := "'=1+1,\"a\"\"b\\c\",-5,'@x,\"a,b\"\n-1.5,,1234567,3,true\n"; w.Flush() != nil || b.String() != want {
		t.Errorf("got %q, want %q", b.String(), want)
	}
	rapid.Check(t, func(t *rapid.T) {
		if text := rapid.StringMatching(`['=+@a1-]{0,5}`).Draw(t, "text"); Unescape(Escape(text)) != text {
			t.Fatalf("%q came back as %q", text, Unescape(Escape(text)))
		}
	})
}
