package report

import (
	"embed"
	"encoding/json"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
)

//go:embed page libraries/*.js libraries/*.LICENSE
var assets embed.FS

// mostData is what the libraries and the scripts leave of a page's 5 MB.
const mostData = 4_300_000

// page is the data of a report. Each part that is present gets its sections.
type page struct {
	Title     string              `json:"-"`
	Source    Source              `json:"source"`
	Results   *experiment.Results `json:"results,omitempty"`
	Hindcast  *hindcast.Outcome   `json:"hindcast,omitempty"`
	Portraits []portrait          `json:"portraits,omitempty"`
	Rivals    *rivals             `json:"rivals,omitempty"`
	Backtest  *backtest           `json:"backtest,omitempty"`
	Spectrum  *spectra            `json:"spectrum,omitempty"`
	Forecast  []fan               `json:"forecast,omitempty"`
	// Series counts those that were forecast, and Sum is the Whole of their sum.
	Series int     `json:"series,omitempty"`
	Sum    *spread `json:"sum,omitempty"`
	About  About   `json:"about"`
}

// About says what the model of a forecast or a backtest is, what it found, and what was assumed.
type About struct {
	Traits      []assess.Trait   `json:"traits"`
	Findings    []string         `json:"findings"`
	Timeline    *assess.Timeline `json:"timeline,omitempty"`
	Assumptions []string         `json:"assumptions"`
}

func newPage(kind string, source Source) *page {
	return &page{Title: strings.TrimSuffix("dcbn "+kind+": "+source.short, ": "), Source: source}
}

// write leaves out detail, the least important first, until the page is small enough.
func (p *page) write(w io.Writer) error {
	const cut = "some details are left out to keep this page under 5 MB; the tables that dcbn writes have them all"
	for {
		data, err := json.Marshal(p)
		if err != nil {
			return err
		}
		data = roundNumbers(data)
		if len(data) <= mostData || !p.shrink() {
			parts := map[string]any{
				"Title": p.Title, "Data": template.JS(data), "Style": template.CSS(asset("page/style.css")),
				"Libraries": template.JS(libraries()), "Code": template.JS(code()),
			}
			return layout().Execute(w, parts)
		}
		if !slices.Contains(p.Source.Warnings, cut) {
			p.Source.Warnings = append(slices.Clip(p.Source.Warnings), cut)
		}
	}
}

// shrink drops some detail, and reports whether there was any to drop.
func (p *page) shrink() bool {
	switch {
	case p.Results != nil && p.shrinkResults():
		return true
	case p.Hindcast != nil:
		return halve(&p.Hindcast.Fans, 1)
	case p.Spectrum != nil:
		return p.Spectrum.shrink()
	}
	return shrinkTimeline(&p.About.Timeline) || halve(&p.Forecast, 1)
}

// shrinkTimeline replaces a timeline by one with fewer traces and marks, if it has many.
func shrinkTimeline(t **assess.Timeline) bool {
	const leastTraces, leastMarks = 3, 1000
	if *t == nil {
		return false
	}
	*t = new(**t)
	shrunk := halve(&(*t).Traces, leastTraces)
	return halve(&(*t).Marks, leastMarks) || shrunk
}

// halve keeps the first half of a list, unless that would be fewer than least.
func halve[T any](list *[]T, least int) bool {
	if len(*list) <= least {
		return false
	}
	*list = (*list)[:max(len(*list)/2, least)]
	return true
}

var layout = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Parse(asset("page/page.html")))
})

func asset(name string) string {
	text, _ := assets.ReadFile(name) // embedded files cannot fail
	return string(text)
}

var libraries = sync.OnceValue(func() string {
	return "/*\n" + asset("libraries/d3.LICENSE") + "\n" + asset("libraries/plot.LICENSE") + "*/\n" +
		asset("libraries/d3.min.js") + "\n" + asset("libraries/plot.umd.min.js")
})

// code joins the page's modules into one, each after those that it imports. They share one scope there, so no two may
// declare the same name.
var code = sync.OnceValue(func() string {
	imports := regexp.MustCompile(`(?m)^import [^;]* from "\./(\w+\.js)";\n`)
	var joined strings.Builder
	seen := map[string]bool{}
	var add func(name string)
	add = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		text := strings.ReplaceAll(asset("page/"+name), "\r\n", "\n")
		for _, match := range imports.FindAllStringSubmatch(text, -1) {
			add(match[1])
		}
		joined.WriteString(imports.ReplaceAllString(text, ""))
	}
	add("main.js")
	return joined.String()
})
