// Package keys hashes, matches and sorts rows by their key columns, a column at a time.
//
// Equality and order are those of [vector.Compare]. The hash is for speed and is the same in every process. It never
// decides anything that a user sees: Hive's own hash does that.
package keys

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/hivesh/hivesh/lang/vector"
)

// Odd constants with evenly mixed bits.
const (
	seed       = 0x2d358dccaa6c78a5
	multiplier = 0x9e3779b97f4a7c15
	nullWord   = 0x8bb84b93962eacc9
)

func mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word, multiplier)
	return hi ^ lo
}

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
		nulls := v.HasNulls()
		for i, span := range v.Spans[:len(hashes)] {
			switch {
			case nulls && v.IsNull(i):
				hashes[i] = mix(hashes[i], nullWord)
			case span.Len <= 8:
				hashes[i] = mix(hashes[i]+uint64(span.Len), shortWord(v.Data, span))
			default:
				hashes[i] = mixLong(hashes[i], v.Data[span.Start:span.End()])
			}
		}
	default:
		for i := range hashes {
			hashes[i] = mixValue(hashes[i], v, i)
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
		if span := v.Spans[i]; span.Len <= 8 {
			return mix(hash+uint64(span.Len), shortWord(v.Data, span))
		}
		return mixLong(hash, v.Bytes(i))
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

// mixLong takes more than 8 bytes, 16 to a multiplication.
func mixLong(hash uint64, b []byte) uint64 {
	le := binary.LittleEndian
	hash += uint64(len(b))
	lastButOne, last := le.Uint64(b[max(len(b)-16, 0):]), le.Uint64(b[len(b)-8:])
	for ; len(b) > 16; b = b[16:] {
		hi, lo := bits.Mul64(hash^le.Uint64(b), multiplier^le.Uint64(b[8:]))
		hash += hi ^ lo
	}
	return mix(mix(hash, lastButOne), last)
}

// shortWord is a string of up to 8 bytes as a little-endian number.
func shortWord(data []byte, span vector.Span) uint64 {
	rest := data[span.Start:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) & (1<<(8*span.Len) - 1)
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
