package aggregate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var percentileFunctions = []functions.Aggregate{{
	Name: "percentile", Arity: functions.Takes(2, 2), Bind: bindPercentile,
	Doc: "percentile(n, p) is the exact value below which a share p of the integers lies, interpolated. " +
		"p is from 0 to 1, or an array of such numbers, and is the same throughout a group.",
	Examples: functions.Examples{{over("percentile(x, 0.5), percentile(x, array(0, 1))", "1, 2, 3, 10"), "2.5\t[1.0,10.0]"}},
}, {
	Name: "percentile_cont", Arity: functions.Takes(2, 3), Bind: bindQuantile(false),
	Extension: dialect.Hive4Function("percentile_cont", "Use percentile for integers, or percentile_approx."),
	Doc:       "percentile_cont(p) WITHIN GROUP (ORDER BY x), or percentile_cont(x, p), is percentile for any numbers.",
	Examples:  functions.Examples{{over("percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC)", "1.5, 2, 4"), "3.0"}},
}, {
	Name: "percentile_disc", Arity: functions.Takes(2, 3), Bind: bindQuantile(true),
	Extension: dialect.Hive4Function("percentile_disc", "Pick the row with row_number() and count(*) over a window."),
	Doc: "percentile_disc(p) WITHIN GROUP (ORDER BY x), or percentile_disc(x, p), is the later of the two values " +
		"between which percentile_cont interpolates.",
	Examples: functions.Examples{{over("percentile_disc(0.5) WITHIN GROUP (ORDER BY x)", "1, 2, 3, 10"), "3.0"}},
}}

// shares is the constant argument that says which percentiles to give.
type shares struct {
	of     types.Type // DOUBLE or an array of them, as is the result
	values []float64  // nil if it is NULL
}

func sharesType(c *functions.Call) types.Type {
	if c.Type(1).Kind == types.ArrayKind {
		return types.Array(types.Double)
	}
	return types.Double
}

func sharesOf(c *functions.Call, valid func(p float64) bool, want string) (shares, error) {
	value, ok := c.Constant(1, sharesType(c))
	if !ok {
		return shares{}, c.Mismatch(1, "a constant number or array of numbers")
	}
	s, err := newShares(value, valid, want)
	if err != nil {
		return s, c.Errorf("%v", err)
	}
	return s, nil
}

func newShares(value vector.Value, valid func(p float64) bool, want string) (shares, error) {
	s, items := shares{of: value.Type}, value.Items
	if s.of.Kind == types.DoubleKind && !value.Null {
		items = []vector.Value{value}
	}
	for _, item := range items {
		if item.Null || !valid(item.Float) {
			return s, fmt.Errorf("a percentile must be %s, not %s", want, item)
		}
		s.values = append(s.values, item.Float)
	}
	return s, nil
}

const exactShares = "from 0 to 1"

// store makes row i of out the percentiles that at gives.
func (s shares) store(out *vector.Vector, i int, at func(p float64) float64) {
	switch {
	case s.values == nil:
		out.SetNull(i)
	case out.Layout == vector.FloatLayout:
		out.Floats[i] = at(s.values[0])
	default:
		first := out.Children[0].Grow(len(s.values))
		out.Spans[i] = vector.Span{Start: uint32(first), Len: uint32(len(s.values))}
		for j, p := range s.values {
			out.Children[0].Floats[first+j] = at(p)
		}
	}
}

func bindPercentile(c *functions.Call) (functions.AggregateImpl, error) {
	if err := c.Require(0, "an integer (percentile_approx takes any number)", types.Type.IsInteger); err != nil {
		return functions.AggregateImpl{}, err
	}
	if t := sharesType(c); c.Args[1].Value == nil {
		least, err := bindExtreme(false)(functions.NewCall(c.Name, []functions.Arg{{Type: t}}, c.Dialect, nil))
		return functions.AggregateImpl{Args: []types.Type{types.BigInt, t}, Result: t, KeepsRows: true, New: func() functions.Accumulator {
			return &groupPercentiles{shares: least.New()}
		}}, err
	}
	s, err := sharesOf(c, isShare, exactShares)
	return functions.AggregateImpl{Args: []types.Type{types.BigInt, s.of}, Result: s.of, KeepsRows: true, New: func() functions.Accumulator {
		return &percentiles{quantiles{shares: s}}
	}}, err
}

func isShare(p float64) bool { return p >= 0 && p <= 1 }

// bindQuantile takes a third argument from WITHIN GROUP, which says whether the order descends.
func bindQuantile(discrete bool) binder {
	return func(c *functions.Call) (functions.AggregateImpl, error) {
		if err := c.Require(0, "a number", types.Type.IsNumeric); err != nil {
			return functions.AggregateImpl{}, err
		}
		descending, isConstant := c.Constant(2, types.Boolean)
		if len(c.Args) == 3 && !isConstant {
			return functions.AggregateImpl{}, c.Arity(2, 2)
		}
		s, err := sharesOf(c, isShare, exactShares)
		params := []types.Type{types.Double, s.of, types.Boolean}[:len(c.Args)]
		return functions.AggregateImpl{Args: params, Result: s.of, KeepsRows: true, New: func() functions.Accumulator {
			return &quantiles{shares: s, floats: true, discrete: discrete, descending: descending.Int != 0}
		}}, err
	}
}

// quantiles finds exact percentiles.
type quantiles struct {
	tally
	shares                       shares
	floats, discrete, descending bool
	ranks                        []ranked
}

// percentiles is [quantiles] of integers, which can also follow a moving frame.
type percentiles struct{ quantiles }

// ranked is a value, and how many rows have it or an earlier one.
type ranked struct {
	value float64
	upTo  int64
}

func (a *quantiles) Results(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i := range to - from {
		a.store(out, i, from+i, a.shares)
	}
	return nil
}

func (a *quantiles) store(out *vector.Vector, i, group int, s shares) {
	if a.rank(group); len(a.ranks) == 0 {
		out.SetNull(i)
	} else {
		s.store(out, i, a.at)
	}
}

func (a *quantiles) rank(group int) {
	entries := a.sorted(&a.bags[group])
	a.ranks = vector.Sized(a.ranks, len(entries))
	for i, entry := range entries {
		if a.ranks[i] = (ranked{float64(entry.key), entry.rows}); a.floats {
			a.ranks[i].value = keyFloat(entry.key)
		}
	}
	if a.descending {
		slices.Reverse(a.ranks)
	}
	for i := 1; i < len(a.ranks); i++ {
		a.ranks[i].upTo += a.ranks[i-1].upTo
	}
}

func (a *quantiles) at(p float64) float64 {
	rows, nth := a.ranks[len(a.ranks)-1].upTo, func(n int64) float64 {
		i, _ := slices.BinarySearchFunc(a.ranks, n+1, func(r ranked, rank int64) int { return cmp.Compare(r.upTo, rank) })
		return a.ranks[i].value
	}
	if a.discrete {
		return nth(int64(math.Ceil(float64(rows-1) * p)))
	}
	return interpolate(rows, p, nth)
}

// interpolate is the percentile p of some rows, of which nth gives the value that n come before.
func interpolate[T int64 | float64](rows int64, p float64, nth func(n int64) T) float64 {
	position := float64(rows-1) * p
	below, above := math.Floor(position), math.Ceil(position)
	low, high := float64(nth(int64(below))), float64(nth(int64(above)))
	if low == high {
		return low
	}
	return float64((above-position)*low) + float64((position-below)*high) // the conversions forbid a fused operation
}
