package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/dcbn/dcbn/framework/experiment"
	"github.com/dcbn/dcbn/framework/experiment/assess"
	"github.com/dcbn/dcbn/framework/experiment/hindcast"
)

type portrait struct {
	assess.Portrait
	Graph *picture `json:"graph,omitempty"`
}

// rivals compares the best variants of the models in each group or fold.
type rivals struct {
	Models []string `json:"models"`
	Parts  []string `json:"parts"`
	// Units are those that were held out in each part.
	Units [][]string `json:"units"`
	// Leads[i][j][part], for j < i, is the mean and the interval of model i's lead over model j, and then its lead in
	// each unit.
	Leads [][][]numbers `json:"leads"`
}

// Results writes the report of an experiment, or of one model.
func Results(w io.Writer, r *experiment.Results) error {
	var files []string
	for _, input := range r.Inputs {
		files = append(files, input.File)
	}
	p := newPage("report", newSource(files, append(Cautions(r), r.Notes...)))
	p.Results = new(*r) // shrinking must not change the caller's
	p.Results.Summaries = slices.Clone(r.Summaries)
	p.Results.Rows = nil
	if r.Forecasts != nil {
		p.Hindcast, p.Results.Forecasts = new(*r.Forecasts), nil
	}
	p.Rivals = newRivals(r.Summaries)
	for _, one := range r.Portraits {
		p.Portraits = append(p.Portraits, portrait{*one, newPicture(one.Graph, r.Positions)})
	}
	return p.write(w)
}

// Evaluation writes the report of forecasts that were checked on the past.
func Evaluation(w io.Writer, o *hindcast.Outcome, source Source, about About) error {
	p := newPage("evaluation", source)
	p.About = about
	p.Hindcast = new(*o) // shrinking must not change the caller's
	return p.write(w)
}

// Cautions returns what makes the results less than they seem.
func Cautions(r *experiment.Results) (warnings []string) {
	if len(r.Failures) > 0 {
		warnings = append(warnings, fmt.Sprintf("%d tasks failed, and their models are not ranked. The first: %s: %s",
			len(r.Failures), r.Failures[0].Task, r.Failures[0].Error))
	}
	if r.InSample {
		warnings = append(warnings, "the model was fitted on these data, so its scores are flattering")
	}
	return warnings
}

func newRivals(summaries []*experiment.Summary) *rivals {
	const mostLeads = 20000
	var best []*experiment.Summary
	for _, s := range summaries {
		known := slices.ContainsFunc(best, func(other *experiment.Summary) bool { return other.Model == s.Model })
		if !known && (len(best) < 2 || len(best)*len(best)*s.Folds/2 < mostLeads) {
			best = append(best, s)
		}
	}
	if len(best) < 2 || len(best[0].Parts) < 2 {
		return nil
	}
	r := &rivals{Leads: make([][][]numbers, len(best))}
	for _, part := range best[0].Parts {
		r.Parts = append(r.Parts, part.Name)
		r.Units = append(r.Units, part.Units)
	}
	for i, s := range best {
		r.Models = append(r.Models, s.Title)
		r.Leads[i] = make([][]numbers, i)
		for j, other := range best[:i] {
			for k, part := range s.Parts {
				lead := part.Less(other.Parts[k])
				e := lead.Estimate()
				r.Leads[i][j] = append(r.Leads[i][j], append(numbers{e.Mean, e.Low, e.High}, lead.ByUnit()...))
			}
		}
	}
	return r
}

// shrinkResults keeps the best model's graph and diagnostics the longest.
func (p *page) shrinkResults() bool {
	const leastMarginals, leastEdges = 100, 1000
	shrunk := false
	for k := range p.Portraits {
		shrunk = halve(&p.Portraits[k].Marginals, leastMarginals) || shrunk
		shrunk = shrinkTimeline(&p.Portraits[k].Timeline) || shrunk
	}
	if shrunk {
		return true
	}
	summaries := p.Results.Summaries
	for k := len(summaries) - 1; k > 0; k-- {
		if summaries[k].Diagnostics != nil {
			summaries[k] = new(*summaries[k])
			summaries[k].Diagnostics = nil
			return true
		}
	}
	if len(p.Portraits) == 0 {
		return false
	}
	rank := func(one portrait) int {
		return slices.IndexFunc(summaries, func(s *experiment.Summary) bool { return s.Title == one.Title })
	}
	slices.SortStableFunc(p.Portraits, func(a, b portrait) int { return rank(a) - rank(b) })
	first := p.Portraits[0].Graph
	return halve(&p.Portraits, 1) || first != nil && halve(&first.Edges, leastEdges)
}
