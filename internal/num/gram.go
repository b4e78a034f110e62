package num

import (
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/parallel"
)

// A tile is 6 columns against 4. A panel is the square of columns that one
// goroutine multiplies, in blocks of rows that stay in its cache.
const (
	tileHeight, tileWidth = 6, 4
	panel, smallPanel     = 96, 12
	blockRows             = 512
)

// Gram returns the row-major matrix of the dot products of the columns. An
// entry does not depend on the other columns or on the number of cores.
func Gram(columns [][]float64) []float64 { return gram(columns, fastest.tile, nil) }

// LaggedGram is Gram for slices of d columns each, of which slice k+1 is the first
// one lags[k] rows earlier within every stretch. A slice's own block is then that
// of the first, but for a few rows at the ends of the stretches.
func LaggedGram(columns [][]float64, d int, lags, starts []int) []float64 {
	n, size := len(columns[0]), len(columns)
	if len(lags) == 0 || d <= panel || 8*len(starts)*lags[len(lags)-1] > n {
		return Gram(columns)
	}
	g := gram(columns, fastest.tile, func(left, bottom int) bool { return left >= d && left/d == bottom/d })
	for k, lag := range lags {
		var entering, leaving []int
		for s, start := range starts {
			end := n
			if s+1 < len(starts) {
				end = starts[s+1]
			}
			for row := range min(lag, end-start) {
				entering = append(entering, start+row)
				leaving = append(leaving, end-1-row)
			}
		}
		first := (k + 1) * d
		added := PickRows(columns[(k+1)*d:][:d], entering)
		removed := PickRows(columns[:d], leaving)
		parallel.Each(d, func(i int) {
			for j := range d {
				g[(first+i)*size+first+j] = g[i*size+j] + Dot(added[i], added[j]) - Dot(removed[i], removed[j])
			}
		})
	}
	return g
}

// tile adds the dot products of a and b over rows from start up to end to out.
type tile func(a *[tileHeight][]float64, b *[tileWidth][]float64, start, end int, out *[tileHeight * tileWidth]float64)

func plainTile(a *[tileHeight][]float64, b *[tileWidth][]float64, start, end int,
	out *[tileHeight * tileWidth]float64) {
	for i := range a {
		for j := range b {
			out[i*tileWidth+j] += floats.Dot(a[i][start:end], b[j][start:end])
		}
	}
}

// gram leaves out the panels that skip, unless nil, marks by their first
// column and their last row.
func gram(columns [][]float64, multiply tile, skip func(left, bottom int) bool) []float64 {
	d := len(columns)
	size := panel
	if d <= 2*panel {
		size = smallPanel
	}
	var corners [][2]int
	for i := 0; i < d; i += size {
		for j := 0; j <= i; j += size {
			if skip == nil || !skip(j, min(i+size, d)-1) {
				corners = append(corners, [2]int{i, j})
			}
		}
	}
	g := make([]float64, d*d)
	parallel.Each(len(corners), func(k int) { gramPanel(g, columns, corners[k][0], corners[k][1], size, multiply) })
	return g
}

// work is a tile at (i, j) of its panel.
type work struct {
	i, j int
	sum  [tileHeight * tileWidth]float64
}

var workPool = sync.Pool{New: func() any { return new([panel * panel / tileHeight / tileWidth]work) }}

// gramPanel fills the square of g at (top, left) and its mirror image.
func gramPanel(g []float64, columns [][]float64, top, left, size int, multiply tile) {
	d, n := len(columns), len(columns[0])
	// Tiles at the edge repeat the last column.
	padded := make([][]float64, 2*size)
	for k := range size {
		padded[k] = columns[min(top+k, d-1)]
		padded[size+k] = columns[min(left+k, d-1)]
	}
	room := workPool.Get().(*[panel * panel / tileHeight / tileWidth]work)
	defer workPool.Put(room)
	tiles := room[:0]
	for i := 0; i < min(size, d-top); i += tileHeight {
		for j := 0; j < min(size, d-left) && left+j < top+i+tileHeight; j += tileWidth {
			tiles = append(tiles, work{i: i, j: j})
		}
	}
	for start := 0; start < n; start += blockRows {
		for k := range tiles {
			t := &tiles[k]
			multiply((*[tileHeight][]float64)(padded[t.i:]), (*[tileWidth][]float64)(padded[size+t.j:]),
				start, min(start+blockRows, n), &t.sum)
		}
	}
	for k := range tiles {
		for at, sum := range tiles[k].sum {
			if i, j := top+tiles[k].i+at/tileWidth, left+tiles[k].j+at%tileWidth; i < d && j <= i {
				g[i*d+j], g[j*d+i] = sum, sum
			}
		}
	}
}
