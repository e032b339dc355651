// Package jsondoc reads JSON as Hive's functions do.
//
// [Document.Parse] checks a text in one pass and records where its values lie, without copying or allocating.
// As in Hive, malformed text gives nothing at all, the last of two equal keys wins, whatever follows the first
// value is ignored, control characters may stand in strings, and numbers and containers print normalized.
package jsondoc

import (
	"encoding/binary"
	"math/bits"
)

// maxNesting is the depth past which a document counts as malformed.
const maxNesting = 1000

// Node is a value in a [Document].
type Node int32

// Root is the outermost value of a document.
const Root Node = 0

type kind uint8

const (
	nullKind kind = iota
	wordKind      // true, false or an integer, which print as written
	floatKind
	stringKind
	escapedKind // a string with a backslash
	arrayKind
	objectKind
)

// Entry is a node on the tape. A container's children follow it; an object's are keys and values in turn.
type Entry struct {
	start, end uint32 // in the text, without a string's quotes
	next       Node   // the first node that is not this one or inside it
	kind       kind
}

// Document is a parsed text. The zero value is ready, and each Parse reuses its memory.
type Document struct {
	// Lossless departs from Hive: numbers print as they were written, and may be NaN or Infinity, as Python writes them.
	Lossless bool

	text    []byte
	tape    []Entry
	scratch []byte
	end     int  // of the root
	warmth  Node // keeps the compiler from dropping the loads that warm the cache
}

// Parse reads a text, which must not change while the document is in use, and reports whether it is well formed.
func (d *Document) Parse(text []byte) bool {
	d.text, d.tape = text, d.tape[:0]
	d.end = d.value(skipSpace(text, 0), 0)
	return d.end >= 0
}

// Tape is where the values of a well-formed text lie. It is valid until the next Parse.
func (d *Document) Tape() []Entry { return d.tape }

// Resume makes d the document of a text whose tape was kept. It borrows the tape, so d must not Parse afterwards.
func (d *Document) Resume(text []byte, tape []Entry) {
	d.text, d.tape = text, tape
	// A path would miss the cache at one entry after another. These loads miss it all at once.
	const entriesPerLine = 4
	for i := 0; i < len(tape); i += entriesPerLine {
		d.warmth += tape[i].next
	}
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

func (d *Document) add(k kind, start, end int) {
	d.tape = append(d.tape, Entry{start: uint32(start), end: uint32(end), next: Node(len(d.tape) + 1), kind: k})
}

// value records the value at offset i. Like the methods below, it returns the offset after it, or -1.
func (d *Document) value(i, depth int) int {
	if i >= len(d.text) {
		return -1
	}
	switch d.text[i] {
	case '"':
		return d.quoted(i + 1)
	case '{':
		return d.container(objectKind, '}', i, depth)
	case '[':
		return d.container(arrayKind, ']', i, depth)
	case 't':
		return d.word(wordKind, "true", i)
	case 'f':
		return d.word(wordKind, "false", i)
	case 'n':
		return d.word(nullKind, "null", i)
	}
	end := d.number(i)
	if end < 0 && d.Lossless {
		return max(d.word(floatKind, "NaN", i), d.word(floatKind, "Infinity", i), d.word(floatKind, "-Infinity", i))
	}
	return end
}

func (d *Document) word(k kind, word string, i int) int {
	end := i + len(word)
	if end > len(d.text) || string(d.text[i:end]) != word {
		return -1
	}
	d.add(k, i, end)
	return end
}

func (d *Document) container(k kind, closer byte, i, depth int) int {
	text, self := d.text, len(d.tape)
	d.add(k, i, i)
	i = skipSpace(text, i+1)
	if depth >= maxNesting || i >= len(text) {
		return -1
	}
	for more := text[i] != closer; more; {
		if k == objectKind {
			if i >= len(text) || text[i] != '"' {
				return -1
			}
			i = d.quoted(i + 1)
			if i < 0 {
				return -1
			}
			i = skipSpace(text, i)
			if i >= len(text) || text[i] != ':' {
				return -1
			}
			i = skipSpace(text, i+1)
		}
		i = d.value(i, depth+1)
		if i < 0 {
			return -1
		}
		i = skipSpace(text, i)
		if i >= len(text) {
			return -1
		}
		more = text[i] == ','
		if more {
			i = skipSpace(text, i+1)
		} else if text[i] != closer {
			return -1
		}
	}
	d.tape[self].next = Node(len(d.tape))
	return i + 1
}

// quoted looks for the closing quote eight bytes at a time.
func (d *Document) quoted(start int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	text, k := d.text, stringKind
	for i := start; i < len(text); {
		if i+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[i:])
			quotes, slashes := word^(ones*'"'), word^(ones*'\\')
			found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes) & highs
			i += bits.TrailingZeros64(found) / 8
			if found == 0 {
				continue
			}
		}
		switch text[i] {
		case '"':
			d.add(k, start, i)
			return i + 1
		case '\\':
			i, k = i+1, escapedKind
			if i < len(text) && text[i] == 'u' && codeUnit(text[i+1:]) < 0 {
				return -1
			}
		}
		i++
	}
	return -1
}

func skipDigits(text []byte, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

func (d *Document) number(start int) int {
	text, first, k := d.text, start, wordKind
	if text[first] == '-' {
		first++
	}
	i := skipDigits(text, first)
	if i == first || (text[first] == '0' && i > first+1) {
		return -1
	}
	if i < len(text) && text[i] == '.' {
		fraction := i + 1
		i, k = skipDigits(text, fraction), floatKind
		if i == fraction {
			return -1
		}
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		exponent := i + 1
		if exponent < len(text) && (text[exponent] == '+' || text[exponent] == '-') {
			exponent++
		}
		i, k = skipDigits(text, exponent), floatKind
		if i == exponent {
			return -1
		}
	}
	if k == wordKind && text[first] == '0' {
		start = first // -0 is 0
	}
	d.add(k, start, i)
	return i
}
