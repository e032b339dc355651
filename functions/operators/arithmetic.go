package operators

import (
	"math"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var arithmeticOperators = []functions.Scalar{{
	Name: "+", Bind: signedOr(bindPositive, addition.bind),
	Doc: "a + b adds two numbers, two intervals, or an interval to a time. Integers wrap around.",
	Examples: functions.Examples{
		{"1 + 2.50", "3.5"},
		{"2147483647 + 1", "-2147483648"},
		{"date '2024-01-31' + interval 1 month", "2024-02-29"},
	},
}, {
	Name: "-", Bind: signedOr(bindNegative, subtraction.bind),
	Doc:      "a - b subtracts a number or an interval. Two times give the interval between them.",
	Examples: functions.Examples{{"5 - 7", "-2"}, {"date '2024-03-01' - date '2024-02-01'", "29 00:00:00.000000000"}},
}, {
	Name: "*", Arity: functions.Takes(2, 2), Bind: multiplication.bind, Doc: "a * b multiplies two numbers.",
	Examples: functions.Examples{{"6 * '7'", "42.0"}},
}, {
	Name: "/", Arity: functions.Takes(2, 2), Bind: division.bind,
	Doc:      "a / b divides, as a DOUBLE unless one is a DECIMAL. A zero divisor gives NULL.",
	Examples: functions.Examples{{"7 / 2", "3.5"}, {"1.0 / 3", "0.333333"}, {"1 / 0", "NULL"}},
}, {
	Name: "%", Aliases: []string{"mod"}, Arity: functions.Takes(2, 2), Bind: remainder.bind,
	Doc: "a % b is the remainder of a / b, with the sign of a.", Examples: functions.Examples{{"-7 % 3", "-1"}, {"mod(7.5, 2)", "1.5"}},
}, {
	Name: "pmod", Arity: functions.Takes(2, 2), Bind: positiveRemainder.bind,
	Doc: "pmod(a, b) is the remainder of a / b, with the sign of b.", Examples: functions.Examples{{"pmod(-7, 3)", "2"}},
}, {
	Name: "div", Bind: bindWholeDivision, Doc: "a div b divides two integers and drops the fraction.",
	Examples: functions.Examples{{"-7 div 2", "-3"}},
}, {
	Name: "negative", Arity: functions.Takes(1, 1), Bind: bindNegative, Doc: "negative(a) is -a.",
	Examples: functions.Examples{{"negative(3)", "-3"}},
}, {
	Name: "positive", Arity: functions.Takes(1, 1), Bind: bindPositive, Doc: "positive(a), or +a, is a unchanged.",
	Examples: functions.Examples{{"positive('03')", "03"}},
}, {
	Name: "&", Bind: bitwise(func(a, b int64) int64 { return a & b }), Doc: "a & b is the bits that are set in both integers.",
	Examples: functions.Examples{{"12 & 10", "8"}},
}, {
	Name: "|", Bind: bitwise(func(a, b int64) int64 { return a | b }), Doc: "a | b is the bits that are set in either integer.",
	Examples: functions.Examples{{"12 | 10", "14"}},
}, {
	Name: "^", Bind: bitwise(func(a, b int64) int64 { return a ^ b }), Doc: "a ^ b is the bits that are set in just one of the integers.",
	Examples: functions.Examples{{"12 ^ 10", "6"}},
}, {
	Name: "~", Bind: bindComplement, Doc: "~a flips the bits of an integer.",
	Examples: functions.Examples{{"~0", "-1"}},
}}

// arithmetic is an operator for each family of numbers.
type arithmetic struct {
	ints     func(out, a, b *vector.Vector) // nil if integers are taken as DOUBLE
	floats   func(out, a, b *vector.Vector)
	decimals decimalOperator
	times    binder // nil if it takes none
}

var (
	addition = arithmetic{
		ints:     func(out, a, b *vector.Vector) { add(out.Ints, a.Ints, b.Ints) },
		floats:   func(out, a, b *vector.Vector) { add(out.Floats, a.Floats, b.Floats) },
		decimals: decimalSum(1),
		times:    bindTimeSum,
	}
	subtraction = arithmetic{
		ints:     func(out, a, b *vector.Vector) { subtract(out.Ints, a.Ints, b.Ints) },
		floats:   func(out, a, b *vector.Vector) { subtract(out.Floats, a.Floats, b.Floats) },
		decimals: decimalSum(-1),
		times:    bindTimeDifference,
	}
	multiplication = arithmetic{
		ints:     func(out, a, b *vector.Vector) { multiply(out.Ints, a.Ints, b.Ints) },
		floats:   func(out, a, b *vector.Vector) { multiply(out.Floats, a.Floats, b.Floats) },
		decimals: decimalProduct,
	}
	division  = arithmetic{floats: divide, decimals: decimalQuotient}
	remainder = arithmetic{
		ints: func(out, a, b *vector.Vector) {
			unlessZero(out, out.Ints, a.Ints, b.Ints, func(x, y int64) int64 { return x % y })
		},
		floats:   func(out, a, b *vector.Vector) { unlessZero(out, out.Floats, a.Floats, b.Floats, floatRemainder) },
		decimals: decimalRemainder,
	}
	positiveRemainder = arithmetic{
		ints: func(out, a, b *vector.Vector) {
			kind := out.Type.Kind
			unlessZero(out, out.Ints, a.Ints, b.Ints, func(x, y int64) int64 { return vector.Wrap(x%y+y, max(kind, types.IntKind)) % y })
		},
		floats: func(out, a, b *vector.Vector) {
			unlessZero(out, out.Floats, a.Floats, b.Floats, func(x, y float64) float64 {
				shifted := floatRemainder(x, y) + y
				if out.Type.Kind == types.FloatKind {
					shifted = float64(float32(shifted))
				}
				return floatRemainder(shifted, y)
			})
		},
		decimals: decimalPositiveRemainder,
	}
)

// signedOr binds a call with one argument as a sign.
func signedOr(sign, operator binder) binder {
	return func(c *functions.Call) (functions.Impl, error) {
		if len(c.Args) == 1 {
			return sign(c)
		}
		if err := c.Arity(2, 2); err != nil {
			return functions.Impl{}, err
		}
		return operator(c)
	}
}

// asNumber is the type that argument i has in arithmetic.
func asNumber(c *functions.Call, i int) (types.Type, error) {
	if c.Type(i).IsText() {
		return types.Double, nil
	}
	return c.Type(i), c.Require(i, "a number", types.Type.IsNumeric)
}

func (op arithmetic) bind(c *functions.Call) (functions.Impl, error) {
	if op.times != nil && (isTime(c.Type(0)) || isTime(c.Type(1))) {
		return op.times(c)
	}
	a, err := asNumber(c, 0)
	if err != nil {
		return functions.Impl{}, err
	}
	b, err := asNumber(c, 1)
	if err != nil {
		return functions.Impl{}, err
	}
	t, _ := types.Common(a, b) // numbers always have one
	switch {
	case t.Kind == types.DecimalKind && a.IsExact() && b.IsExact():
		return op.decimals.bind(c), nil
	case t.IsInteger() && op.ints != nil:
		return binary(t, t, t, narrowing(op.ints)), nil
	case t.Kind != types.FloatKind || op.ints == nil:
		t = types.Double
	}
	return binary(t, t, t, narrowing(op.floats)), nil
}

// narrowing follows a loop in 64 bits with the overflow or rounding of the result's own type.
func narrowing(loop func(out, a, b *vector.Vector)) func(out, a, b *vector.Vector) {
	return func(out, a, b *vector.Vector) {
		loop(out, a, b)
		narrow(out)
	}
}

func narrow(out *vector.Vector) {
	switch kind := out.Type.Kind; kind {
	case types.TinyIntKind, types.SmallIntKind, types.IntKind:
		for i, x := range out.Ints {
			out.Ints[i] = vector.Wrap(x, kind)
		}
	case types.FloatKind:
		for i, x := range out.Floats {
			out.Floats[i] = float64(float32(x))
		}
	}
}

type number interface{ int64 | float64 }

func add[T number](out, a, b []T) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] + b[i]
	}
}

