package search

import (
	"encoding/binary"
	"sync"

	"github.com/dcbn/dcbn/sdk"
)

// Memo returns a Likelihood that asks l about each family only once.
func Memo(l sdk.Likelihood) sdk.Likelihood { return &memo{Likelihood: l} }

type memo struct {
	sdk.Likelihood
	known sync.Map // by familyKey, a Fits of one entry
}

func familyKey(child int, parents []int) string {
	key := binary.AppendUvarint(nil, uint64(child))
	for _, parent := range parents {
		key = binary.AppendUvarint(key, uint64(parent))
	}
	return string(key)
}

func (m *memo) Extend(q sdk.Query, out sdk.Fits) error {
	keys := []string{familyKey(q.Child, q.Parents)}
	unknown := sdk.Query{Child: q.Child, Parents: q.Parents}
	unknownKeys := keys[:1:1]
	for _, candidate := range q.Candidates {
		key := familyKey(q.Child, with(q.Parents, candidate))
		keys = append(keys, key)
		if _, ok := m.known.Load(key); !ok {
			unknown.Candidates = append(unknown.Candidates, candidate)
			unknownKeys = append(unknownKeys, key)
		}
	}
	if _, ok := m.known.Load(keys[0]); !ok || len(unknownKeys) > 1 {
		fits := sdk.NewFits(len(unknownKeys))
		if err := m.Likelihood.Extend(unknown, fits); err != nil {
			return err
		}
		for i, key := range unknownKeys {
			m.known.LoadOrStore(key, fits.Slice(i, i+1))
		}
	}
	for i, key := range keys {
		entry, _ := m.known.Load(key)
		fit := entry.(sdk.Fits)
		out.LogLik[i] = fit.LogLik[0]
		out.Validation[i] = fit.Validation[0]
		out.Params[i] = fit.Params[0]
	}
	return nil
}
