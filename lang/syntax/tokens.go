package syntax

import (
	"strings"

	"github.com/hivesh/hivesh/lang/diag"
)

// Token is a part of a statement as it was written, for those who judge spellings that the tree does not keep.
type Token struct {
	Text string // with its quotes or backticks
	Pos  diag.Pos
	Word bool // a keyword, or a name with no backticks
}

// Is reports whether the token is that keyword or symbol.
func (t Token) Is(text string) bool { return strings.EqualFold(t.Text, text) }

// Tokens cuts up a statement that [Parse] has taken. It leaves out comments and hints.
func Tokens(text string) (tokens []Token) {
	s := newScanner(text)
	for t, err := s.Next(); err == nil && !t.EOF(); t, err = s.Next() {
		if t.Type != stringToken && t.Type != hintToken {
			tokens = append(tokens, Token{t.Value, place(t.Pos), t.Type == wordToken})
		}
	}
	return tokens
}

// HintComments lists the comments that Hive reads as hints, each with the text between its /*+ and */.
func HintComments(text string) []Token {
	s := newScanner(text)
	for {
		if t, err := s.Next(); err != nil || t.EOF() {
			return s.hints
		}
	}
}
