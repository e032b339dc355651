package vector

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/hivesh/hivesh/lang/simd"
)

// BlockEncoder writes rows as compact blocks for shuffles and spills. A block holds neither types nor its number of
// rows, and is for this version of the program on a little-endian machine: it is never kept.
//
// Numbers are stored as offsets from the block's least, in the fewest whole bytes. That is nearly as fast as a copy,
// and most columns shrink to a third.
type BlockEncoder struct {
	numbers []int64
	spans   []Span
	nulls   Bitmap
}

// Append adds to dst a block of the given rows.
func (e *BlockEncoder) Append(dst []byte, batch *Batch, rows []int32) []byte {
	for _, column := range batch.Columns {
		dst = e.appendVector(dst, column, rows)
	}
	return dst
}

func (e *BlockEncoder) appendVector(dst []byte, v *Vector, rows []int32) []byte {
	dst, nulls := e.appendNulls(dst, v, rows)
	e.numbers = Sized(e.numbers, len(rows))
	switch v.Layout {
	case IntLayout, UnionLayout:
		simd.MustGather(e.numbers, v.Ints, rows)
		dst = e.appendNumbers(dst, nulls)
	case FloatLayout:
		for i, row := range rows {
			e.numbers[i] = int64(math.Float64bits(v.Floats[row]))
		}
		dst = e.appendNumbers(dst, nulls)
	case WideLayout:
		for i, row := range rows {
			e.numbers[i] = v.Wides[row].Hi
		}
		dst = e.appendNumbers(dst, nulls)
		for i, row := range rows {
			e.numbers[i] = int64(v.Wides[row].Lo)
		}
		dst = e.appendNumbers(dst, nulls)
	case BytesLayout:
		dst = e.appendLengths(dst, v, rows, nulls)
		return appendSpans(dst, v.Data, e.spans)
	case ListLayout:
		dst = e.appendLengths(dst, v, rows, nulls)
		rows = nil
		for _, span := range e.spans {
			for element := span.Start; element < span.End(); element++ {
				rows = append(rows, int32(element))
			}
		}
	}
	for _, child := range v.Children {
		dst = e.appendVector(dst, child, rows)
	}
	return dst
}

// appendNulls writes whether any of the rows is NULL and, if so, a bit for each. It returns the set of those.
func (e *BlockEncoder) appendNulls(dst []byte, v *Vector, rows []int32) ([]byte, Bitmap) {
	e.nulls.Reset()
	e.nulls.OrGathered(0, &v.Nulls, rows)
	nulls := e.nulls
	dst = binary.AppendUvarint(dst, uint64(len(nulls.words)))
	for _, word := range nulls.words {
		dst = binary.LittleEndian.AppendUint64(dst, word)
	}
	return dst, nulls
}

// appendLengths leaves the rows' spans in e.spans.
func (e *BlockEncoder) appendLengths(dst []byte, v *Vector, rows []int32, nulls Bitmap) []byte {
	e.spans = Sized(e.spans, len(rows))
	simd.MustGather(e.spans, v.Spans, rows)
	for i := range nulls.All() {
		e.spans[i] = Span{}
	}
	for i, span := range e.spans {
		e.numbers[i] = int64(span.Len)
	}
	return e.appendNumbers(dst, Bitmap{})
}

func (e *BlockEncoder) appendNumbers(dst []byte, nulls Bitmap) []byte {
	for i := range nulls.All() {
		e.numbers[i] = 0 // a stale slot would widen the range
	}
	return AppendNumbers(dst, e.numbers)
}

// AppendNumbers packs numbers as a block does. Their count is not written.
func AppendNumbers(dst []byte, numbers []int64) []byte {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, x := range numbers {
		least, most = min(least, x), max(most, x)
	}
	dst = binary.AppendVarint(dst, least)
	switch spread := uint64(most - least); {
	case spread == 0 || len(numbers) == 0:
		return append(dst, 0)
	case spread <= math.MaxUint8:
		return pack[uint8](dst, numbers, least)
	case spread <= math.MaxUint16:
		return pack[uint16](dst, numbers, least)
	case spread <= math.MaxUint32:
		return pack[uint32](dst, numbers, least)
	}
	return pack[uint64](dst, numbers, least)
}

