package season

import (
	"cmp"
	"hash/fnv"
	"slices"

	"github.com/dcbn/dcbn/families/season/internal/codec"
	"github.com/dcbn/dcbn/sdk"
	"github.com/dcbn/dcbn/sdk/terms"
)

// The first of the Params is the version that fitted them.
const firstVersion, thisVersion = 1, 2

// model is what the Params hold.
type model struct {
	// dated says that a step has the same phase in every sequence.
	dated    bool
	dates    sdk.Dates
	holidays [][]float64
	// exogenous holds the means of the exogenous series.
	exogenous []float64
	columns   []column
}

// column holds the series of one variable. They stay encoded, since a run needs one of perhaps 100,000.
type column struct {
	// room is the length of the longest state.
	room int
	// keys are those of a panel's recordings, ascending. The series of each ends in packed where ends says.
	keys, ends, packed []float64
	// usual is the place of the series that serves where no recording is named.
	usual int
}

// key turns the name of a recording into a number that Params can hold.
func key(recording string) float64 {
	const spareBits = 12
	hash := fnv.New64a()
	hash.Write([]byte(recording))
	return float64(hash.Sum64() << spareBits >> spareBits)
}

// newColumn packs the series of a variable. The usual one of a panel is of middling size and, if any has a
// logarithmic link, among those, whose seasons suit any size.
func newColumn(members []*learner) (c column) {
	members = slices.SortedFunc(slices.Values(members), func(a, b *learner) int { return cmp.Compare(a.key, b.key) })
	var writer codec.Codec
	for _, l := range members {
		l.fields(&writer)
		c.room = max(c.room, l.stateSize(l.dated && len(members) == 1))
		c.keys = append(c.keys, l.key)
		c.ends = append(c.ends, float64(len(writer.Params)))
	}
	c.packed = writer.Params
	eligible := slices.DeleteFunc(slices.Clone(members), func(l *learner) bool { return l.link.form != logarithm })
	if len(eligible) == 0 {
		eligible = slices.Clone(members)
	}
	slices.SortStableFunc(eligible, func(a, b *learner) int { return cmp.Compare(a.middle, b.middle) })
	c.usual = slices.Index(members, eligible[len(eligible)/2])
	return c
}

// series returns that of a recording in column j, whose lists are parts of the Params.
func (m *model) series(j int, recording string) (*series, error) {
	c := &m.columns[j]
	place, known := c.usual, true
	if len(c.keys) > 1 && recording != "" {
		if place, known = slices.BinarySearch(c.keys, key(recording)); !known {
			place = c.usual
		}
	}
	start, end := 0.0, c.ends[place]
	if place > 0 {
		start = c.ends[place-1]
	}
	if !(0 <= start && start <= end && end <= float64(len(c.packed))) {
		return nil, sdk.ErrParams
	}
	s, reader := &series{}, codec.Reader(c.packed[int(start):int(end)])
	s.fields(reader)
	if !reader.Done() || !s.valid(m) {
		return nil, sdk.ErrParams
	}
	if !known {
		s.estrange(m.dated)
	}
	s.derive(m.dated)
	if s.stateSize(s.phased) > c.room {
		return nil, sdk.ErrParams
	}
	return s, nil
}

// lacks reports whether an effect reads something that the model does not have.
func (m *model) lacks(e effect) bool {
	switch index := e.term.Index; e.term.Kind {
	case terms.Harmonic:
		return !(e.term.Period > 0)
	case terms.Transition:
		return !(e.term.From < e.term.To)
	case terms.DayOfMonth, terms.Date:
		return len(m.dates.Days) == 0
	case terms.Holiday:
		return len(m.dates.Days) == 0 || index < 0 || index >= len(m.holidays)
	case terms.Input:
		return index < 0 || index >= responses*len(m.exogenous)
	default:
		return true
	}
}

// sharedSize is the length of the state before the first column: the count of rows, and the memory of each
// exogenous series.
func (m *model) sharedSize() int { return 1 + remembered*len(m.exogenous) }

// offsets returns where the state of each column begins, and where the last ends.
func (m *model) offsets() []int {
	offsets := []int{m.sharedSize()}
	for j, c := range m.columns {
		offsets = append(offsets, offsets[j]+c.room)
	}
	return offsets
}

// fields lists what the Params hold after the version, in order.
func (m *model) fields(c *codec.Codec) {
	c.Flags(&m.dated)
	c.Numbers(&m.dates.Span)
	c.Lists(&m.dates.Days, &m.exogenous)
	codec.Size(c, &m.holidays)
	for k := range m.holidays {
		c.Lists(&m.holidays[k])
	}
	codec.Size(c, &m.columns)
	for j := range m.columns {
		column := &m.columns[j]
		codec.Whole(c, &column.room)
		codec.Whole(c, &column.usual)
		c.Lists(&column.keys, &column.ends, &column.packed)
	}
}

func (m *model) encode() sdk.Params {
	writer := codec.Codec{Params: []float64{thisVersion}}
	m.fields(&writer)
	return writer.Params
}

// decode returns a model whose lists are parts of p.
func decode(p sdk.Params) (*model, error) {
	const mostRoom = scalars + 8*mostSlots
	if len(p) == 0 || p[0] != thisVersion {
		return nil, sdk.ErrParams
	}
	m, reader := &model{}, codec.Reader(p[1:])
	m.fields(reader)
	malformed := func(c column) bool {
		return len(c.keys) != len(c.ends) || c.usual < 0 || c.usual >= len(c.keys) || c.room < 0 || c.room > mostRoom
	}
	if !reader.Done() || len(m.columns) == 0 || slices.ContainsFunc(m.columns, malformed) {
		return nil, sdk.ErrParams
	}
	return m, nil
}
