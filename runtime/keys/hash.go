// Package keys hashes, matches and sorts rows by their key columns, a column at a time.
//
// Equality and order are those of [vector.Compare]. The hash is for speed and is the same in every process. It never
// decides anything that a user sees: Hive's own hash does that.
package keys

import (
	"math"
	"math/bits"

	"github.com/hivesh/hivesh/lang/simd"
	"github.com/hivesh/hivesh/lang/vector"
)

// Odd constants with evenly mixed bits.
const (
	seed       = 0x2d358dccaa6c78a5
	multiplier = 0x9e3779b97f4a7c15
	nullWord   = 0x8bb84b93962eacc9
)

func mix(hash, word uint64) uint64 { return fold(hash^word, multiplier) }

// Hash returns a hash for each row, in the memory of hashes.
func Hash(hashes []uint64, keys *vector.Batch) []uint64 {
	hashes = vector.Sized(hashes, keys.Len)
	for i := range hashes {
		hashes[i] = seed
	}
	for _, column := range keys.Columns {
		mixColumn(hashes, column)
	}
	return hashes
}

func mixColumn(hashes []uint64, v *vector.Vector) {
	switch v.Layout {
	case vector.IntLayout:
		for i := range v.Nulls.All() {
			hashes[i] ^= uint64(v.Ints[i]) ^ nullWord // mix starts with an exclusive or, which then cancels the stale slot
		}
		for i, x := range v.Ints[:len(hashes)] {
			hashes[i] = mix(hashes[i], uint64(x))
		}
	case vector.BytesLayout:
		mixTexts(hashes, v)
	default:
		for i := range hashes {
			hashes[i] = mixValue(hashes[i], v, i)
		}
	}
}

// fewValues is the size of a dictionary whose strings are digested in place of the rows'.
const fewValues = 256

func mixTexts(hashes []uint64, v *vector.Vector) {
	var words [64]uint64
	var known [fewValues]uint64
	coded := v.Dict != nil && v.Dict.Len() <= min(fewValues, len(hashes))
	if coded {
		digest(known[:], v.Dict.Data, v.Dict.Spans)
	}
	for from := 0; from < len(hashes); from += len(words) {
		to, nulls := min(from+len(words), len(hashes)), v.Nulls.Word(from)
		switch {
		case nulls == math.MaxUint64:
		case coded && simd.Gather(words[:], known[:], v.Codes[from:to]): // the code of a NULL may be out of range
		default:
			digest(words[:], v.Data, v.Spans[from:to])
		}
		for ; nulls != 0; nulls &= nulls - 1 {
			words[bits.TrailingZeros64(nulls)] = nullWord
		}
		some := hashes[from:to]
		for i, word := range words[:len(some)] {
			some[i] = mix(some[i], word)
		}
	}
}

// mixValue is mixColumn for one row of any vector.
func mixValue(hash uint64, v *vector.Vector, i int) uint64 {
	if v.IsNull(i) {
		return mix(hash, nullWord)
	}
	switch v.Layout {
	case vector.IntLayout:
		return mix(hash, uint64(v.Ints[i]))
	case vector.FloatLayout:
		return mix(hash, bits.RotateLeft64(floatWord(v.Floats[i]), 32))
	case vector.WideLayout:
		return mix(mix(hash, uint64(v.Wides[i].Hi)), v.Wides[i].Lo)
	case vector.BytesLayout:
		var word [1]uint64
		digest(word[:], v.Data, v.Spans[i:i+1])
		return mix(hash, word[0])
	case vector.ListLayout:
		for element := v.Spans[i].Start; element < v.Spans[i].End(); element++ {
			for _, child := range v.Children {
				hash = mixValue(hash, child, int(element))
			}
		}
		return mix(hash, uint64(v.Spans[i].Len))
	case vector.UnionLayout:
		return mixValue(hash, v.Children[v.Ints[i]], i)
	}
	for _, child := range v.Children {
		hash = mixValue(hash, child, i)
	}
	return hash
}

// floatWord maps floats to numbers with the same order and equality as keys.
func floatWord(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	word := math.Float64bits(x + 0) // adding 0 turns -0 into 0
	return word ^ (uint64(int64(word)>>63) | signBit)
}

const signBit = 1 << 63