type unsigned interface {
	uint8 | uint16 | uint32 | uint64
}

// view sees the first bytes of data as n numbers. Every platform that we build for allows them to be unaligned.
func view[T unsigned](data []byte, n int) []T {
	if n == 0 {
		return nil // a pointer to no number could reach past the end of data
	}
	data = data[:n*int(unsafe.Sizeof(T(0)))]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), n)
}

func pack[T unsigned](dst []byte, numbers []int64, least int64) []byte {
	width := int(unsafe.Sizeof(T(0)))
	dst = append(dst, byte(width))
	start := len(dst)
	dst = Extended(dst, width*len(numbers))
	packed := view[T](dst[start:], len(numbers))
	for i, x := range numbers {
		packed[i] = T(x - least)
	}
	return dst
}

// BlockDecoder reads what a [BlockEncoder] wrote.
type BlockDecoder struct{ numbers []int64 }

// Append adds to batch the n rows of the block at the start of data, and returns the bytes after the block.
func (d *BlockDecoder) Append(batch *Batch, data []byte, n int) []byte {
	batch.Len += n
	for _, column := range batch.Columns {
		data = d.appendVector(column, data, n)
	}
	return data
}

func (d *BlockDecoder) appendVector(v *Vector, data []byte, n int) []byte {
	first := v.extend(n)
	data = readNulls(v, first, data)
	d.numbers = Sized(d.numbers, n)
	switch v.Layout {
	case IntLayout, UnionLayout:
		data = ReadNumbers(v.Ints[first:], data)
	case FloatLayout:
		data = ReadNumbers(d.numbers, data)
		for i, x := range d.numbers {
			v.Floats[first+i] = math.Float64frombits(uint64(x))
		}
	case WideLayout:
		data = ReadNumbers(d.numbers, data)
		for i, x := range d.numbers {
			v.Wides[first+i].Hi = x
		}
		data = ReadNumbers(d.numbers, data)
		for i, x := range d.numbers {
			v.Wides[first+i].Lo = uint64(x)
		}
	case BytesLayout:
		data = ReadNumbers(d.numbers, data)
		size := laySpans(v.Spans[first:], d.numbers, len(v.Data))
		v.Data = Extended(v.Data, size)
		return data[copy(v.Data[len(v.Data)-size:], data):]
	case ListLayout:
		data = ReadNumbers(d.numbers, data)
		n = laySpans(v.Spans[first:], d.numbers, v.Children[0].rows)
	}
	for _, child := range v.Children {
		data = d.appendVector(child, data, n)
	}
	return data
}

func readNulls(v *Vector, first int, data []byte) []byte {
	words, size := binary.Uvarint(data)
	nulls := Bitmap{view[uint64](data[size:], int(words))}
	v.Nulls.OrRange(first, &nulls, 0, 64*int(words))
	return data[size+8*int(words):]
}

// laySpans puts spans of the given lengths end to end from start, and returns their total length.
func laySpans(spans []Span, lengths []int64, start int) int {
	at := uint32(start)
	for i, length := range lengths {
		spans[i] = Span{at, uint32(length)}
		at += uint32(length)
	}
	return int(at) - start
}

// ReadNumbers fills numbers from what [AppendNumbers] wrote, and returns the bytes after that.
func ReadNumbers(numbers []int64, data []byte) []byte {
	least, size := binary.Varint(data)
	width, data := int(data[size]), data[size+1:]
	switch width {
	case 0:
		for i := range numbers {
			numbers[i] = least
		}
	case 1:
		unpack[uint8](numbers, data, least)
	case 2:
		unpack[uint16](numbers, data, least)
	case 4:
		unpack[uint32](numbers, data, least)
	default:
		unpack[uint64](numbers, data, least)
	}
	return data[width*len(numbers):]
}

func unpack[T unsigned](numbers []int64, data []byte, least int64) {
	for i, x := range view[T](data, len(numbers)) {
		numbers[i] = least + int64(x)
	}
}
