// Package vector holds HiveQL's values in columns, and converts, compares and prints them.
//
// Every SQL type lies in one of a few [Layout]s, so that a kernel is written for a layout and not for a type. A vector
// always holds one slot for each row. Being constant or dictionary-coded is a note on top of that, which a kernel may
// use to do less work and may always ignore.
//
// A vector belongs to whoever made it. Others only read it, and only until they return: they keep rows by copying
// them with [Vector.Append].
package vector

import (
	"slices"

	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/types"
)

// Layout says which fields of a [Vector] hold its values.
type Layout uint8

// The layouts.
const (
	// IntLayout uses Ints: the integers, BOOLEAN (0 or 1), DATE (days from 1970), a DECIMAL of up to 18 digits
	// (unscaled), a year-month interval (months) and VOID (always NULL).
	IntLayout Layout = iota
	// FloatLayout uses Floats. A FLOAT is a float32 widened.
	FloatLayout
	// WideLayout uses Wides: a longer DECIMAL (unscaled); and timestamps and day-time intervals, as seconds in Hi and
	// nanoseconds from 0 to 999,999,999 in Lo, which order as the 128-bit number does.
	WideLayout
	// BytesLayout uses Spans of Data: BINARY and the text types. A CHAR is held without its padding.
	BytesLayout
	// ListLayout uses Spans of Children: an ARRAY's elements, or a MAP's keys and values.
	ListLayout
	// StructLayout uses one child for each field, with a slot for each row.
	StructLayout
	// UnionLayout is StructLayout with the number of the alternative in Ints.
	UnionLayout
)

// LayoutOf is how values of a type are held.
func LayoutOf(t types.Type) Layout {
	switch t.Kind {
	case types.FloatKind, types.DoubleKind:
		return FloatLayout
	case types.DecimalKind:
		if t.Precision > decimal.MaxNarrowPrecision {
			return WideLayout
		}
	case types.TimestampKind, types.TimestampTZKind, types.IntervalDayTimeKind:
		return WideLayout
	case types.StringKind, types.VarcharKind, types.CharKind, types.BinaryKind:
		return BytesLayout
	case types.ArrayKind, types.MapKind:
		return ListLayout
	case types.StructKind:
		return StructLayout
	case types.UnionKind:
		return UnionLayout
	}
	return IntLayout
}

// Wide is a value of [WideLayout].
type Wide = decimal.Int128

// Span is a range of a vector's Data, or of the rows of its Children. Spans may overlap and come in any order.
type Span struct{ Start, Len uint32 }

// End is the first position past the span.
func (s Span) End() uint32 { return s.Start + s.Len }

// MaxData is the most bytes that the spans of one vector can address.
const MaxData = 1<<32 - 1

// Vector is a column of values. The slot of a NULL holds any number, or any span that is within bounds.
type Vector struct {
	Type   types.Type
	Layout Layout
	Nulls  Bitmap

	Ints     []int64
	Floats   []float64
	Wides    []Wide
	Spans    []Span
	Data     []byte
	Children []*Vector

	// Const notes that all rows are equal.
	Const bool
	// Dict, if set, notes that each row i that is not NULL equals row Codes[i] of Dict. A dictionary never changes, so
	// that its address can key a cache. The code of a NULL is any code within bounds.
	Dict  *Vector
	Codes []int32
	// Room, if not 0, is the bytes of Data past which whoever fills the vector may give up. Its owner sets it.
	Room int

	rows        int
	borrowed    bool // Data or Children are another's, and the two fields below keep ours
	ownData     []byte
	ownChildren []*Vector
}

// New returns an empty vector.
func New(t types.Type) *Vector {
	v := &Vector{Type: t, Layout: LayoutOf(t)}
	for _, field := range t.Fields {
		v.Children = append(v.Children, New(field.Type))
	}
	return v
}

// Len is the number of rows.
func (v *Vector) Len() int { return v.rows }

