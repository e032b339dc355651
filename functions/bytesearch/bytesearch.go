// Package bytesearch finds bytes and substrings in the short texts of a column, 32 bytes at a time where the processor can.
//
// The standard library is tuned for long texts. It steps through short ones, and through a set of bytes, one byte at a time.
package bytesearch

import "bytes"

// Set is a set of bytes. A byte's low four bits and its top bit pick an entry, and the other three a bit of that, which
// is the layout that a vector shuffle can look up.
type Set [32]byte

// SetOf returns the set of a text's bytes.
func SetOf(members string) (s Set) {
	for i := range len(members) {
		s.Add(members[i])
	}
	return s
}

// Add puts b in the set.
func (s *Set) Add(b byte) { s[b>>7<<4|b&15] |= 1 << (b >> 4 & 7) }

// AddRange puts the bytes from first to last in the set.
func (s *Set) AddRange(first, last byte) {
	for b := int(first); b <= int(last); b++ {
		s.Add(byte(b))
	}
}

// AddAll puts another's bytes in the set.
func (s *Set) AddAll(other *Set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Has reports whether b is in the set.
func (s *Set) Has(b byte) bool { return s[b>>7<<4|b&15]>>(b>>4&7)&1 != 0 }

// Meets reports whether two sets have a byte in common.
func (s *Set) Meets(other *Set) bool {
	for i := range s {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// Find is the offset of the first byte of text that is in the set, or the text's length.
func (s *Set) Find(text []byte) int { return findInSet(s, text) }

func findInSetPortable(s *Set, text []byte) int {
	for i, b := range text {
		if s.Has(b) {
			return i
		}
	}
	return len(text)
}

// falseStarts is how many places may look right and be wrong before Index leaves the rest to a search with a better worst case.
const falseStarts = 8

// Index is [bytes.Index]. It compares only where two of the part's bytes are in place.
func Index(text, part []byte) int {
	if len(part) < 2 || !hasVectors {
		return bytes.Index(text, part)
	}
	probe, last := 0, len(part)-1
	if part[0] >= 0xC0 && last > 1 {
		probe = 1 // the letters of one alphabet share their first byte
	}
	from := 0
	for range falseStarts {
		if len(text)-from < len(part) {
			return -1
		}
		i := findPair(text[from+probe:], part[probe], part[last], last-probe)
		if i < 0 {
			return -1
		}
		if from += i; bytes.Equal(text[from:from+len(part)], part) {
			return from
		}
		from++
	}
	if i := bytes.Index(text[from:], part); i >= 0 {
		return from + i
	}
	return -1
}

// findPairPortable is the first i at which text has a, with b gap bytes later, or -1. The text is longer than the gap.
func findPairPortable(text []byte, a, b byte, gap int) int { //nolint:unused // the assembly jumps here
	for i, later := range text[gap:] {
		if later == b && text[i] == a {
			return i
		}
	}
	return -1
}
