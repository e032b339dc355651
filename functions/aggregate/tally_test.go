package aggregate

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

func TestTallyAgreesWithAMap(t *testing.T) {
	const batchRows, groups = 1000, 60
	const batches = 12 * leastSettled / batchRows
	random := rand.New(rand.NewPCG(1, 1))
	var whole, part tally
	var want [groups]map[int64]int64
	for group := range want {
		want[group] = map[int64]int64{}
	}
	v, states, ids := vector.New(types.BigInt), vector.New(part.StateType()), make([]int32, batchRows)
	whole.Grow(groups)
	for batch := range batches {
		v.Reset(batchRows)
		for i := range ids {
			// A group's number sets its size, and the spread of its values.
			ids[i] = random.Int32N(1+random.Int32N(1+random.Int32N(groups-1))) / int32(1+i%2*20)
			if v.Ints[i] = int64(random.Uint64()) >> (ids[i] * 9 % 64); random.IntN(10) == 0 {
				v.SetNull(i)
			} else {
				want[ids[i]][v.Ints[i]]++
			}
		}
		var err error
		if batch%2 == 0 {
			err = whole.Update(ids, []*vector.Vector{v})
		} else {
			part.Grow(groups)
			err = part.Update(ids, []*vector.Vector{v})
		}
		if batch == batches/10 || batch == batches-1 { // once before part has settled a group, and once after
			err = errors.Join(err, part.States(0, groups, states), whole.Merge(vector.Sequence(nil, 0, groups), states))
			part.Reset()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for group, counts := range want {
		var sorted []counted
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			sorted = append(sorted, counted{key, counts[key]})
		}
		if got := whole.sorted(&whole.bags[group]); !slices.Equal(got, sorted) {
			t.Errorf("group %d has %d entries that differ from the map's %d", group, len(got), len(sorted))
		}
	}
}
