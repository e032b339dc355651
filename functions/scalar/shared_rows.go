package scalar

import (
	"bytes"

	"github.com/hivesh/hivesh/lang/vector"
)

// sharedRows keeps what a call has read from each text of a batch, for the calls that follow it, because a query usually
// takes several parts from one column. Where a text lies in its vector only suggests which entry to try: the bytes decide.
type sharedRows[T any] struct {
	calls int // that share it
	rows  []sharedRow
	texts []byte
	items []T

	cursor int
	opens  bool // no row of this batch has been asked for yet
}

// sharedRow starts its text and its items where the row before ends them.
type sharedRow struct {
	start             uint32 // in the vector
	textEnd, itemsEnd int
}

// What a worker keeps is bounded by these.
const (
	longestSharedText = 4 << 10
	mostSharedBytes   = 4 << 20
)

// rewind comes before each batch.
func (s *sharedRows[T]) rewind() { s.cursor, s.opens = 0, true }

// get is what read gives for row i, which must depend on the text alone. It is valid until the next call.
func (s *sharedRows[T]) get(texts *vector.Vector, i int, read func(text []byte) ([]T, error)) ([]T, error) {
	text, start, opens := texts.Bytes(i), texts.Spans[i].Start, s.opens
	if s.calls < 2 || len(text) > longestSharedText {
		return read(text)
	}
	for s.opens = false; s.cursor < len(s.rows) && s.rows[s.cursor].start < start; {
		s.cursor++
	}
	var before sharedRow
	if s.cursor > 0 {
		before = s.rows[s.cursor-1]
	}
	if s.cursor < len(s.rows) {
		if row := s.rows[s.cursor]; bytes.Equal(s.texts[before.textEnd:row.textEnd], text) {
			return s.items[before.itemsEnd:row.itemsEnd], nil
		}
	}
	if opens {
		s.cursor, before = 0, sharedRow{}
	}
	items, err := read(text)
	if err == nil && before.textEnd < mostSharedBytes {
		s.texts, s.items = vector.Extended(s.texts[:before.textEnd], len(text)), vector.Extended(s.items[:before.itemsEnd], len(items))
		copy(s.texts[before.textEnd:], text)
		copy(s.items[before.itemsEnd:], items)
		s.rows = append(s.rows[:s.cursor], sharedRow{start, len(s.texts), len(s.items)})
	}
	return items, err
}
