package scalar

import (
	"math"
	"sync"
)

// The standard library's powers and logarithms can be off in the last digit, where Java's almost never are. That turns
// pow(9, 1.5) into 27.000000000000004, which ceil and = then show. These work in twice the precision and round once.

// twofold is a number and the error of its rounding.
type twofold struct{ high, low float64 }

var (
	ln2    = twofold{math.Ln2, 2.3190468138462996e-17}
	log10E = twofold{math.Log10E, 1.098319650216765e-17}
)

// settled is the sum of a number and a smaller one.
func settled(large, small float64) twofold {
	sum := large + small
	return twofold{sum, small - (sum - large)}
}

func (a twofold) plus(b twofold) twofold {
	sum := a.high + b.high
	part := sum - a.high
	return settled(sum, (a.high-(sum-part))+(b.high-part)+(a.low+b.low))
}

func (a twofold) times(b twofold) twofold {
	product := float64(a.high * b.high) // the conversion keeps the compiler from fusing it
	return settled(product, math.FMA(a.high, b.high, -product)+(a.high*b.low+a.low*b.high))
}

func (a twofold) over(b twofold) twofold {
	quotient := a.high / b.high
	return settled(quotient, (math.FMA(-quotient, b.high, a.high)+a.low-quotient*b.low)/b.high)
}

// expSteps is how many equal parts the table of powers cuts a doubling into.
const (
	expStepBits = 6
	expSteps    = 1 << expStepBits
)

// rootsOfTwo holds 2 to the power of each step, from the series of the exponential.
var rootsOfTwo = sync.OnceValue(func() *[expSteps]twofold {
	var roots [expSteps]twofold
	for i := range roots {
		x := ln2.times(twofold{high: float64(i) / expSteps})
		for n := 30.0; n > 0; n-- {
			roots[i] = roots[i].times(x).over(twofold{high: n}).plus(twofold{high: 1})
		}
	}
	return &roots
})

// maxExponent is past the logarithm of the largest and the smallest DOUBLE.
const maxExponent = 800

// ln2High is ln 2 cut to 33 bits, so that its product with a number of steps is exact.
const (
	ln2High = 0x1.62e42fefp-1
	ln2Low  = math.Ln2 - ln2High
)

const (
	fractionBits = 52
	exponentBias = 1023
)

// exp is e to the power a, which must be within [maxExponent]. It cuts that into a power of two, a step of the table and
// a factor near 1. Of the series for that factor, only the first term needs twice the precision.
func (a twofold) exp() float64 {
	const rounder = 0x1.8p52 // adding it leaves no fraction
	steps := float64(a.high*(expSteps/math.Ln2)+rounder) - rounder
	high, low := a.high-steps*(ln2High/expSteps), a.low-steps*(ln2Low/expSteps)
	x, root, twos := high+low, rootsOfTwo()[int(steps)&(expSteps-1)], int(steps)>>expStepBits
	square := x * x
	rest := low + square*((1.0/2+x*(1.0/6))+square*((1.0/24+x*(1.0/120))+square*(1.0/720+x*(1.0/5040))))
	product := float64(root.high * high)
	sum := settled(root.high, product)
	fraction := sum.high + (sum.low + math.FMA(root.high, high, -product) + root.low*(1+x+square/2) + root.high*rest)
	if twos <= 1-exponentBias || twos >= exponentBias {
		return math.Ldexp(fraction, twos)
	}
	return fraction * math.Float64frombits(uint64(twos+exponentBias)<<fractionBits)
}

func exponential(x float64) float64 {
	if !(math.Abs(x) < maxExponent) {
		return math.Exp(x)
	}
	return twofold{high: x}.exp()
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// logSteps is how many equal parts the table of logarithms cuts a unit into.
const logSteps = 256

// logStep is about the inverse of a step, and minus the logarithm of just that.
type logStep struct {
	inverse float64
	log     twofold
}

// stepLogs holds each step from 1/2 to 3/2, from the series of the inverse hyperbolic tangent.
var stepLogs = sync.OnceValue(func() *[logSteps * 3 / 2]logStep {
	var logs [logSteps * 3 / 2]logStep
	for i := logSteps / 2; i < len(logs); i++ {
		inverse, one := logSteps/float64(i), twofold{high: 1}
		x := twofold{high: 1 - inverse}.over(one.plus(twofold{high: inverse}))
		var series twofold
		for n := 61.0; n > 0; n -= 2 {
			series = series.times(x).times(x).plus(twofold{high: 2}.over(twofold{high: n}))
		}
		logs[i] = logStep{inverse, series.times(x)}
	}
	return &logs
})

// logarithm cuts x, which must be positive and finite, into a power of two, a step of the table and a factor near 1.
// The terms are added from the largest down, each with the error of its addition.
func logarithm(x float64) twofold {
	var twos float64
	if x < 0x1p-1022 { // which has no exponent of its own
		x, twos = x*0x1p52, -52
	}
	exponent := int64(math.Float64bits(x)-math.Float64bits(math.Sqrt2/2)) >> fractionBits
	fraction := math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<fractionBits)
	twos += float64(exponent)
	step := &stepLogs()[int(fraction*logSteps+0.5)]
	factor := float64(fraction * step.inverse)
	y, yError := factor-1, math.FMA(fraction, step.inverse, -factor)
	square := float64(y * y)
	tail := square * y * ((1.0/3 - y*(1.0/4)) + square*((1.0/5-y*(1.0/6))+square*(1.0/7-y*(1.0/8))))
	known := settled(twos*ln2High, step.log.high)
	first := settled(known.high, y)
	second := settled(first.high, -square/2)
	small := twos*ln2Low + step.log.low + yError*(1-y+square) - math.FMA(y, y, -square)/2 + tail
	return settled(second.high, known.low+first.low+second.low+small)
}

func naturalLog(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logarithm(x).high
}

func log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logarithm(x).times(log10E).high
}

// maxSquared is the largest whole exponent for which repeated squaring, which is exact where it can be, is used.
const maxSquared = 1 << 10

func power(x, y float64) float64 {
	size, whole := math.Abs(x), y == math.Trunc(y)
	switch {
	case math.IsNaN(y) || (size == 1 && math.IsInf(y, 0)):
		return math.NaN() // as in Java
	case y == 2:
		return x * x
	case !isPositiveFinite(size) || size == 1 || math.IsInf(y, 0) || y == 0.5 || (x < 0 && !whole):
		return math.Pow(x, y)
	case whole && math.Abs(y) <= maxSquared:
		if result := squaring(x, int(y)); math.Abs(result) > 1e-290 && math.Abs(result) < 1e290 {
			return result
		}
	}
	log, sign := logarithm(size), 1.0
	if x < 0 && math.Mod(y, 2) != 0 {
		sign = -1
	}
	if math.Abs(log.high*y) >= maxExponent {
		return sign * math.Exp(log.high*y)
	}
	return sign * log.times(twofold{high: y}).exp()
}

func squaring(x float64, exponent int) float64 {
	result, base := twofold{high: 1}, twofold{high: x}
	for n := max(exponent, -exponent); n > 0; n >>= 1 {
		if n&1 == 1 {
			result = result.times(base)
		}
		if n > 1 {
			base = base.times(base)
		}
	}
	if exponent < 0 {
		result = twofold{high: 1}.over(result)
	}
	return result.high
}
