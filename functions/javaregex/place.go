package javaregex

import (
	"bytes"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2/syntax"
)

// place is a condition on a position, which takes no text.
type place uint8

const (
	textStart place = iota
	textEnd
	lastLineEnd // the end, or before a line break that ends the text
	lineStart
	lineEnd
	wordEdge
	notWordEdge
)

func isLineBreak(c rune) bool {
	return c == '\n' || c == '\r' || c == '\u0085' || c == '\u2028' || c == '\u2029'
}

func (p place) holds(text []byte, at int) bool {
	switch {
	case p == textStart:
		return at == 0
	case at == len(text) && p <= lineEnd:
		return p != lineStart
	case p == textEnd:
		return false
	}
	before, _ := utf8.DecodeLastRune(text[:at])
	after, size := utf8.DecodeRune(text[at:])
	switch {
	case p >= wordEdge:
		return (syntax.IsWordChar(before) != syntax.IsWordChar(after)) == (p == wordEdge)
	case before == '\r' && after == '\n':
		return false
	case p == lineStart:
		return at == 0 || isLineBreak(before)
	case p == lineEnd:
		return isLineBreak(after)
	}
	return isLineBreak(after) && (at+size == len(text) || bytes.Equal(text[at:], []byte("\r\n")))
}
