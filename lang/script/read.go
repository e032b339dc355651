package script

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/hivesh/hivesh/lang/charset"
	"github.com/hivesh/hivesh/lang/diag"
)

// MaxStatementBytes is the size of the longest statement, before and after substitution.
const MaxStatementBytes = 32 << 20

// Read yields a script's statements as their lines arrive. An error is the last thing that it yields.
// The script is UTF-8, or UTF-16 with a byte order mark.
func Read(r io.Reader) iter.Seq2[Statement, error] {
	return ReadWith(r, func(string) bool { return false })
}

// ReadWith is [Read] for a script in which some lines between the statements stand alone, with no semicolon.
func ReadWith(r io.Reader, standsAlone func(line string) bool) iter.Seq2[Statement, error] {
	return func(yield func(Statement, error) bool) {
		var splitter Splitter
		lines := bufio.NewScanner(charset.NewReader(r))
		lines.Buffer(nil, MaxStatementBytes)
		lines.Split(splitLines())
		for lines.Scan() {
			for _, statement := range splitter.feedOrPass(lines.Text(), standsAlone) {
				if !yield(statement, nil) {
					return
				}
			}
			if splitter.text.Len() > MaxStatementBytes {
				yield(Statement{}, tooLong(splitter.start))
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Statement{}, tooLong(diag.Pos{Line: splitter.line + 1}))
		} else if err != nil {
			yield(Statement{}, err)
		} else if statement, ok := splitter.Flush(); ok {
			yield(statement, nil)
		}
	}
}

func (s *Splitter) feedOrPass(line string, standsAlone func(line string) bool) []Statement {
	if s.Pending() || !standsAlone(line) {
		return s.Feed(line)
	}
	s.line++
	return []Statement{{Text: strings.TrimSpace(line), Pos: diag.Pos{Line: s.line}}}
}

// splitLines ends a line at LF, CRLF or CR, as Java does. It does not wait to see what follows a CR, since a pipe's
// writer may be waiting for the line's result.
func splitLines() bufio.SplitFunc {
	afterCR := false
	searched := 0 // of the line in hand, which comes again with each read that lengthens it
	return func(data []byte, atEOF bool) (int, []byte, error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		searched = max(searched, start)
		if n := bytes.IndexAny(data[searched:], "\r\n"); n >= 0 {
			end := searched + n
			afterCR, searched = data[end] == '\r', 0
			return end + 1, data[start:end], nil
		}
		if atEOF && len(data) > start {
			searched = 0
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}

func tooLong(pos diag.Pos) error {
	return diag.Parsef(pos, "the statement is longer than the limit of %d MiB", MaxStatementBytes>>20).
		WithHint("Look for a quote that is not closed, or put the rows in a file and use LOAD DATA.")
}
