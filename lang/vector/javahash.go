package vector

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
)

// StringHash is Java's String.hashCode.
func StringHash(text []byte) (hash uint32) {
	var units [2]uint16
	for _, c := range string(text) {
		for _, unit := range utf16.AppendRune(units[:0], c) {
			hash = 31*hash + uint32(unit)
		}
	}
	return hash
}

// HashMapBucket is where a java.util.HashMap that has grown to so many entries keeps a hash. It yields them in that order.
func HashMapBucket(hash uint32, entries int) uint32 {
	size := max(16, uint32(1)<<bits.Len(uint(max(entries*4-1, 0)/3))) // a power of two, at most three quarters full
	return (hash ^ hash>>16) & (size - 1)
}

// Murmur64 is the 64-bit variant of Murmur3 that Hive and ORC have.
func Murmur64(data []byte) uint64 {
	mix := func(k uint64) uint64 { return bits.RotateLeft64(k*0x87c37b91114253d5, 31) * 0x4cf5ad432745937f }
	hash, length := uint64(104729), uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		hash = bits.RotateLeft64(hash^mix(binary.LittleEndian.Uint64(data)), 27)*5 + 0x52dce729
	}
	var tail [8]byte
	copy(tail[:], data)
	hash ^= mix(binary.LittleEndian.Uint64(tail[:])) ^ length
	hash = (hash ^ hash>>33) * 0xff51afd7ed558ccd
	hash = (hash ^ hash>>33) * 0xc4ceb9fe1a85ec53
	return hash ^ hash>>33
}
