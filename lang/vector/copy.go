package vector

import (
	"slices"

	"github.com/hivesh/hivesh/lang/simd"
)

// Gather makes v the given rows of src, in that order. It borrows src's bytes and elements, so v is valid only as long
// as src is.
func (v *Vector) Gather(src *Vector, rows []int32) {
	v.reuse(len(rows))
	v.Const = src.Const
	if src.Dict != nil {
		v.Dict, v.Codes = src.Dict, Sized(v.Codes, len(rows))
		simd.MustGather(v.Codes, src.Codes, rows)
		if v.Layout == BytesLayout && src.Dict.rows < src.rows { // the smaller of the two is the likelier to be cached
			simd.MustGather(v.Spans, src.Dict.Spans, v.Codes)
			v.Nulls.OrGathered(0, &src.Nulls, rows)
			v.Borrow(src.Dict.Data)
			return
		}
	}
	v.copySlots(0, src, rows)
	switch v.Layout {
	case BytesLayout:
		v.Borrow(src.Data)
	case ListLayout:
		v.BorrowChildren(src.Children)
	case StructLayout, UnionLayout:
		for i, child := range v.Children {
			child.Gather(src.Children[i], rows)
		}
	}
}

// Append copies the given rows of src to the end of v, which then does not depend on src.
func (v *Vector) Append(src *Vector, rows []int32) {
	first := v.extend(len(rows))
	v.copySlots(first, src, rows)
	v.adopt(first, src)
	if v.Layout >= StructLayout {
		for i, child := range v.Children {
			child.Append(src.Children[i], rows)
		}
	}
}

// AppendRange is Append for the rows from from up to, but not including, to.
func (v *Vector) AppendRange(src *Vector, from, to int) {
	first := v.extend(to - from)
	switch v.Layout {
	case IntLayout, UnionLayout:
		copy(v.Ints[first:], src.Ints[from:to])
	case FloatLayout:
		copy(v.Floats[first:], src.Floats[from:to])
	case WideLayout:
		copy(v.Wides[first:], src.Wides[from:to])
	case BytesLayout, ListLayout:
		copy(v.Spans[first:], src.Spans[from:to])
	}
	v.Nulls.OrRange(first, &src.Nulls, from, to)
	v.adopt(first, src)
	if v.Layout >= StructLayout {
		for i, child := range v.Children {
			child.AppendRange(src.Children[i], from, to)
		}
	}
}

// Set copies row j of src over row i of v.
func (v *Vector) Set(i int, src *Vector, j int) {
	v.Const, v.Dict = false, nil
	if src.IsNull(j) {
		v.SetNull(i)
		return
	}
	v.Nulls.Clear(i)
	switch v.Layout {
	case IntLayout, UnionLayout:
		v.Ints[i] = src.Ints[j]
	case FloatLayout:
		v.Floats[i] = src.Floats[j]
	case WideLayout:
		v.Wides[i] = src.Wides[j]
	case BytesLayout:
		v.SetBytes(i, src.Bytes(j))
	case ListLayout:
		v.Spans[i] = v.appendElements(src, src.Spans[j])
	}
	if v.Layout >= StructLayout {
		for f, child := range v.Children {
			child.Set(i, src.Children[f], j)
		}
	}
}

// copySlots copies the slots and NULLs of the given rows. Spans still refer to src.
func (v *Vector) copySlots(first int, src *Vector, rows []int32) {
	switch v.Layout {
	case IntLayout, UnionLayout:
		simd.MustGather(v.Ints[first:], src.Ints, rows)
	case FloatLayout:
		simd.MustGather(v.Floats[first:], src.Floats, rows)
	case WideLayout:
		simd.MustGather(v.Wides[first:], src.Wides, rows)
	case BytesLayout, ListLayout:
		simd.MustGather(v.Spans[first:], src.Spans, rows)
	}
	v.Nulls.OrGathered(first, &src.Nulls, rows)
}

// adopt copies what the spans from row first on refer to in src, and points them at the copy.
func (v *Vector) adopt(first int, src *Vector) {
	if v.Layout != BytesLayout && v.Layout != ListLayout {
		return
	}
	for i := v.Nulls.Next(first, v.rows); i < v.rows; i = v.Nulls.Next(i+1, v.rows) {
		v.Spans[i] = Span{}
	}
	spans := v.Spans[first:]
	if v.Layout == BytesLayout {
		v.Data = appendSpans(v.Data, src.Data, spans)
		return
	}
	for i, span := range spans {
		spans[i] = v.appendElements(src, span)
	}
}

func (v *Vector) appendElements(src *Vector, span Span) Span {
	start := v.Children[0].rows
	for i, child := range v.Children {
		child.AppendRange(src.Children[i], int(span.Start), int(span.End()))
	}
	return Span{uint32(start), span.Len}
}

// ShortString is the length up to which a string is moved, hashed or compared as one fixed block, which costs far less than a call.
const ShortString = 32

// Detach gives v a copy of its bytes, with room after them for every short string to be taken as a block.
func (v *Vector) Detach() { v.Data = slices.Concat(v.Data, make([]byte, ShortString)) }

// appendSpans appends the spans of src to dst, and rewrites them to their new places.
func appendSpans(dst, src []byte, spans []Span) []byte {
	total := 0
	for _, span := range spans {
		total += int(span.Len)
	}
	at := len(dst)
	dst = Extended(dst, total+ShortString)
	for i, span := range spans {
		from := int(span.Start)
		if span.Len <= ShortString && from+ShortString <= len(src) {
			block, to := (*[ShortString]byte)(src[from:]), (*[ShortString]byte)(dst[at:])
			front, back := [16]byte(block[:]), [16]byte(block[16:]) // the compiler keeps halves in registers
			*(*[16]byte)(to[:]), *(*[16]byte)(to[16:]) = front, back
		} else {
			copy(dst[at:], src[from:span.End()])
		}
		spans[i].Start = uint32(at)
		at += int(span.Len)
	}
	return dst[:at]
}
