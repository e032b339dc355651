package aggregate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

func TestSumWrappedAgreesWithWrappingEach(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, kind := range []types.Kind{types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind} {
		for n := range 40 {
			values, offset, want := make([]int64, n), vector.Wrap(int64(random.Uint64()), kind), int64(0)
			for i := range values {
				values[i] = vector.Wrap(int64(random.Uint64()), kind)
				want += vector.Wrap(values[i]+offset, kind)
			}
			if got := sumWrapped(values, offset, vector.IntegerBits(kind)); got != want {
				t.Errorf("%v plus %d: got %d, want %d", values, offset, got, want)
			}
		}
	}
}

func TestSearchAgreesWithTheLibrary(t *testing.T) {
	all := []bin{{x: math.Inf(-1)}, {x: -1}, {x: 0}, {x: 1}, {x: 2}, {x: 3}, {x: math.Inf(1)}, {x: math.NaN()}}
	for subset := range 1 << len(all) {
		var bins []bin
		for i, b := range all {
			if subset>>i&1 == 1 {
				bins = append(bins, b)
			}
		}
		for _, b := range append(all, bin{x: math.Copysign(0, -1)}) {
			at, found := search(bins, b)
			if want, ok := slices.BinarySearchFunc(bins, b, compareBins); at != want || found != ok {
				t.Fatalf("%v in %v: got %d, %v; want %d, %v", b, bins, at, found, want, ok)
			}
		}
	}
}

func TestAddAllAgreesWithAdd(t *testing.T) {
	const batchRows = 100
	random, one, all, v := rand.New(rand.NewPCG(1, 1)), NewSet(types.Int), NewSet(types.Int), vector.New(types.Int)
	for range 50 {
		v.Reset(batchRows)
		var groups, want []int32
		for i := range v.Ints {
			v.Ints[i], groups = random.Int64N(1+random.Int64N(200)), append(groups, random.Int32N(5))
			if _, isNew := one.Add(groups[i], v, i); isNew {
				want = append(want, groups[i])
			}
		}
		if got := all.AddAll(groups, vector.Sequence(nil, 0, batchRows), v); !slices.Equal(got, want) ||
			!slices.Equal(all.values.Ints, one.values.Ints) {
			t.Fatalf("got new values in the groups %v; want %v", got, want)
		}
	}
}
