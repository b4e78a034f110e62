package combination

import "math"

// squash is the identity near 0, and grows as a root beyond.
func squash(x float64) float64 { return math.Copysign(2*math.Sqrt(1+math.Abs(x))-2, x) }

func unsquash(y float64) float64 { return y + y*math.Abs(y)/4 }

// inputs is a row for the network. What is unknown is 0.
type inputs []float32

func (in *inputs) add(x float64) {
	const farthest = 8
	switch x = squash(x); {
	case math.IsNaN(x):
		x = 0
	case math.Abs(x) > farthest:
		x = math.Copysign(farthest, x)
	}
	*in = append(*in, float32(x))
}

// standard puts an adjusted value in the network's units.
func (o *origin) standard(x float64) float64 { return (x - o.level) / o.unit }

// describePast returns the inputs that all steps from an origin share.
func (c *Combination) describePast(o *origin) inputs {
	const lastValues, namedSeries = 4, 8
	in := append(make(inputs, 0, 2*width), 1)
	x, n := o.adjusted, len(o.adjusted)
	for age := 1; age <= lastValues; age++ {
		in.add(o.standard(at(x, n-age)))
	}
	for age := lastValues; age < c.window(); age *= 2 {
		in.add(o.standard(meanOf(x, n-2*age, n-age)))
	}
	in.add(o.standard(meanOf(x, n-c.Period, n)))
	for _, rows := range []int{6, 24} {
		var change mean
		for i := max(n-rows, 1); i < n; i++ {
			change.add(math.Abs(x[i] - x[i-1]))
		}
		in.add(2*change.value()/o.unit - 1.5)
	}
	in.add(o.spread/o.unit - 1)
	in.add(squash(o.level/o.unit) / 2)
	for _, echo := range c.Echoes {
		var level, last mean
		for k := 1; k <= lookBacks(echo); k++ {
			then := o.last - k*echo
			level.add(meanOf(o.y, then+1-c.Period, then+1))
			last.add(o.seen(then))
		}
		in.add(o.standard(level.value()))
		in.add(o.standard(last.value()))
	}
	for _, x := range o.covariates {
		usual := meanOf(x, o.last+1-c.window(), o.last+1)
		in.add(usual)
		in.add(meanOf(x, o.last+1-c.Period, o.last+1) - usual)
		in.add(x[o.last] - c.usualAt(x, o.last))
	}
	if d := len(c.Variables); d > 1 && d <= namedSeries {
		in = append(in, make(inputs, d)...)
		in[len(in)-d+o.member] = 1
	}
	return in
}

// describeStep appends the inputs for the position target.
func (c *Combination) describeStep(in inputs, o *origin, target int) inputs {
	const usualSteps = 8
	ahead := float64(target - o.last)
	in.add(math.Log(ahead / usualSteps))
	in.add(2 / ahead)
	in.add(2 * ahead / float64(c.Reach))
	latest := o.latest(target, c.Period)
	if c.Period > 1 {
		var recent, size mean
		for k := range repeats {
			then := latest - k*c.Period
			recent.add(o.seen(then))
			size.add(math.Abs(o.seen(then) - o.seen(then-1)))
		}
		in.add(o.standard(o.seen(latest)))
		in.add(o.standard(o.seen(latest - c.Period)))
		in.add(o.standard(recent.value()))
		in.add(o.standard((o.seen(latest-1) + o.seen(min(latest+1, o.last))) / 2))
		in.add(size.value()/o.unit - 1)
		in.add(o.standard(o.restore(o.level, target)) / 2)
		in.add(o.standard(o.restore(o.level, o.last)) / 2)
	}
	for _, echo := range c.Echoes {
		var usual mean
		then := o.latest(target, echo)
		for k := range lookBacks(echo) {
			usual.add(o.seen(then - k*echo))
		}
		in.add(o.standard(o.seen(then)))
		in.add(o.standard(usual.value()))
	}
	for _, cycle := range c.Cycles {
		turns := (o.start + float64(target)) / cycle
		sin, cos := math.Sincos(2 * math.Pi * (turns - math.Floor(turns)))
		in = append(in, float32(sin), float32(cos), float32(2*sin*cos), float32(2*cos*cos-1))
	}
	for k, x := range o.covariates {
		usual := c.usualAt(x, latest)
		in.add(o.effects[k] * (x[target] - usual) / o.unit)
		in.add(x[target])
		in.add(2 * (x[target] - usual))
		in.add(2 * (x[target] - x[target-1]))
		in.add(2 * (at(x, latest) - usual))
	}
	if len(in)%2 == 1 { // multiply takes rows in pairs
		in = append(in, 0)
	}
	return in
}

// latest returns the last position seen that lies whole periods before the target.
func (o *origin) latest(target, period int) int {
	return target - (target-o.last+period-1)/period*period
}

// usualAt returns the mean of a covariate at the phase of a position, over the last cycles up to there.
func (c *Combination) usualAt(x []float64, position int) float64 {
	const cycles = 7
	var usual mean
	for k := range cycles {
		usual.add(at(x, position-k*c.Period))
	}
	return usual.value()
}
