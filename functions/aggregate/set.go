package aggregate

import (
	"math"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Set numbers the different pairs of a group and a value from 0, as they come. One table serves all groups, so that a
// small group costs only its values.
type Set struct {
	values *vector.Vector // by number
	groups []int32
	slots  []setSlot

	hashes  []uint32
	pending []int32 // the rows that have numbers past those of values
	warmth  uint32  // keeps the compiler from dropping the loads that warm the cache
}

type setSlot struct {
	hash   uint32
	number int32 // plus one, so that 0 is an empty slot
}

const minSetSlots = 16

// NewSet returns an empty set of values of a type.
func NewSet(t types.Type) *Set {
	return &Set{values: vector.New(t), slots: make([]setSlot, minSetSlots)}
}

// Reset empties the set, in time that is in proportion to what it held.
func (s *Set) Reset() {
	s.slots = s.slots[:min(len(s.slots), max(minSetSlots, 2<<bits.Len(uint(2*len(s.groups)))))]
	clear(s.slots)
	s.values.Reset(0)
	s.groups = s.groups[:0]
}

// Add returns the number of row i of v in the group, and whether it is new.
func (s *Set) Add(group int32, v *vector.Vector, i int) (number int32, isNew bool) {
	s.reserve(1)
	hash := hashPair(group, v, i)
	at, number := s.find(hash, group, v, i)
	if number >= 0 {
		return number, false
	}
	s.values.AppendRange(v, i, i+1)
	return s.put(at, hash, group), true
}

// AddAll is Add for the given rows of v, each in its own group. It returns the groups that got a new value, in order.
// The slots are first loaded in a loop of their own, whose cache misses overlap, and the values are copied last, all at once.
func (s *Set) AddAll(groups, rows []int32, v *vector.Vector) []int32 {
	s.reserve(len(rows))
	s.hashes = vector.Sized(s.hashes, len(rows))
	for i, row := range rows {
		s.hashes[i] = hashPair(groups[i], v, int(row))
	}
	for _, hash := range s.hashes {
		s.warmth += s.slots[int(hash)&(len(s.slots)-1)].hash
	}
	first := len(s.groups)
	for i, row := range rows {
		if at, number := s.find(s.hashes[i], groups[i], v, int(row)); number < 0 {
			s.put(at, s.hashes[i], groups[i])
			s.pending = append(s.pending, row)
		}
	}
	s.values.Append(v, s.pending)
	s.pending = s.pending[:0]
	return s.groups[first:]
}

func hashPair(group int32, v *vector.Vector, i int) uint32 {
	return uint32(mix(hashValue(v, i), uint64(group)))
}

// find returns a pair's number, or -1 and the free slot for it.
func (s *Set) find(hash uint32, group int32, v *vector.Vector, i int) (at uint32, number int32) {
	mask := uint32(len(s.slots) - 1)
	for at = hash & mask; s.slots[at].number != 0; at = (at + 1) & mask {
		if number = s.slots[at].number - 1; s.slots[at].hash != hash || s.groups[number] != group {
			continue
		}
		held, row := s.values, int(number)
		if row >= held.Len() {
			held, row = v, int(s.pending[row-held.Len()])
		}
		if vector.Compare(held, row, v, i) == 0 {
			return at, number
		}
	}
	return at, -1
}

func (s *Set) put(at, hash uint32, group int32) (number int32) {
	s.groups = append(s.groups, group)
	s.slots[at] = setSlot{hash, int32(len(s.groups))}
	return int32(len(s.groups)) - 1
}

// reserve makes room for n more pairs.
func (s *Set) reserve(n int) {
	needed := 2 * (len(s.groups) + n)
	if needed <= len(s.slots) {
		return
	}
	slots := vector.Make[setSlot](1 << bits.Len(uint(needed-1)))
	mask := uint32(len(slots) - 1)
	for _, slot := range s.slots {
		if slot.number != 0 {
			at := slot.hash & mask
			for slots[at].number != 0 {
				at = (at + 1) & mask
			}
			slots[at] = slot
		}
	}
	s.slots = slots
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

// hashValue is equal for the values that [vector.Compare] finds equal.
func hashValue(v *vector.Vector, i int) (h uint64) {
	switch {
	case v.IsNull(i):
		return 0
	case v.Layout == vector.IntLayout:
		return uint64(v.Ints[i])
	case v.Layout == vector.FloatLayout:
		if x := v.Floats[i]; x != 0 && !math.IsNaN(x) {
			return math.Float64bits(x)
		}
		return 0
	case v.Layout == vector.WideLayout:
		return mix(uint64(v.Wides[i].Hi), v.Wides[i].Lo)
	case v.Layout == vector.BytesLayout:
		return xxhash.Sum64(v.Bytes(i))
	case v.Layout == vector.UnionLayout:
		return hashValue(v.Children[v.Ints[i]], i)
	}
	span := vector.Span{Start: uint32(i), Len: 1}
	if v.Layout == vector.ListLayout {
		span = v.Spans[i]
	}
	for j := span.Start; j < span.End(); j++ {
		for _, child := range v.Children {
			h = mix(h, hashValue(child, int(j)))
		}
	}
	return h
}
