package option

import "testing"

func TestOnlyTheValuesBracketsAreReplaced(t *testing.T) {
	f := Field{help: "an <edge>, such as a -> b"}
	if f.Usage() != "an `edge`, such as a -> b" || f.Sentence() != "An edge, such as a -> b." {
		t.Errorf("got %q and %q", f.Usage(), f.Sentence())
	}
}
