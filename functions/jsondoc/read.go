package jsondoc

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/hivesh/hivesh/lang/vector"
)

// IsObject reports whether n is a JSON object.
func (d *Document) IsObject(n Node) bool { return d.tape[n].kind == objectKind }

func (d *Document) raw(n Node) []byte { return d.text[d.tape[n].start:d.tape[n].end] }

// str is the value of a string, valid until the next call.
func (d *Document) str(n Node) []byte {
	if d.tape[n].kind == stringKind {
		return d.raw(n)
	}
	d.scratch = appendUnescaped(d.scratch[:0], d.raw(n))
	return d.scratch
}

// Member is the value of a key. It is false if n is no object, or the key is absent or null.
func (d *Document) Member(n Node, key []byte) (Node, bool) {
	if !d.IsObject(n) {
		return 0, false
	}
	found, tape := Root, d.tape
	for k, end := n+1, tape[n].next; k < end; k = tape[k+1].next {
		switch t := &tape[k]; {
		case t.kind == escapedKind:
			if bytes.Equal(d.str(k), key) {
				found = k + 1
			}
		case int(t.end-t.start) == len(key) && (len(key) == 0 || d.text[t.start] == key[0]) && bytes.Equal(d.text[t.start:t.end], key):
			found = k + 1
		}
	}
	return found, found != Root && d.tape[found].kind != nullKind
}

// AppendText appends a string's own text, or any other value as compact JSON.
func (d *Document) AppendText(dst []byte, n Node) []byte {
	if k := d.tape[n].kind; k == stringKind || k == escapedKind {
		return append(dst, d.str(n)...)
	}
	return d.appendJSON(dst, n)
}

func (d *Document) appendJSON(dst []byte, n Node) []byte {
	switch d.tape[n].kind {
	case floatKind:
		if d.Lossless {
			break
		}
		x, _ := strconv.ParseFloat(string(d.raw(n)), 64) // out of range is infinite, as in Java
		return vector.AppendFloat(dst, x, 64)
	case stringKind, escapedKind:
		return AppendQuoted(dst, d.str(n))
	case objectKind:
		return d.appendObject(dst, n)
	case arrayKind:
		dst = append(dst, '[')
		for item := n + 1; item < d.tape[n].next; item = d.tape[item].next {
			if item > n+1 {
				dst = append(dst, ',')
			}
			dst = d.appendJSON(dst, item)
		}
		return append(dst, ']')
	}
	return append(dst, d.raw(n)...)
}

// appendObject writes a repeated key once, in its first place with its last value.
func (d *Document) appendObject(dst []byte, n Node) []byte {
	last := map[string]Node{}
	for k := n + 1; k < d.tape[n].next; k = d.tape[k+1].next {
		last[string(d.str(k))] = k + 1
	}
	dst = append(dst, '{')
	for k := n + 1; k < d.tape[n].next; k = d.tape[k+1].next {
		value, pending := last[string(d.str(k))]
		if !pending {
			continue
		}
		delete(last, string(d.str(k)))
		if k > n+1 {
			dst = append(dst, ',')
		}
		dst = d.appendJSON(append(d.appendJSON(dst, k), ':'), value)
	}
	return append(dst, '}')
}

const escapeLetters, escapedBytes = "btnfr", "\b\t\n\f\r"

// AppendQuoted appends a text as a JSON string.
func AppendQuoted(dst, text []byte) []byte {
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"', c == '\\':
			dst = append(dst, '\\', c)
		case c >= ' ':
			dst = append(dst, c)
		case strings.IndexByte(escapedBytes, c) >= 0:
			dst = append(dst, '\\', escapeLetters[strings.IndexByte(escapedBytes, c)])
		default:
			dst = fmt.Appendf(dst, `\u%04X`, c)
		}
	}
	return append(dst, '"')
}

func appendUnescaped(dst, text []byte) []byte {
	for {
		before, after, found := bytes.Cut(text, []byte{'\\'})
		dst = append(dst, before...)
		if !found {
			return dst
		}
		c, used := rune(after[0]), 1
		if c == 'u' {
			c, used = codePoint(after[1:])
			dst = utf8.AppendRune(dst, c)
		} else if i := strings.IndexByte(escapeLetters, after[0]); i >= 0 {
			dst = append(dst, escapedBytes[i])
		} else {
			dst = append(dst, after[0])
		}
		text = after[used:]
	}
}

// codePoint reads what follows \u, and counts the bytes used with the u. Half a pair is '?', as Java encodes it.
func codePoint(text []byte) (c rune, used int) {
	c = codeUnit(text)
	if !utf16.IsSurrogate(c) {
		return c, 5
	}
	if low, ok := bytes.CutPrefix(text[4:], []byte(`\u`)); ok {
		c = utf16.DecodeRune(c, codeUnit(low))
		if c != utf8.RuneError {
			return c, 11
		}
	}
	return '?', 5
}

// codeUnit reads four hexadecimal digits, or gives -1.
func codeUnit(text []byte) rune {
	if len(text) >= 4 {
		if unit, err := strconv.ParseUint(string(text[:4]), 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}
