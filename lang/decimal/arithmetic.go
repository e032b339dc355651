package decimal

import "math/bits"

// MaxPrecision is the most digits in a DECIMAL.
const MaxPrecision = 38

// NarrowPow10 holds the powers of ten that fit an int64.
var NarrowPow10 = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

var pow10 = func() (powers [MaxPrecision + 1]Int128) {
	powers[0].Lo = 1
	for i := 1; i < len(powers); i++ {
		carry, lo := bits.Mul64(powers[i-1].Lo, 10)
		powers[i] = Int128{Hi: powers[i-1].Hi*10 + int64(carry), Lo: lo}
	}
	return powers
}()

// Add wraps on overflow.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi, _ := bits.Add64(uint64(a.Hi), uint64(b.Hi), carry)
	return Int128{Hi: int64(hi), Lo: lo}
}

// Sub wraps on overflow.
func (a Int128) Sub(b Int128) Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	hi, _ := bits.Sub64(uint64(a.Hi), uint64(b.Hi), borrow)
	return Int128{Hi: int64(hi), Lo: lo}
}

// Neg is -a.
func (a Int128) Neg() Int128 { return Int128{}.Sub(a) }

// Abs is a without its sign.
func (a Int128) Abs() Int128 {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Sign returns -1, 0 or 1.
func (a Int128) Sign() int { return a.Compare(Int128{}) }

// IsInt64 reports whether int64(a.Lo) is all of a.
func (a Int128) IsInt64() bool { return a.Hi == int64(a.Lo)>>63 }

// Fits reports whether a has at most so many digits.
func (a Int128) Fits(precision int) bool {
	a, limit := a.Abs(), pow10[precision]
	return uint64(a.Hi) < uint64(limit.Hi) || (a.Hi == limit.Hi && a.Lo < limit.Lo)
}

// Digits is how many digits a has; one for zero.
func (a Int128) Digits() int {
	n := 1
	for n <= MaxPrecision && !a.Fits(n) {
		n++
	}
	return n
}

// Mul64 is the exact product.
func Mul64(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{Hi: int64(hi) - (a>>63)&b - (b>>63)&a, Lo: lo}
}

// Rounding says what becomes of digits that are dropped.
type Rounding uint8

// The ways to round. All but Floor and Ceiling are symmetric about zero.
const (
	HalfUp Rounding = iota
	HalfEven
	Down
	Floor
	Ceiling
)

// Shift multiplies a by ten to the power n, of either sign. It fails if the result has more than 38 digits.
func (a Int128) Shift(n int, rounding Rounding) (Int128, bool) {
	if a.IsInt64() {
		switch x := int64(a.Lo); {
		case n >= 0 && n <= MaxNarrowPrecision:
			return Mul64(x, NarrowPow10[n]), true
		case n < 0 && n >= -MaxNarrowPrecision && rounding == Down:
			return FromInt64(x / NarrowPow10[-n]), true
		case n < 0 && n >= -MaxNarrowPrecision && rounding == HalfUp:
			return FromInt64(divideHalfUp(x, NarrowPow10[-n])), true
		}
	}
	if n > MaxPrecision {
		return Int128{}, a == Int128{}
	}
	if n >= 0 {
		return magnitudeOf(a).scaledUp(n).signed(a.Hi < 0)
	}
	return magnitudeOf(a).scaledDown(min(-n, MaxPrecision+2), rounding, a.Hi < 0).signed(a.Hi < 0)
}

// divideHalfUp is x / divisor, rounded, for a positive divisor.
func divideHalfUp(x, divisor int64) int64 {
	quotient, rest := x/divisor, x%divisor
	rest = max(rest, -rest)
	if rest >= divisor-rest {
		return quotient + (x>>63 | 1)
	}
	return quotient
}

// Trim drops the zeros that end the fraction of a number, and returns its new scale.
func (a Int128) Trim(scale int) (Int128, int) {
	m := magnitudeOf(a)
	for ; scale > 0; scale-- {
		quotient, rest := m.divide(10)
		if rest != 0 {
			break
		}
		m = quotient
	}
	trimmed, _ := m.signed(a.Hi < 0)
	return trimmed, scale
}

// Number is an unscaled integer and how many of its digits follow the point.
type Number struct {
	Unscaled Int128
	Scale    int
}

// The operations below round half up to the given scale, and fail past 38 digits or on a zero divisor.

// Sum is a + b, for a scale no larger than the larger of theirs.
func Sum(a, b Number, scale int) (Int128, bool) {
	x, y, common := aligned(a, b)
	negative := a.Unscaled.Hi < 0
	switch {
	case negative == (b.Unscaled.Hi < 0):
		x = x.plus(y)
	case x.less(y):
		x, negative = y.minus(x), !negative
	default:
		x = x.minus(y)
	}
	return x.scaledDown(common-scale, HalfUp, negative).signed(negative)
}

// Product is a * b, for a scale no larger than the sum of theirs.
func Product(a, b Number, scale int) (Int128, bool) {
	drop := a.Scale + b.Scale - scale
	if a.Unscaled.IsInt64() && b.Unscaled.IsInt64() {
		return Mul64(int64(a.Unscaled.Lo), int64(b.Unscaled.Lo)).Shift(-drop, HalfUp)
	}
	x, y := magnitudeOf(a.Unscaled), magnitudeOf(b.Unscaled)
	high := x.times(y[1])
	product := x.times(y[0]).plus(magnitude{0, high[0], high[1], high[2]})
	negative := a.Unscaled.Hi^b.Unscaled.Hi < 0
	return product.scaledDown(drop, HalfUp, negative).signed(negative)
}

// Quotient is a / b, for a scale of at least a's less b's.
func Quotient(a, b Number, scale int) (Int128, bool) {
	shift := scale + b.Scale - a.Scale
	if b.Unscaled == (Int128{}) || (shift > MaxPrecision && !a.Unscaled.Fits(2*MaxPrecision-shift) && a.Unscaled != Int128{}) {
		return Int128{}, false
	}
	if shift <= MaxNarrowPrecision && a.Unscaled.IsInt64() && b.Unscaled.IsInt64() {
		return narrowQuotient(Mul64(int64(a.Unscaled.Lo), NarrowPow10[shift]), int64(b.Unscaled.Lo)), true
	}
	divisor := magnitudeOf(b.Unscaled)
	quotient, rest := magnitudeOf(a.Unscaled).scaledUp(shift).divideBy(divisor)
	if !rest.plus(rest).less(divisor) {
		quotient = quotient.plus(magnitude{1})
	}
	return quotient.signed(a.Unscaled.Hi^b.Unscaled.Hi < 0)
}

func narrowQuotient(a Int128, b int64) Int128 {
	divisor := uint64(max(b, -b))
	size := a.Abs().Add(Int128{Lo: divisor / 2})
	var quotient Int128
	rest := uint64(size.Hi)
	if rest >= divisor {
		quotient.Hi, rest = int64(rest/divisor), rest%divisor
	}
	quotient.Lo, _ = bits.Div64(rest, size.Lo, divisor)
	if a.Hi^b < 0 {
		return quotient.Neg()
	}
	return quotient
}

// WholeQuotient is a / b without its fraction.
func WholeQuotient(a, b Number) (Int128, bool) {
	x, y, _ := aligned(a, b)
	if y == (magnitude{}) {
		return Int128{}, false
	}
	quotient, _ := x.divideBy(y)
	return quotient.signed(a.Unscaled.Hi^b.Unscaled.Hi < 0)
}

// Remainder is a % b, with the sign of a, for a scale no larger than the larger of theirs.
func Remainder(a, b Number, scale int) (Int128, bool) {
	x, y, common := aligned(a, b)
	if y == (magnitude{}) {
		return Int128{}, false
	}
	_, rest := x.divideBy(y)
	return rest.scaledDown(common-scale, HalfUp, false).signed(a.Unscaled.Hi < 0)
}

func aligned(a, b Number) (x, y magnitude, scale int) {
	scale = max(a.Scale, b.Scale)
	return magnitudeOf(a.Unscaled).scaledUp(scale - a.Scale), magnitudeOf(b.Unscaled).scaledUp(scale - b.Scale), scale
}
