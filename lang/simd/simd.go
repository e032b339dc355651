// Package simd holds the few loops over numbers that nearly every row passes through.
//
// On amd64 with AVX2, assembly takes the values eight at a time, and the portable loop goes on from where that stops. The assembly
// checks the same bounds, and stops before a value that is outside them.
package simd

import "unsafe"

// Gather sets dst[i] to src[rows[i]], and reports whether all those rows exist. T must hold no pointers.
func Gather[T any](dst, src []T, rows []int32) bool {
	dst = dst[:len(rows)]
	done := gatherBlocks(unsafe.Pointer(unsafe.SliceData(dst)), unsafe.Pointer(unsafe.SliceData(src)), len(src), rows, unsafe.Sizeof(dst[0]))
	dst = dst[done:]
	for i, row := range rows[done:] {
		if uint(row) >= uint(len(src)) {
			return false
		}
		dst[i] = src[row]
	}
	return true
}

// MustGather is [Gather] for rows that the caller knows to exist. It panics if one does not, as an index would.
func MustGather[T any](dst, src []T, rows []int32) {
	if !Gather(dst, src, rows) {
		panic("gather: a row is out of range")
	}
}

// GatherBits has bit i set if bit rows[i] of set is. It takes up to 64 rows, which may lie past the set's end.
func GatherBits(set []uint64, rows []int32) uint64 {
	done, word := gatherBitsBlocks(set, rows)
	for i := done; i < len(rows); i++ {
		if at := uint(rows[i]); at/64 < uint(len(set)) {
			word |= set[at/64] >> (at % 64) & 1 << (i % 64)
		}
	}
	return word
}

// InRange returns the places of the values from low to low+width, in the memory of rows, which is at least as long as values.
// The range may wrap around.
func InRange(rows []int32, values []int64, low int64, width uint64) []int32 {
	rows = rows[:len(values)]
	done, kept := inRangeBlocks(rows, values, low, width)
	for i := done; i < len(values); i++ {
		rows[kept] = int32(i)
		if uint64(values[i]-low) <= width {
			kept++
		}
	}
	return rows[:kept]
}

// InSet is InRange for the values that set has, as the bits at their distances from low. The range lies within the set.
func InSet(rows []int32, values []int64, low int64, width uint64, set []uint64) []int32 {
	_ = set[width/64]
	rows = InRange(rows, values, low, width)
	done, kept := inSetBlocks(rows, values, low, set)
	for _, row := range rows[done:] {
		at := uint64(values[row] - low)
		rows[kept] = row
		kept += int(set[at/64] >> (at % 64) & 1)
	}
	return rows[:kept]
}

// Spread deals src out, in order, to the places of dst whose bit in present is set. The other places get 0.
func Spread(dst, src []int32, present []uint64) {
	_ = present[:(len(dst)+63)/64]
	done, taken := spreadBlocks(dst, src, present)
	for i := done; i < len(dst); i++ {
		dst[i] = 0
		if present[i/64]>>(i%64)&1 != 0 {
			dst[i] = src[taken]
			taken++
		}
	}
}
