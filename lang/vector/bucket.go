package vector

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/types"
)

// BucketHash stores Hive's hash of each row of the columns in out, before any masking and modulo. Version 1 is that of
// hash(), and version 2 that of murmur_hash().
func BucketHash(version int, columns []*Vector, out []int32) {
	hash := hasher(JavaHash)
	if version == 2 {
		hash = murmurHash
	}
	clear(out)
	for _, column := range columns {
		for i := range out {
			out[i] = 31*out[i] + hash.nested(column, i)
		}
	}
}

// hasher hashes a primitive that is not NULL.
type hasher func(v *Vector, i int) int32

func (hash hasher) nested(v *Vector, i int) (h int32) {
	switch {
	case v.IsNull(i):
		return 0
	case v.Layout == ListLayout:
		for j := int(v.Spans[i].Start); j < int(v.Spans[i].End()); j++ {
			if first := hash.nested(v.Children[0], j); v.Type.Kind == types.MapKind {
				h += first ^ hasher(JavaHash).nested(v.Children[1], j) // in both versions
			} else {
				h = 31*h + first
			}
		}
		return h
	case v.Layout == StructLayout:
		for _, child := range v.Children {
			h = 31*h + hash.nested(child, i)
		}
		return h
	case v.Layout == UnionLayout:
		return hash.nested(v.Children[v.Ints[i]], i)
	}
	return hash(v, i)
}

func foldLong(x uint64) int32 { return int32(x>>32 ^ x) }

// JavaHash is hash() of a primitive that is not NULL.
func JavaHash(v *Vector, i int) int32 {
	switch v.Type.Kind {
	case types.BigIntKind:
		return foldLong(uint64(v.Ints[i]))
	case types.FloatKind:
		return int32(math.Float32bits(float32(canonicalFloat(v.Floats[i]))))
	case types.DoubleKind:
		return foldLong(math.Float64bits(canonicalFloat(v.Floats[i])))
	case types.DecimalKind:
		return decimalHash(v.Decimal(i).Trim(v.Type.Scale))
	case types.StringKind:
		return bytesHash(0, v.Bytes(i))
	case types.VarcharKind, types.CharKind, types.BinaryKind:
		return bytesHash(1, v.Bytes(i))
	case types.TimestampKind, types.TimestampTZKind:
		return foldLong(uint64(v.Wides[i].Hi)<<30 | v.Wides[i].Lo)
	case types.IntervalDayTimeKind:
		seconds, nanos := v.Wides[i].Hi, int32(v.Wides[i].Lo)
		if seconds < 0 && nanos > 0 { // Hive gives both parts one sign
			seconds, nanos = seconds+1, nanos-1e9
		}
		return (17*37+foldLong(uint64(seconds)))*37 + nanos
	}
	return int32(v.Ints[i])
}

// canonicalFloat gives every NaN the bits of Java's.
func canonicalFloat(x float64) float64 {
	if math.IsNaN(x) {
		return math.Float64frombits(0x7ff8 << 48)
	}
	return x
}

func bytesHash(h int32, b []byte) int32 {
	for _, c := range b {
		h = 31*h + int32(int8(c))
	}
	return h
}

// decimalHash is that of a java.math.BigDecimal.
func decimalHash(x Wide, scale int) (h int32) {
	size := x.Abs()
	for _, word := range [...]uint64{uint64(size.Hi) >> 32, uint64(size.Hi), size.Lo >> 32, size.Lo} {
		h = 31*h + int32(word)
	}
	return 31*h*int32(x.Sign()) + int32(scale)
}

func murmurHash(v *Vector, i int) int32 {
	var buffer [16]byte
	b := buffer[:0]
	switch v.Type.Kind {
	case types.BooleanKind, types.TinyIntKind:
		return int32(v.Ints[i])
	case types.StringKind, types.VarcharKind, types.CharKind, types.BinaryKind:
		return murmur3(v.Bytes(i))
	case types.SmallIntKind:
		b = binary.BigEndian.AppendUint16(b, uint16(v.Ints[i]))
	case types.BigIntKind:
		b = binary.BigEndian.AppendUint64(b, uint64(v.Ints[i]))
	case types.FloatKind: // Hive converts the bits, as a number, to a FLOAT once more
		b = binary.BigEndian.AppendUint32(b, math.Float32bits(float32(JavaHash(v, i))))
	case types.DoubleKind:
		b = binary.BigEndian.AppendUint64(b, math.Float64bits(canonicalFloat(v.Floats[i])))
	case types.DecimalKind:
		x, _ := v.Decimal(i).Trim(v.Type.Scale)
		b = decimal.AppendBinary(b, x)
	default:
		b = binary.BigEndian.AppendUint32(b, uint32(JavaHash(v, i)))
	}
	return murmur3(b)
}

// murmur3 is Hive's variant of the 32-bit MurmurHash3, which reads the last one to three bytes as signed.
func murmur3(b []byte) int32 {
	const seed = 104729
	mix := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	h, length := uint32(seed), uint32(len(b))
	for ; len(b) >= 4; b = b[4:] {
		h = bits.RotateLeft32(h^mix(binary.LittleEndian.Uint32(b)), 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i, c := range b {
		tail ^= uint32(int8(c)) << (8 * i)
	}
	h ^= mix(tail) ^ length
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h ^ h>>16)
}
