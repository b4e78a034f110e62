package num

import (
	"math"
	"sync"

	"github.com/dcbn/dcbn/sdk/fastmath"

	"gonum.org/v1/gonum/mathext"
)

// The table of a Student covers normal scores up to tableReach, in steps of
// 1/tableDensity. Cubic interpolation is then good to about 1e-8.
const (
	tableReach   = 6
	tableDensity = 64
	tableSize    = tableReach*tableDensity + 1
)

// Student converts between Student's t distribution and normal scores.
type Student struct {
	Nu       float64
	constant float64
	y, slope [tableSize]float64
	// cubics holds the polynomial of y between each node and the next, the constant first.
	cubics [tableSize - 1][4]float64
	// below[key(y)] is a node at or below y.
	below []uint16
}

var students = struct {
	sync.RWMutex
	byNu map[float64]*Student
}{byNu: map[float64]*Student{}}

// NewStudent returns the table for nu degrees of freedom, which is at least 1.
// Recent tables are reused.
func NewStudent(nu float64) *Student {
	students.RLock()
	t := students.byNu[nu]
	students.RUnlock()
	if t != nil {
		return t
	}
	t = &Student{Nu: nu, constant: StudentConstant(nu)}
	t.slope[0] = math.Exp(LogNormal(0) - t.constant)
	for i := 1; i < tableSize; i++ {
		const drift = 8 // nodes, after which the integration is set right
		t.y[i], t.slope[i] = t.extrapolate(i - 1)
		if z := float64(i) / tableDensity; i%drift == 0 {
			t.y[i] = t.solve(z, t.y[i])
			t.slope[i] = math.Exp(LogNormal(z) - t.LogDensity(t.y[i]))
		}
		for len(t.below) <= key(t.y[i]) {
			t.below = append(t.below, uint16(i-1))
		}
	}
	for i := range t.cubics {
		rise, from, to := t.y[i+1]-t.y[i], t.slope[i]/tableDensity, t.slope[i+1]/tableDensity
		t.cubics[i] = [4]float64{t.y[i], from, 3*rise - 2*from - to, from + to - 2*rise}
	}
	students.Lock()
	defer students.Unlock()
	if len(students.byNu) >= 4096 {
		clear(students.byNu)
	}
	students.byNu[nu] = t
	return t
}

// extrapolate returns y and its slope at the node after i, by two of Runge and Kutta's steps.
func (t *Student) extrapolate(i int) (y, slope float64) {
	const h = 0.5 / tableDensity
	bend := func(z, y, slope float64) float64 { return slope * ((t.Nu+1)*y*slope/(t.Nu+y*y) - z) }
	y, slope = t.y[i], t.slope[i]
	for half := range 2 {
		z := float64(2*i+half) * h
		b1 := bend(z, y, slope)
		b2 := bend(z+h/2, y+h/2*slope, slope+h/2*b1)
		b3 := bend(z+h/2, y+h/2*(slope+h/2*b1), slope+h/2*b2)
		b4 := bend(z+h, y+h*(slope+h/2*b2), slope+h*b3)
		y, slope = y+h*(slope+h/6*(b1+b2+b3)), slope+h/6*(b1+2*b2+2*b3+b4)
	}
	return y, slope
}

// key grows with y ≥ 0: the exponent and first bits of 1+y.
func key(y float64) int { return int((math.Float64bits(1+y) - math.Float64bits(1)) >> 44) }

// RoundNu keeps about two digits of an estimate of ν, which is all that data
// tell, so that tables can be shared.
func RoundNu(nu float64) float64 {
	return math.Round(100*math.Exp(math.Round(40*math.Log(nu))/40)) / 100
}

// StudentConstant is the log density of Student's t at 0.
func StudentConstant(nu float64) float64 { return -mathext.Lbeta(nu/2, 0.5) - math.Log(nu)/2 }

// LogDensity is the log density at y.
func (t *Student) LogDensity(y float64) float64 { return t.constant - (t.Nu+1)/2*t.logKernel(y) }

// logKernel is log(1 + y²/ν).
func (t *Student) logKernel(y float64) float64 {
	if math.Abs(y) > 1e100 {
		return 2*math.Log(math.Abs(y)) - math.Log(t.Nu)
	}
	return fastmath.Log(1 + y*y/t.Nu)
}

