package scalar

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
)

// Like Hive, these count a character for each byte that does not continue another, so they never fail on bad UTF-8.

const highBits = 0x8080808080808080

func startsCharacter(b byte) bool { return b&0xC0 != 0x80 }

// continuations counts the bytes of a word that start no character.
func continuations(word uint64) int { return bits.OnesCount64(word &^ (word << 1) & highBits) }

func countCharacters(s []byte) int {
	n := len(s)
	if n >= 8 {
		last := binary.LittleEndian.Uint64(s[n-8:])
		for ; len(s) > 8; s = s[8:] {
			n -= continuations(binary.LittleEndian.Uint64(s))
		}
		return n - continuations(last>>(64-8*len(s))) // less the bytes that are already counted
	}
	for _, b := range s {
		if !startsCharacter(b) {
			n--
		}
	}
	return n
}

// prefixLength is the bytes in the first n characters, or in all if there are fewer.
func prefixLength(s []byte, n int) int {
	if n >= len(s) {
		return len(s)
	}
	passed := 0
	for ; passed+8 <= len(s); passed += 8 {
		word := binary.LittleEndian.Uint64(s[passed:])
		if word&highBits == 0 && n < 8 {
			return passed + max(n, 0)
		}
		starts := 8 - continuations(word)
		if starts > n {
			break
		}
		n -= starts
	}
	for i, b := range s[passed:] {
		if startsCharacter(b) {
			n--
			if n < 0 {
				return passed + i
			}
		}
	}
	return len(s)
}

// suffixStart is the offset of the nth character from the end, or -1 if there are fewer.
func suffixStart(s []byte, n int) int {
	for i := len(s) - 1; i >= 0; i-- {
		if startsCharacter(s[i]) {
			n--
			if n == 0 {
				return i
			}
		}
	}
	return -1
}

// The rest count as Java does, where a character beyond U+FFFF is two units.

func startsPair(b byte) bool { return b >= 0xF0 }

func countUnits(s []byte) int {
	n := countCharacters(s)
	if n < len(s) {
		for _, b := range s {
			n += int(vector.Bit(startsPair(b)))
		}
	}
	return n
}

// appendUnits appends the first n units. Half a character is written as Java does, as a question mark.
func appendUnits(dst, s []byte, n int) []byte {
	for i, b := range s {
		switch {
		case !startsCharacter(b):
		case n == 0:
			return append(dst, s[:i]...)
		case !startsPair(b):
			n--
		case n == 1:
			return append(append(dst, s[:i]...), '?')
		default:
			n -= 2
		}
	}
	return append(dst, s...)
}

// units is text as UTF-16, one unit to a rune.
func units(s []byte) []rune {
	return lists.Map(utf16.Encode(bytes.Runes(s)), func(unit uint16) rune { return rune(unit) })
}

// halved replaces each character of two units with what those print as once they are parted.
func halved(v column) column {
	out := vector.New(v.Type)
	out.Reset(v.Len())
	for i := range out.Spans {
		data := out.Data
		for _, c := range bytes.Runes(v.Bytes(i)) {
			if utf16.RuneLen(c) == 2 {
				data, c = append(data, '?'), '?'
			}
			data = utf8.AppendRune(data, c)
		}
		out.SetAppended(i, data)
	}
	return out
}