func subtract[T number](out, a, b []T) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] - b[i]
	}
}

func multiply[T number](out, a, b []T) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = a[i] * b[i]
	}
}

func divide(out, a, b *vector.Vector) {
	unlessZero(out, out.Floats, a.Floats, b.Floats, func(x, y float64) float64 { return x / y })
}

// unlessZero applies a kind of division, which gives NULL for a zero divisor. It is small enough to be inlined.
func unlessZero[T number](out *vector.Vector, results, a, b []T, f func(x, y T) T) {
	for i, y := range b {
		if y == 0 {
			out.SetNull(i)
		} else {
			results[i] = f(a[i], y)
		}
	}
}

func floatRemainder(x, y float64) float64 {
	if i, j := int64(x), int64(y); float64(i) == x && float64(j) == y && j != 0 { // math.Mod is slow
		return math.Copysign(float64(i%j), x)
	}
	return math.Mod(x, y)
}

func bindWholeDivision(c *functions.Call) (functions.Impl, error) {
	impl := functions.Impl{Args: []types.Type{types.BigInt, types.BigInt}, Result: types.BigInt}
	divisor, constant := c.Constant(1, types.BigInt)
	impl.Infallible = constant && divisor.Int != 0
	impl.Kernel = func(out *vector.Vector, args []*vector.Vector) error {
		for i, y := range args[1].Ints {
			if y != 0 {
				out.Ints[i] = args[0].Ints[i] / y
			} else if !out.IsNull(i) {
				out.SetNull(i)
				if err := c.Tolerate(dialect.WholeDivisionByZero); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return c.Pick(impl)
}

func signedType(c *functions.Call) (types.Type, error) {
	switch t := c.Type(0); {
	case t.IsInterval():
		return t, nil
	case t.Kind == types.VoidKind:
		return types.Double, nil
	}
	return asNumber(c, 0)
}

func bindPositive(c *functions.Call) (functions.Impl, error) {
	t, err := signedType(c)
	if c.Type(0).IsText() && c.Dialect.Has(dialect.PlusKeepsText) {
		t = c.Type(0)
	}
	return identity(t), err
}

func bindNegative(c *functions.Call) (functions.Impl, error) {
	t, err := signedType(c)
	if t.Kind == types.IntervalDayTimeKind {
		return negatedDayTime(), nil
	}
	return unary(t, t, func(out, a *vector.Vector) {
		for i, x := range a.Ints {
			out.Ints[i] = -x
		}
		for i, x := range a.Floats {
			out.Floats[i] = -x
		}
		for i, x := range a.Wides {
			out.Wides[i] = x.Neg()
		}
		narrow(out)
	}), err
}

var integers = [...]functions.Param[int64]{functions.TinyInt, functions.SmallInt, functions.Int, functions.BigInt}

func bitwise(f func(a, b int64) int64) binder {
	return func(c *functions.Call) (functions.Impl, error) {
		var overloads []functions.Impl
		for _, t := range integers {
			overloads = append(overloads, functions.Map2(t, t, t, f))
		}
		return c.Pick(overloads...)
	}
}

func bindComplement(c *functions.Call) (functions.Impl, error) {
	var overloads []functions.Impl
	for _, t := range integers {
		overloads = append(overloads, functions.Map1(t, t, func(a int64) int64 { return ^a }))
	}
	return c.Pick(overloads...)
}
