package scalar

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/bytesearch"
	"github.com/hivesh/hivesh/lang/vector"
)

func bindCase(c *fn.Call, first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) (fn.Impl, error) {
	text := fn.String
	if len(c.Args) == 1 && c.Type(0).IsText() {
		text.Type = c.Type(0)
	}
	mapper := newCaseMapper(first, newCaser)
	return lenient(c, fn.Append1(text, text, func(dst, s []byte) ([]byte, error) {
		result, err := mapper.append(dst, s)
		if text.Type.Length > 0 {
			result = result[:len(dst)+prefixLength(result[len(dst):], text.Type.Length)]
		}
		return result, err
	}))
}

// caseMapper changes the case of a copy of a text in place: ASCII by arithmetic, and other letters as Unicode's full
// rules have changed each alone. A text with a letter that changes its length, or looks at its neighbours, is left to those rules.
type caseMapper struct {
	first    byte           // of the ASCII letters that change
	cased    bytesearch.Set // the first bytes of the other characters that may have a case
	newCaser func(language.Tag, ...cases.Option) cases.Caser
	caser    cases.Caser
	known    []uint16 // what each character becomes, or 0 until it is met
}

// notInPlace is no character, and marks one that is left to the full rules.
const notInPlace = 0xD800

func newCaseMapper(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) *caseMapper {
	m := &caseMapper{first: first, newCaser: newCaser, cased: bytesearch.SetOf("\xE1\xE2\xEA\xEF\xF0")}
	m.cased.AddRange(0xC2, 0xD6)
	return m
}

func (m *caseMapper) append(dst, s []byte) ([]byte, error) {
	result := append(dst, s...)
	if text := result[len(dst):]; flipASCII(text, s, m.first) || m.mapOthers(text, s) {
		return result, nil
	}
	// The rules misjudge a final sigma if they run out of room at it. No letter grows more than threefold.
	result, _, err := transform.Append(m.caser, slices.Grow(result[:len(dst)], 3*len(s)), s)
	return result, err
}

// flipASCII writes s to text with the case of the 26 letters from first changed, and reports whether it is all ASCII.
func flipASCII(text, s []byte, first byte) bool {
	const ones = 0x0101010101010101
	var seen uint64
	if len(s) < 8 {
		for i, b := range s {
			text[i], seen = b^byte(vector.Bit(b-first < 26))<<5, seen|uint64(b)
		}
		return seen&highBits == 0
	}
	toFirst, pastLast := ones*uint64(0x80-first), ones*uint64(0x80-first-26)
	for i := 0; i < len(s); i += 8 {
		at := min(i, len(s)-8)
		word := binary.LittleEndian.Uint64(s[at:])
		low := word &^ highBits // adding to seven bits carries into the eighth, and no further
		letters := (low + toFirst) &^ (low + pastLast) &^ word & highBits
		binary.LittleEndian.PutUint64(text[at:], word^letters>>2)
		seen |= word
	}
	return seen&highBits == 0
}

// mapOthers writes the letters of s beyond ASCII to text, unless one cannot be changed in place.
func (m *caseMapper) mapOthers(text, s []byte) bool {
	for i := 0; i < len(s); {
		if !m.cased.Has(s[i]) {
			i += m.cased.Find(s[i:])
			continue
		}
		c, size := utf8.DecodeRune(s[i:])
		if int(c) >= len(m.known) || m.known[c] == 0 {
			m.learn(c)
		}
		if size == 1 || int(c) >= len(m.known) || m.known[c] == notInPlace {
			return false
		}
		i += utf8.EncodeRune(text[i:], rune(m.known[c]))
	}
	return true
}

func (m *caseMapper) learn(c rune) {
	if m.known == nil {
		m.caser, m.known = m.newCaser(language.Und), make([]uint16, 1<<16)
	}
	if int(c) >= len(m.known) {
		return
	}
	mapped := []rune(m.caser.String(string(c)))
	m.known[c] = uint16(mapped[0])
	if len(mapped) > 1 || utf8.RuneLen(mapped[0]) != utf8.RuneLen(c) || c == 'Σ' { // which has another form at the end of a word
		m.known[c] = notInPlace
	}
}
