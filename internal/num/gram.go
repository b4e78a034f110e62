package num

import (
	"gonum.org/v1/gonum/floats"

	"github.com/dcbn/dcbn/internal/parallel"
)

//go:generate go run -C gen . -out ../gram_amd64.s -stubs ../gram_stubs_amd64.go -pkg num

// A tile is 4 columns against 3. A panel is the square of columns that one
// goroutine multiplies, in blocks of rows that stay in its cache.
const (
	tileHeight, tileWidth = 4, 3
	panel                 = 96
	blockRows             = 512
)

// Moments are the means and the covariance matrix of some columns.
type Moments struct {
	Rows int
	Mean []float64
	// Cov is row-major, with len(Mean) columns and divisor Rows.
	Cov []float64
}

// NewMoments returns the moments of columns whose means are not large beside
// their deviations, such as normal scores.
func NewMoments(columns [][]float64) *Moments {
	d, n := len(columns), len(columns[0])
	m := &Moments{Rows: n, Mean: make([]float64, d), Cov: Gram(columns)}
	for j, column := range columns {
		m.Mean[j] = floats.Sum(column) / float64(n)
	}
	share := 1 / float64(n)
	for i, mean := range m.Mean {
		row := m.Row(i)
		for j, other := range m.Mean {
			row[j] = row[j]*share - mean*other
		}
	}
	return m
}

// Row returns the covariances of column i.
func (m *Moments) Row(i int) []float64 { return m.Cov[i*len(m.Mean) : (i+1)*len(m.Mean)] }

// Gram returns the row-major matrix of the dot products of the columns. An
// entry does not depend on the other columns or on the number of cores.
func Gram(columns [][]float64) []float64 { return gram(columns, bestTile) }

// tile adds the dot products of a and b over rows from start up to end to out.
type tile func(a *[tileHeight][]float64, b *[tileWidth][]float64, start, end int, out *[tileHeight * tileWidth]float64)

func plainTile(a *[tileHeight][]float64, b *[tileWidth][]float64, start, end int, out *[tileHeight * tileWidth]float64) {
	for i := range a {
		for j := range b {
			out[i*tileWidth+j] += floats.Dot(a[i][start:end], b[j][start:end])
		}
	}
}

func gram(columns [][]float64, multiply tile) []float64 {
	d := len(columns)
	size := panel
	if d <= 2*panel {
		size = tileHeight * tileWidth
	}
	var corners [][2]int
	for i := 0; i < d; i += size {
		for j := 0; j <= i; j += size {
			corners = append(corners, [2]int{i, j})
		}
	}
	g := make([]float64, d*d)
	parallel.Each(len(corners), func(k int) { gramPanel(g, columns, corners[k][0], corners[k][1], size, multiply) })
	return g
}

// gramPanel fills the square of g at (top, left) and its mirror image.
func gramPanel(g []float64, columns [][]float64, top, left, size int, multiply tile) {
	type work struct {
		i, j int
		sum  [tileHeight * tileWidth]float64
	}
	d, n := len(columns), len(columns[0])
	// Tiles at the edge repeat the last column.
	padded := make([][]float64, 2*size)
	for k := range size {
		padded[k], padded[size+k] = columns[min(top+k, d-1)], columns[min(left+k, d-1)]
	}
	tiles := make([]work, 0, size*size/(tileHeight*tileWidth))
	for i := 0; i < min(size, d-top); i += tileHeight {
		for j := 0; j < min(size, d-left) && left+j < top+i+tileHeight; j += tileWidth {
			tiles = append(tiles, work{i: i, j: j})
		}
	}
	for start := 0; start < n; start += blockRows {
		for k := range tiles {
			t := &tiles[k]
			multiply((*[tileHeight][]float64)(padded[t.i:]), (*[tileWidth][]float64)(padded[size+t.j:]), start, min(start+blockRows, n), &t.sum)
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
