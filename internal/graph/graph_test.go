package graph

import (
	"encoding/xml"
	"errors"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/dcbn/dcbn/internal/check"
	"github.com/dcbn/dcbn/sdk"
)

var awkward = Graph{
	Names: []string{"</script><b>x", `a"b\c`, "=1+1", `&\N`},
	Edges: []sdk.Edge{{From: "</script><b>x", To: `a"b\c`, Undirected: true, Strength: 1, Weight: new(-0.25)},
		{From: "=1+1", To: "=1+1", Lag: 1, Confidence: new(0.5)}},
}

func render(t *testing.T, format string) string {
	var b strings.Builder
	check.NoError(t, Formats[format](awkward, &b))
	return b.String()
}

// hasNames checks that each name is the whole text of an element.
func hasNames(t *testing.T, document string) {
	t.Helper()
	var texts []string
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		check.NoError(t, err)
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	for _, name := range awkward.Names {
		if !slices.Contains(texts, name) {
			t.Errorf("%q is not text in\n%s", name, document)
		}
	}
}

func TestNamesStayTextAndEdgesShowSignAndDirection(t *testing.T) {
	hasNames(t, render(t, "svg"))
	hasNames(t, render(t, "graphml"))
	for format, want := range map[string]string{
		"csv": "\"a\"\"b\\c\",0,1,true,,,,-0.25,\n'=1+1,'=1+1,1,0,false,,0.5,,,\n",
		"dot": `color="#0072b2", signed_weight="-0.25", dir=none`, "svg": "1 bits, weight -0.25, direction unknown",
		"graphml": `"undirected">true</data><data key="weight">-0.25<`,
	} {
		if got := render(t, format); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestGraphvizDrawsTheNames(t *testing.T) {
	_, err := exec.LookPath("dot")
	check.Available(t, err)
	dot := exec.Command("dot", "-Tsvg")
	dot.Stdin = strings.NewReader(render(t, "dot"))
	hasNames(t, string(check.Must(dot.Output())))
}

func TestDrawingsKeepToPositionsAndDoubtDirections(t *testing.T) {
	g := Graph{
		Names:     []string{"west", "east", "nowhere"},
		Edges:     []sdk.Edge{{From: "west", To: "east", DirectionConfidence: new(0.28)}},
		Positions: Positions{"west": {10, 5}, "east": {30, 15}},
	}
	for format, wants := range map[string][]string{
		"dot":     {`pos="0.000,0.000!"`, `pos="10.000,5.000!"`, `pos="0.000,-1.200!"`, "dir=none"},
		"graphml": {`<data key="x">30</data><data key="y">15</data>`},
		"svg":     {`"west"><circle cx="-234.0" cy="208.0"`, `"east"><circle cx="234.0" cy="-26.0"`},
	} {
		var b strings.Builder
		check.NoError(t, Formats[format](g, &b))
		for _, want := range wants {
			if !strings.Contains(b.String(), want) || strings.Contains(b.String(), "marker-end") {
				t.Errorf("%s has an arrow, or lacks %s:\n%s", format, want, &b)
			}
		}
	}
}
