package num

// Cross returns the row-major matrix of the dot products of each column of a
// with each of b, in the storage of dst. It runs on one core.
func Cross(dst []float64, a, b [][]float64) []float64 {
	dst = append(dst[:0], make([]float64, len(a)*len(b))...)
	var left [tileHeight][]float64
	var right [tileWidth][]float64
	var sums [tileHeight * tileWidth]float64
	// Tiles at the edge repeat the last column.
	for j := 0; j < len(b); j += tileWidth {
		for k := range right {
			right[k] = b[min(j+k, len(b)-1)]
		}
		for i := 0; i < len(a); i += tileHeight {
			for k := range left {
				left[k] = a[min(i+k, len(a)-1)]
			}
			clear(sums[:])
			fastest.tile(&left, &right, 0, len(a[0]), &sums)
			for k := range min(tileHeight, len(a)-i) {
				copy(dst[(i+k)*len(b)+j:(i+k+1)*len(b)], sums[k*tileWidth:][:tileWidth])
			}
		}
	}
	return dst
}

// Inverse returns the row-major inverse of the matrix that f factors.
func (f Factor) Inverse() []float64 {
	inverse := make([]float64, f.N*f.N)
	for i := range f.N {
		row := inverse[i*f.N:][:f.N]
		row[i] = 1
		f.Forward(row)
		f.Backward(row)
	}
	return inverse
}