// Reset readies v to be filled with n rows, none NULL, and keeps its memory. Spans are empty; numbers are stale.
func (v *Vector) Reset(n int) {
	v.reuse(n)
	clear(v.Spans)
	childRows := n
	if v.Layout == ListLayout {
		childRows = 0
	}
	for _, child := range v.Children {
		child.Reset(childRows)
	}
}

// reuse is Reset for a caller that will overwrite every slot and child.
func (v *Vector) reuse(n int) {
	if v.borrowed {
		v.Data, v.Children, v.borrowed = v.ownData, v.ownChildren, false
	}
	v.Data = v.Data[:0]
	v.Nulls.Reset()
	v.rows = 0
	v.extend(n)
}

// extend adds n stale slots to v alone, not to its children, and returns the first.
func (v *Vector) extend(n int) int {
	first := v.rows
	v.rows += n
	v.Const, v.Dict = false, nil
	switch v.Layout {
	case IntLayout, UnionLayout:
		v.Ints = Extended(v.Ints[:first], n)
	case FloatLayout:
		v.Floats = Extended(v.Floats[:first], n)
	case WideLayout:
		v.Wides = Extended(v.Wides[:first], n)
	case BytesLayout, ListLayout:
		v.Spans = Extended(v.Spans[:first], n)
	}
	return first
}

// Grow adds n rows that are zero or empty, and returns the first.
func (v *Vector) Grow(n int) int {
	first := v.extend(n)
	switch v.Layout {
	case IntLayout, UnionLayout:
		clear(v.Ints[first:])
	case FloatLayout:
		clear(v.Floats[first:])
	case WideLayout:
		clear(v.Wides[first:])
	case BytesLayout, ListLayout:
		clear(v.Spans[first:])
	}
	if v.Layout >= StructLayout {
		for _, child := range v.Children {
			child.Grow(n)
		}
	}
	return first
}

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return v.Nulls.Has(i) }

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.Nulls.Set(i) }

// HasNulls is false only if no row is NULL.
func (v *Vector) HasNulls() bool { return v.Nulls.Any() }

// Bytes is the value of row i of a vector of [BytesLayout]. Do not change it.
func (v *Vector) Bytes(i int) []byte {
	s := v.Spans[i]
	return v.Data[s.Start:s.End():s.End()]
}

// SetBytes copies b into row i.
func (v *Vector) SetBytes(i int, b []byte) {
	v.Spans[i] = Span{uint32(len(v.Data)), uint32(len(b))}
	v.Data = append(v.Data, b...)
}

// SetString copies s into row i.
func (v *Vector) SetString(i int, s string) {
	v.Spans[i] = Span{uint32(len(v.Data)), uint32(len(s))}
	v.Data = append(v.Data, s...)
}

// SetAppended makes row i whatever was appended to v.Data to give data: v.SetAppended(i, append(v.Data, …)).
func (v *Vector) SetAppended(i int, data []byte) {
	v.Spans[i] = Span{uint32(len(v.Data)), uint32(len(data) - len(v.Data))}
	v.Data = data
}

// Borrow makes v's spans refer to another's bytes, with no copy, until the next Reset.
func (v *Vector) Borrow(data []byte) {
	v.beginBorrowing()
	v.Data = slices.Clip(data)
}

// BorrowChildren makes another's vectors the children of v until the next Reset. Nothing may be appended to v meanwhile.
func (v *Vector) BorrowChildren(children []*Vector) {
	v.beginBorrowing()
	v.Children = children
}

func (v *Vector) beginBorrowing() {
	if !v.borrowed {
		v.ownData, v.ownChildren, v.borrowed = v.Data, v.Children, true
	}
}

// Size is the bytes that the rows take, for a vector that borrows nothing. Its buffers may be up to twice as large.
func (v *Vector) Size() int {
	size := 8*(len(v.Ints)+len(v.Floats)+len(v.Spans)+len(v.Nulls.words)) + 16*len(v.Wides) + len(v.Data)
	for _, child := range v.Children {
		size += child.Size()
	}
	return size
}
