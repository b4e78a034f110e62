package search

import "github.com/dcbn/dcbn/sdk"

type auto struct{}

func (auto) Info() sdk.Info {
	return methodInfo("auto", "exact for small problems, greedy for costly copulas, otherwise order")
}

func (auto) search(e *engine, _ sdk.Options) (Graph, error) {
	const fewVariables, fewFamilies = 12, 50000
	switch {
	case e.Costly:
		return greedy{}.search(e, nil)
	case e.Rules.Variables <= fewVariables && e.families() <= fewFamilies:
		return exact{}.search(e, nil)
	}
	defaults, err := order{}.Info().Complete(nil)
	if err != nil {
		return nil, err
	}
	return order{}.search(e, defaults)
}
