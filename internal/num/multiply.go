package num

// Width is the number of columns that Multiply takes: four vector registers.
const Width = 32

// Multiply sets out to a·b. out and b are row-major with Width columns, and out has an even
// number of rows. Element (i, k) of a is a[i·across + k·along], so a may be a transpose.
// gonum's Sgemm is ten times slower at these sizes.
func Multiply(out, a []float32, across, along int, b []float32) {
	for len(out) > 0 {
		rows, kernel := 2, fastest.pair
		if fastest.quad != nil && len(out) >= 4*Width {
			rows, kernel = 4, fastest.quad
		}
		kernel(out[:rows*Width], a[:(rows-1)*across+(len(b)/Width-1)*along+1], across, along, b)
		out, a = out[rows*Width:], a[min(rows*across, len(a)):]
	}
}

// plainPair is Multiply for two rows.
func plainPair(out, a []float32, across, along int, b []float32) {
	for j := 0; j < Width; j += 4 {
		var p0, p1, p2, p3, q0, q1, q2, q3 float32
		for at, k := 0, j; k < len(b); at, k = at+along, k+Width {
			p, q := a[at], a[at+across]
			row := b[k : k+4]
			p0, q0 = p0+p*row[0], q0+q*row[0]
			p1, q1 = p1+p*row[1], q1+q*row[1]
			p2, q2 = p2+p*row[2], q2+q*row[2]
			p3, q3 = p3+p*row[3], q3+q*row[3]
		}
		copy(out[j:], []float32{p0, p1, p2, p3})
		copy(out[Width+j:], []float32{q0, q1, q2, q3})
	}
}