// logTail is log P(T > y) for y ≥ 0.
func (t *Student) logTail(y float64) float64 {
	if y < 1 {
		return math.Log((1 - mathext.RegIncBeta(0.5, t.Nu/2, y*y/(t.Nu+y*y))) / 2)
	}
	x := t.Nu / (t.Nu + y*y)
	if p := mathext.RegIncBeta(t.Nu/2, 0.5, x); p > 1e-280 {
		return math.Log(p / 2)
	}
	sum, term := 0.0, 1.0 // the series of ₂F₁((ν+1)/2, 1; ν/2+1; x)
	for k := 0.0; term > 1e-17; k++ {
		sum += term
		term *= x * (t.Nu + 1 + 2*k) / (t.Nu + 2 + 2*k)
	}
	return t.LogDensity(y) + math.Log(y) + math.Log(sum/t.Nu)
}

// solve finds the y whose score is z > 0 by Newton's method in log y.
func (t *Student) solve(z, y float64) float64 {
	target := LogPhi(-z)
	for range 60 {
		tail := t.logTail(y)
		step := (tail - target) * math.Exp(tail-t.LogDensity(y)-math.Log(y))
		y = min(y*math.Exp(min(max(step, -30), 30)), 1e70)
		if math.Abs(step) < 3e-5 || y == 1e70 {
			break
		}
	}
	return y
}

// Value returns the quantile whose normal score is z, up to ±1e70.
func (t *Student) Value(z float64) float64 {
	at := math.Abs(z) * tableDensity
	if !(at < tableSize-1) {
		if math.IsNaN(z) {
			return z
		}
		return math.Copysign(t.solve(math.Abs(z), t.y[tableSize-1]), z)
	}
	return math.Copysign(t.tabulated(at), z)
}

// tabulated returns y at a place within the table. It is small enough to be inlined.
func (t *Student) tabulated(at float64) float64 {
	c, s := &t.cubics[int(at)], at-float64(int(at))
	return c[0] + s*(c[1]+s*(c[2]+s*c[3]))
}

// Score returns the normal score of y.
func (t *Student) Score(y float64) float64 {
	size := math.Abs(y)
	if !(size < t.y[tableSize-1]) {
		if math.IsNaN(y) {
			return y
		}
		return math.Copysign(LogQuantile(t.logTail(min(size, 1e300))), y)
	}
	i := int(t.below[key(size)])
	i += int(math.Float64bits(t.y[i+1]-size) >> 63) // the usual step, without a branch
	for t.y[i+1] <= size {
		i++
	}
	width := t.y[i+1] - t.y[i]
	z := float64(i) / tableDensity
	return math.Copysign(hermite((size-t.y[i])/width, z, z+1.0/tableDensity, width/t.slope[i], width/t.slope[i+1]), y)
}

// StudentScore is Score for any ν. With many degrees of freedom it needs no table but far in the tails: Hill's series
// (Algorithm 395) is then as precise.
func StudentScore(y, nu float64) float64 {
	const many, farthest = 24, 3 // the last in y²/ν
	if nu < many {
		return NewStudent(nu).Score(y)
	}
	if !(y*y < farthest*nu) {
		t := Student{Nu: nu, constant: StudentConstant(nu)}
		return math.Copysign(LogQuantile(t.logTail(min(math.Abs(y), 1e300))), y)
	}
	a := nu - 0.5
	b, w := 48*a*a, a*fastmath.Log1p(y*y/nu)
	series := (((-0.4*w-3.3)*w-24)*w - 85.5) / (0.8*w*w + 100 + b)
	return math.Copysign((1+(series+w+3)/b)*math.Sqrt(w), y)
}

// Values returns Value of each score.
func (t *Student) Values(z []float64) []float64 {
	y := make([]float64, len(z))
	for i, score := range z {
		if at := math.Abs(score) * tableDensity; at < tableSize-1 {
			y[i] = math.Copysign(t.tabulated(at), score)
		} else {
			y[i] = t.Value(score)
		}
	}
	return y
}

// hermite is the cubic on [0, 1] with the given ends and slopes.
func hermite(s, from, to, slopeFrom, slopeTo float64) float64 {
	rise := to - from
	return from + s*(slopeFrom+s*(3*rise-2*slopeFrom-slopeTo+s*(slopeFrom+slopeTo-2*rise)))
}
