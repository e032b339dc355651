package aggregate

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var sketchFunctions = []functions.Aggregate{{
	Name: "approx_count_distinct", Arity: functions.Takes(1, 1),
	Doc:       "approx_count_distinct(x) counts the different values that are not NULL, in bounded memory: exactly up to 16,384, and then to about 1%.",
	Extension: &dialect.Extension{Name: "the function approx_count_distinct", Instead: "Write count(DISTINCT x)."},
	Examples:  functions.Examples{{over("approx_count_distinct(x)", "1, 1, 2, null"), "2"}},
	Bind: func(c *functions.Call) (functions.AggregateImpl, error) {
		return functions.AggregateImpl{Args: c.Types(), Result: types.BigInt, NeverNull: true, New: func() functions.Accumulator {
			return &sketches{kind: &hashSample{}}
		}}, nil
	},
}, {
	Name: "approx_quartiles", Arity: functions.Takes(1, 1),
	Doc: "approx_quartiles(x) is an array of the three quartiles, in bounded memory: exact up to 16,384 different numbers, " +
		"and then of the numbers without their last digits.",
	Extension: &dialect.Extension{Name: "the function approx_quartiles", Instead: "Write percentile_approx(x, array(0.25, 0.5, 0.75))."},
	Examples:  functions.Examples{{over("approx_quartiles(x)", "1, 2, 3, 4"), "[1.75,2.5,3.25]"}},
	Bind: func(c *functions.Call) (functions.AggregateImpl, error) {
		return functions.AggregateImpl{Args: []types.Type{types.Double}, Result: types.Array(types.Double), New: func() functions.Accumulator {
			return &sketches{kind: roundedNumbers{}}
		}}, requireNumbers(c)
	},
}}

const (
	sketchKeys     = 1 << 14
	sketchKeyBytes = 40 // with its count, and a map's spare room
)

// sketch counts keys. When it has too many it goes up a level, where keys are dropped or fall together. It ends at the
// lowest level that holds all its input, so the order of the rows makes no difference.
type sketch struct {
	level  int
	counts map[uint64]int64
}

// sketchKind says what a sketch's keys stand for.
type sketchKind interface {
	key(v *vector.Vector, i int) (key uint64, counts bool)
	atLevel(key uint64, level int) (coarser uint64, kept bool)
	result(s *sketch, out *vector.Vector, i int)
}

type sketches struct {
	slots[sketch]
	kind sketchKind
	keys int // in all the groups
}

func (a *sketches) add(s *sketch, key uint64, count int64) {
	key, kept := a.kind.atLevel(key, s.level)
	if !kept {
		return
	}
	if s.counts == nil {
		s.counts = map[uint64]int64{}
	}
	before := len(s.counts)
	s.counts[key] += count
	a.keys += len(s.counts) - before
	if len(s.counts) > sketchKeys {
		a.raise(s, s.level+1)
	}
}

func (a *sketches) raise(s *sketch, level int) {
	finer := s.counts
	*s, a.keys = sketch{level: level}, a.keys-len(finer)
	for key, count := range finer {
		a.add(s, key, count)
	}
}

func (a *sketches) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		if args[0].IsNull(i) {
			continue
		}
		if key, counts := a.kind.key(args[0], i); counts {
			a.add(&a.states[g], key, 1)
		}
	}
	return nil
}

// StateType is the level, and an array of keys and counts in turn.
func (a *sketches) StateType() types.Type { return stateOf(types.Int, types.Array(types.BigInt)) }

func (a *sketches) States(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	levels, lists := out.Children[0], out.Children[1]
	for i, s := range a.states[from:to] {
		words := lists.Children[0]
		at := words.Grow(2 * len(s.counts))
		levels.Ints[i], lists.Spans[i] = int64(s.level), vector.Span{Start: uint32(at), Len: uint32(2 * len(s.counts))}
		for key, count := range s.counts {
			words.Ints[at], words.Ints[at+1] = int64(key), count
			at += 2
		}
	}
	return nil
}

func (a *sketches) Merge(groups []int32, states *vector.Vector) error {
	levels, lists := states.Children[0], states.Children[1]
	for i, g := range groups {
		s, span := &a.states[g], lists.Spans[i]
		if level := int(levels.Ints[i]); level > s.level {
			a.raise(s, level)
		}
		for pair := range slices.Chunk(lists.Children[0].Ints[span.Start:span.End()], 2) {
			a.add(s, uint64(pair[0]), pair[1])
		}
	}
	return nil
}

func (a *sketches) Results(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i := range to - from {
		a.kind.result(&a.states[from+i], out, i)
	}
	return nil
}

func (a *sketches) Reset() {
	clear(a.states)
	a.states, a.keys = a.states[:0], 0
}

func (a *sketches) Size() int { return a.slots.Size() + a.keys*sketchKeyBytes }

// hashSample is Wegman's adaptive sampling: each level keeps half of the hashes of the one below.
type hashSample struct{ text []byte }

func (h *hashSample) key(v *vector.Vector, i int) (uint64, bool) {
	switch v.Layout {
	case vector.IntLayout:
		return scramble(uint64(v.Ints[i])), true
	case vector.FloatLayout:
		if math.IsNaN(v.Floats[i]) {
			return scramble(math.Float64bits(math.NaN())), true
		}
		return scramble(math.Float64bits(v.Floats[i] + 0)), true // which makes -0 into 0
	case vector.WideLayout:
		return scramble(scramble(uint64(v.Wides[i].Hi)) + v.Wides[i].Lo), true
	case vector.BytesLayout:
		return xxhash.Sum64(v.Bytes(i)), true
	}
	h.text = vector.AppendTextIn(h.text[:0], v, i, time.UTC)
	return xxhash.Sum64(h.text), true
}

// scramble is a step of SplitMix64, which gives no two words the same result.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (*hashSample) atLevel(hash uint64, level int) (uint64, bool) {
	return hash, bits.LeadingZeros64(hash) >= level
}

func (*hashSample) result(s *sketch, out *vector.Vector, i int) {
	out.Ints[i] = int64(len(s.counts)) << s.level
}

// roundedNumbers has the bits of DOUBLEs as its keys, and drops one more of the last at each level.
type roundedNumbers struct{}

func (roundedNumbers) key(v *vector.Vector, i int) (uint64, bool) {
	return math.Float64bits(v.Floats[i] + 0), !math.IsNaN(v.Floats[i])
}

func (roundedNumbers) atLevel(key uint64, level int) (uint64, bool) {
	return key >> level << level, true
}

func (roundedNumbers) result(s *sketch, out *vector.Vector, i int) {
	if len(s.counts) == 0 {
		out.SetNull(i)
		return
	}
	keys := slices.SortedFunc(maps.Keys(s.counts), func(a, b uint64) int {
		return vector.CompareFloats(math.Float64frombits(a), math.Float64frombits(b))
	})
	ends, total := make([]float64, len(keys)), 0.0 // how many values there are up to each key
	for k, key := range keys {
		total += float64(s.counts[key])
		ends[k] = total
	}
	nth := func(n float64) float64 {
		k, _ := slices.BinarySearch(ends, n+1)
		return math.Float64frombits(keys[k])
	}
	quartiles := vector.Value{Type: out.Type}
	for _, share := range []float64{0.25, 0.5, 0.75} {
		rank, between := math.Modf(share * (total - 1))
		x := nth(rank)
		if between > 0 && nth(rank+1) != x {
			x = x*(1-between) + nth(rank+1)*between
		}
		quartiles.Items = append(quartiles.Items, vector.Value{Type: types.Double, Float: x})
	}
	out.SetValue(i, quartiles)
}
