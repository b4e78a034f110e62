package num

import (
	"math"
	"slices"
)

// SortRounded writes x to dst, which may be x, in ascending order, each value rounded to 24
// bits of its distance from the bulk of x. A radix sort of such short keys is
// ten times faster than a comparison sort. keys is scratch space for
// 2·len(x) values.
func SortRounded(dst, x []float64, keys []uint32) {
	n := len(x)
	sample := Sample(x, 31)
	centre := sample[len(sample)/2]
	unit := sample[len(sample)-1] - sample[0]
	if n < 200 || !(unit > 1e-300) {
		plainSort(dst, x)
		return
	}
	const bits, mask = 11, 1<<11 - 1
	var counts [3][1 << bits]uint32
	from, to := keys[:n], keys[n:2*n]
	inverse, reach := 1/unit, uint32(0)
	for i, v := range x {
		k := math.Float32bits(float32((v - centre) * inverse))
		reach = max(reach, k<<1)
		k ^= uint32(int32(k)>>31) | 1<<31
		from[i] = k
		counts[0][k&mask]++
		counts[1][k>>bits&mask]++
		counts[2][k>>(2*bits)]++
	}
	if reach>>1 >= math.Float32bits(math.MaxFloat32) { // beyond the range of the keys
		plainSort(dst, x)
		return
	}
	for pass := range counts {
		next, total := &counts[pass], uint32(0)
		for digit, count := range next {
			next[digit] = total
			total += count
		}
		shift := uint(pass*bits) & 31
		for _, k := range from {
			digit := k >> shift & mask
			to[next[digit]] = k
			next[digit]++
		}
		from, to = to, from
	}
	for i, k := range from {
		k ^= uint32(int32(^k)>>31) | 1<<31
		dst[i] = centre + unit*float64(math.Float32frombits(k))
	}
}

func plainSort(dst, x []float64) {
	copy(dst, x)
	slices.Sort(dst)
}
