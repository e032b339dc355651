package vector

import "slices"

// BatchBytes is about the most text and elements that a batch of several rows should hold. Rows can share one long value
// at no cost, as after a join, so it is those who copy rows or compute from them that must keep to it.
const BatchBytes = 4 << 20

const (
	// shortData is a buffer so small that no batch of its values is large.
	shortData = 128
	// sampledElements stand for all the elements of a vector of lists.
	sampledElements = 32
	slotBytes       = 8
)

// CopiedSize is about the bytes that the rows' text and elements would take if no two shared any. It reads no element
// but for a sample, so its time goes with the number of rows.
func (v *Vector) CopiedSize() int {
	if v.Layout < BytesLayout || v.Layout == BytesLayout && len(v.Data) <= shortData {
		return 0
	}
	return v.sampledSize(1)
}

// sampledSize estimates CopiedSize from every step-th row.
func (v *Vector) sampledSize(step int) (size int) {
	if v.Layout >= StructLayout {
		for _, child := range v.Children {
			size += child.sampledSize(step)
		}
		return size
	}
	for i := 0; i < len(v.Spans); i += step {
		size += int(v.Spans[i].Len)
	}
	return size * step * v.ItemSize()
}

// ItemSize is about the bytes of each of the things that v's spans count.
func (v *Vector) ItemSize() (size int) {
	for _, child := range v.Children {
		size += slotBytes + child.sampledSize(child.rows/sampledElements+1)/max(child.rows, 1)
	}
	return max(size, 1)
}

// CopiedSize is the sum of [Vector.CopiedSize].
func CopiedSize(columns []*Vector) (size int) {
	for _, column := range columns {
		size += column.CopiedSize()
	}
	return size
}

// OutOfRoom reports whether v's own bytes are more than its Room.
func (v *Vector) OutOfRoom() bool { return len(v.Data) > v.Room && v.Room > 0 && !v.borrowed }

// RowSize is about the bytes of the text and elements of one row, in constant time.
func (v *Vector) RowSize(row int) (size int) {
	switch {
	case v.Layout < BytesLayout || v.IsNull(row):
	case v.Layout >= StructLayout:
		for _, child := range v.Children {
			size += child.RowSize(row)
		}
	default:
		size = int(v.Spans[row].Len) * v.ItemSize()
	}
	return size
}

// Fitting returns as many of the first rows as can be copied within about [BatchBytes], and at least one.
func (v *Vector) Fitting(rows []int32) []int32 {
	if v.Layout < BytesLayout {
		return rows
	}
	size := 0
	for i, row := range rows {
		if size += v.RowSize(int(row)); size > BatchBytes {
			return rows[:i+1]
		}
	}
	return rows
}

// InPieces passes b's rows to use in order: all at once, or in as many pieces as keep each within [BatchBytes].
func (b *Batch) InPieces(use func(piece *Batch) error) error {
	pieces := CopiedSize(b.Columns)/BatchBytes + 1
	if pieces == 1 || b.Len <= 1 {
		return use(b)
	}
	piece := NewBatch(b.Types())
	for rows := range slices.Chunk(Sequence(nil, 0, b.Len), max(b.Len/pieces, 1)) {
		piece.Gather(b, rows)
		if err := piece.InPieces(use); err != nil {
			return err
		}
	}
	return nil
}
