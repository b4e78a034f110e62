package num

import (
	"cmp"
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

// Order returns the positions of x's values in ascending order. It deals them into as many buckets as they are, by a
// rough distribution function, which for draws of one law is several times faster than to compare them.
func Order(x []float64) []int32 {
	const few = 12
	n := len(x)
	sample := Sample(x, 9)
	centre, unit := sample[len(sample)/2], sample[len(sample)*3/4]-sample[len(sample)/4]+1e-300
	room := make([]int32, 3*n+2)
	order, buckets, ends := room[:n:n], room[n:2*n], room[2*n:]
	for i, v := range x {
		share := 0.5 + (v-centre)/(unit+math.Abs(v-centre))/2
		if share > 0 { // and not NaN
			buckets[i] = int32(share * float64(n))
		}
		ends[buckets[i]+1]++
	}
	uneven := !Finite(x)
	for b := range n + 1 {
		uneven = uneven || ends[b+1] > few
		ends[b+1] += ends[b]
	}
	for i, b := range buckets {
		order[ends[b]] = int32(i)
		ends[b]++
	}
	if uneven {
		slices.SortFunc(order, func(i, j int32) int { return cmp.Compare(x[i], x[j]) })
		return order
	}
	for k, i := range order {
		for ; k > 0 && x[order[k-1]] > x[i]; k-- {
			order[k] = order[k-1]
		}
		order[k] = i
	}
	return order
}
