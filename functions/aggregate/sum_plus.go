package aggregate

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

func bindSumPlus(c *functions.Call) (functions.AggregateImpl, error) {
	offset, ok := c.Constant(1, types.BigInt)
	if !ok || offset.Null {
		return functions.AggregateImpl{}, c.Mismatch(1, "a constant integer")
	}
	kind := c.Type(0).Kind
	return functions.AggregateImpl{Args: c.Types(), Result: types.BigInt, New: func() functions.Accumulator {
		return &offsetSummer{summer: newIntegerSummer(), offset: offset.Int, kind: kind, sums: vector.New(types.BigInt)}
	}}, c.Require(0, "an integer", types.Type.IsInteger)
}

// offsetSummer adds a constant to each integer as it sums them.
type offsetSummer struct {
	*summer[int64]
	offset int64
	kind   types.Kind
	sums   *vector.Vector
}

func (a *offsetSummer) Update(groups []int32, args []*vector.Vector) error {
	v := args[0]
	if len(a.states) == 1 && !v.HasNulls() {
		a.states[0].sum += sumWrapped(v.Ints[:len(groups)], a.offset, vector.IntegerBits(a.kind))
		a.states[0].count += int64(len(groups))
		return nil
	}
	a.sums.Reset(len(groups))
	a.sums.Nulls.Or(&v.Nulls)
	for i := range a.sums.Ints {
		a.sums.Ints[i] = vector.Wrap(v.Ints[i]+a.offset, a.kind)
	}
	return a.summer.Update(groups, []*vector.Vector{a.sums})
}

// sumWrapped raises each value by half of its type's range, where to wrap around is to drop the high bits.
func sumWrapped(values []int64, offset int64, bits int) int64 {
	half := int64(1) << (bits - 1)
	return sumMasked(values, offset+half, 2*half-1) - half*int64(len(values))
}

func sumMaskedPortable(values []int64, raise, mask int64) (sum int64) {
	for _, x := range values {
		sum += (x + raise) & mask
	}
	return sum
}
