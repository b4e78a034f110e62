package report

import (
	"cmp"
	"embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/risk"
	"github.com/dcbn/dcbn/framework/spectrum"
	"github.com/dcbn/dcbn/internal/assess"
	"github.com/dcbn/dcbn/internal/graph"
)

//go:embed page
var assets embed.FS

// scripts are in the order that they run.
var scripts = []string{"dom", "chart", "figure", "verdict", "learned", "network", "diagnostics", "uses", "main"}

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "page/page.html"))
})

// page is the data of a report. Each part that is present gets its sections.
type page struct {
	Title     string              `json:"title"`
	Results   *experiment.Results `json:"results,omitempty"`
	Portraits []portrait          `json:"portraits,omitempty"`
	Backtest  *backtest           `json:"backtest,omitempty"`
	Spectrum  *spectra            `json:"spectrum,omitempty"`
}

func (p page) write(w io.Writer) error {
	style, _ := assets.ReadFile("page/style.css") // embedded files cannot fail
	var code strings.Builder
	for _, name := range scripts {
		text, _ := assets.ReadFile("page/" + name + ".js")
		code.Write(text)
	}
	return layout().Execute(w, map[string]any{"Page": p, "Style": template.CSS(style), "Code": template.JS(code.String())})
}

type portrait struct {
	*assess.Portrait
	Graph *picture `json:"graph,omitempty"`
}

// picture is a graph with its variables arranged, and its rolled-up drawing if it
// is small enough to make sense.
type picture struct {
	graph.Graph
	SVG string `json:"svg,omitempty"`
}

func newPicture(g *graph.Graph) *picture {
	const mostDrawn = 2500
	if g == nil {
		return nil
	}
	p := &picture{Graph: *g}
	p.Names = g.Arranged()
	if len(g.Edges) <= mostDrawn {
		var svg strings.Builder
		_ = g.WriteSVG(&svg) // a Builder cannot fail
		p.SVG = svg.String()
	}
	return p
}

// Results writes the report of an experiment, or of one model.
func Results(w io.Writer, r *experiment.Results) error {
	p := page{Title: "dcbn report", Results: r}
	for _, one := range r.Portraits {
		p.Portraits = append(p.Portraits, portrait{one, newPicture(one.Graph)})
	}
	return p.write(w)
}

func short(x []float64, convert func(float64) float64) []float32 {
	out := make([]float32, len(x))
	for i, value := range x {
		out[i] = float32(min(max(convert(value), -1e38), 1e38))
	}
	return out
}

func same(x float64) float64 { return x }

type backtest struct {
	*risk.Outcome
	Times  []string    `json:"times"`
	Losses []float32   `json:"losses"`
	VaR    [][]float32 `json:"var"`
}

// Backtest writes the report of a backtest. Its figure shows the latest days.
func Backtest(w io.Writer, o *risk.Outcome) error {
	const mostDays = 20000
	first := max(len(o.Losses)-mostDays, 0)
	b := &backtest{Outcome: o, Times: o.Times[first:], Losses: short(o.Losses[first:], same)}
	for _, m := range o.Methods {
		b.VaR = append(b.VaR, short(m.VaR[first:], same))
	}
	return page{Title: "dcbn backtest", Backtest: b}.write(w)
}

type spectra struct {
	Names       []string    `json:"names"`
	Rate        float64     `json:"rate"`
	R           float64     `json:"r"`
	DF          float64     `json:"df"`
	Frequencies []float32   `json:"frequencies"`
	Power       [][]float32 `json:"power"`
	Bands       []string    `json:"bands"`
	Pairs       []*pair     `json:"pairs"`
	Graph       *picture    `json:"graph"`
}

// pair holds means by band, and curves if it is among the strongest.
type pair struct {
	A              int       `json:"a"`
	B              int       `json:"b"`
	Joined         bool      `json:"joined,omitempty"`
	Coherence      []float32 `json:"coherence"`
	Partial        []float32 `json:"partial"`
	CoherenceCurve []float32 `json:"coherence_curve,omitempty"`
	PartialCurve   []float32 `json:"partial_curve,omitempty"`
}

// Spectrum writes the report of a spectral analysis.
func Spectrum(w io.Writer, a *spectrum.Analysis) error {
	const mostValues, mostPairs = 60000, 20000
	s := &spectra{
		Names: a.Names, Rate: a.Rate, R: a.R, DF: a.DF, Frequencies: short(a.Frequencies, a.Hz), Graph: newPicture(&a.Graph),
	}
	for _, power := range a.Power {
		s.Power = append(s.Power, short(power, a.Density))
	}
	bands := slices.Concat([]spectrum.Band{{Name: "all frequencies"}}, a.Bands)
	for _, b := range bands {
		s.Bands = append(s.Bands, b.Name)
	}
	order := make([]int, len(a.Pairs))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Compare(bands[0].Mean(a.Pairs[j].Partial), bands[0].Mean(a.Pairs[i].Partial))
	})
	round := func(x float64) float64 { return float64(int(x*1000+0.5)) / 1000 }
	for rank, k := range order[:min(len(order), mostPairs)] {
		p := a.Pairs[k]
		shown := &pair{A: p.A, B: p.B, Joined: a.Tests[k].Joined}
		for _, b := range bands {
			shown.Coherence = append(shown.Coherence, float32(round(b.Mean(p.Coherence))))
			shown.Partial = append(shown.Partial, float32(round(b.Mean(p.Partial))))
		}
		if rank*len(a.Frequencies) < mostValues {
			shown.CoherenceCurve = short(p.Coherence, round)
			shown.PartialCurve = short(p.Partial, round)
		}
		s.Pairs = append(s.Pairs, shown)
	}
	return page{Title: "dcbn spectrum", Spectrum: s}.write(w)
}
