package javaregex

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hivesh/hivesh/functions/bytesearch"
)

// set is characters, as ranges that ascend and do not touch.
type set []charRange

type charRange struct{ first, last rune }

// setOf reads the first and the last character of each range.
func setOf(bounds string) (s set) {
	for pair := range slices.Chunk([]rune(bounds), 2) {
		s = append(s, charRange{pair[0], pair[1]})
	}
	return union(s)
}

func setOfTables(tables ...*unicode.RangeTable) (s set) {
	add := func(first, last, stride rune) {
		if stride == 1 {
			s = append(s, charRange{first, last})
			return
		}
		for c := first; c <= last; c += stride {
			s = append(s, charRange{c, c})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(s)
}

// union takes ranges in any order.
func union(sets ...set) set {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b charRange) int { return cmp.Compare(a.first, b.first) })
	merged := all[:0]
	for _, r := range all {
		if n := len(merged) - 1; n >= 0 && r.first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s set) complement() (gaps set) {
	var next rune
	for _, r := range s {
		if r.first > next {
			gaps = append(gaps, charRange{next, r.first - 1})
		}
		next = r.last + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, charRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s set) intersect(other set) set { return union(s.complement(), other.complement()).complement() }

func (s set) has(c rune) bool {
	for len(s) > 1 {
		if half := len(s) / 2; c < s[half].first {
			s = s[:half]
		} else {
			s = s[half:]
		}
	}
	return len(s) == 1 && s[0].first <= c && c <= s[0].last
}

// only is the set's character, if it has just one that text can spell. A byte that is not UTF-8 counts as U+FFFD, so
// that character has many spellings.
func (s set) only() (c rune, ok bool) {
	if len(s) != 1 || s[0].first != s[0].last {
		return 0, false
	}
	return s[0].first, s[0].first != utf8.RuneError && utf8.ValidRune(s[0].first)
}

// firstBytes has each byte that one of the characters can start with.
func (s set) firstBytes() (first bytesearch.Set) {
	lead := func(c rune) byte {
		if !utf8.ValidRune(c) {
			return 0xED // as a surrogate would have
		}
		var spelt [utf8.UTFMax]byte
		utf8.EncodeRune(spelt[:], c)
		return spelt[0]
	}
	for _, r := range s {
		if r.first < utf8.RuneSelf {
			first.AddRange(byte(r.first), byte(min(r.last, utf8.RuneSelf-1)))
		}
		if r.last >= utf8.RuneSelf {
			first.AddRange(lead(max(r.first, utf8.RuneSelf)), lead(r.last))
		}
	}
	if s.has(utf8.RuneError) {
		first.AddRange(utf8.RuneSelf, 0xFF)
	}
	return first
}

// String spells the set for the general engine.
func (s set) String() string {
	if c, ok := s.only(); ok {
		return quote(c)
	}
	opening := "["
	if gaps := s.complement(); len(s) == 0 || len(gaps) > 0 && len(gaps) < len(s) {
		opening, s = "[^", gaps
	}
	var b strings.Builder
	for _, r := range s {
		b.WriteString(quote(r.first))
		if r.last > r.first {
			b.WriteString("-" + quote(r.last))
		}
	}
	return opening + b.String() + "]"
}
