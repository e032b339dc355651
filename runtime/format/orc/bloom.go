package orc

import (
	"math"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

// bloom is the filter of a group of rows.
type bloom struct {
	hashes int
	bits   []byte
}

// newBloom sizes a filter for some values and a rate of false positives.
func newBloom(values int, rate float64) *bloom {
	size := int(-float64(values) * math.Log(rate) / (math.Ln2 * math.Ln2))
	size += 64 - size%64
	return &bloom{hashes: max(1, int(math.Round(float64(size)/float64(values)*math.Ln2))), bits: make([]byte, size/8)}
}

func parseBloom(data []byte) (b bloom) {
	const maxHashes = 64
	var p protoReader
	for f := range p.fields(data) {
		switch f.number {
		case 1:
			b.hashes = int(min(f.value, maxHashes))
		case 3:
			b.bits = f.bytes
		}
	}
	return b
}

func (b *bloom) encode() message { return flatMessage(int64(b.hashes)).bytes(3, b.bits) }

// filterable reports whether the values of a type go into filters.
func filterable(t types.Type) bool {
	return t.IsInteger() || t.IsFloating() || t.IsText() || t.Kind == types.DateKind
}

func (b bloom) position(hash uint64, i int) (byteAt int, mask byte) {
	combined := int32(hash) + int32(i+1)*int32(hash>>32)
	bit := int(combined^combined>>31) % (8 * len(b.bits))
	return bit / 8, 1 << (bit % 8)
}

func (b *bloom) add(v *vector.Vector, rows []int32) {
	for _, row := range rows {
		var hash uint64
		switch v.Layout {
		case vector.IntLayout:
			hash = hashInteger(v.Ints[row])
		case vector.FloatLayout:
			hash = hashInteger(int64(math.Float64bits(v.Floats[row])))
		default:
			hash = vector.Murmur64(v.Bytes(int(row)))
		}
		for i := range b.hashes {
			at, mask := b.position(hash, i)
			b.bits[at] |= mask
		}
	}
}

// mayHold is true for the types whose equal values can hash apart, such as the two zeros and dates on two calendars.
func (b bloom) mayHold(value vector.Value) bool {
	var hash uint64
	switch t := value.Type; {
	case len(b.bits) == 0:
		return true
	case t.IsInteger() || t.Kind == types.DateKind && value.Int >= columnar.FirstGregorianDay:
		hash = hashInteger(value.Int)
	case t.IsText():
		hash = vector.Murmur64([]byte(value.Text))
	default:
		return true
	}
	for i := range b.hashes {
		if at, mask := b.position(hash, i); b.bits[at]&mask == 0 {
			return false
		}
	}
	return true
}

// hashInteger is Thomas Wang's hash, with signed shifts as in Java.
func hashInteger(x int64) uint64 {
	x = ^x + x<<21
	x = (x ^ x>>24) * 265
	x = (x ^ x>>14) * 21
	x ^= x >> 28
	return uint64(x + x<<31)
}
