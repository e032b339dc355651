package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"
	"golang.org/x/sys/cpu"

	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/format/columnar"
)

// julianDayOf1970 is what an INT96 counts days from.
const julianDayOf1970 = 2440588

// primitive decodes a column's PLAIN values into the SQL type that is nearest to what the file holds.
type primitive struct {
	*node
	natural  types.Type
	width    int           // of a value, or 0 for a BYTE_ARRAY
	unsigned bool          // a value that natural cannot hold is NULL
	unit     time.Duration // of an INT64 timestamp
	shifted  bool          // its timestamps are instants
	zone     columnar.Zone
	spell    func(dst, data []byte) []byte // of a type that is read as text
	chained  bool                          // see [origin.chainsPages]
	hint     func(message string)

	spans  []vector.Span
	all    []int32
	warmth byte // keeps the compiler from dropping the loads that warm the cache
}

// everyPlace is the numbers from 0 up to n, which the caller must not change.
func (p *primitive) everyPlace(n int) []int32 {
	if len(p.all) < n {
		p.all = vector.Sequence(p.all, 0, n)
	}
	return p.all[:n]
}

// decode takes n values off the front of data, and returns the rest. It stores those that picks names in out, or all of
// them if picks is nil.
func (p *primitive) decode(out *vector.Vector, data []byte, n int, picks []int32) ([]byte, error) {
	if p.width == 0 {
		return p.decodeByteArrays(out, data, n, picks)
	}
	if n*p.width > len(data) {
		return nil, errShortPage()
	}
	data, rest := data[:n*p.width], data[n*p.width:]
	switch {
	case p.Type.V == meta.Int64 && out.Layout == vector.IntLayout:
		decodeWords(out.Ints, data, picks)
	case p.Type.V == meta.Int32 && p.spell == nil && picks == nil:
		widen(out.Ints[:n], data)
	case p.Type.V == meta.Double:
		decodeWords(unsafecast.Slice[int64](out.Floats), data, picks)
	default:
		if picks == nil {
			picks = p.everyPlace(n)
		}
		p.decodePicked(out, data, picks)
	}
	switch {
	case p.natural.Kind == types.DateKind:
		columnar.FinishDates(out, p.zone.Hybrid)
	case p.unsigned && p.Type.V == meta.Int32 && p.natural.Kind == types.BigIntKind:
		for i, x := range out.Ints {
			out.Ints[i] = int64(uint32(x))
		}
	case p.unsigned && out.Layout == vector.IntLayout:
		p.dropNegative(out)
	}
	return rest, nil
}

func (p *primitive) dropNegative(out *vector.Vector) {
	dropped := false
	for i, x := range out.Ints {
		if x < 0 {
			out.SetNull(i)
			dropped = true
		}
	}
	if dropped && p.hint != nil && p.annotation() >= deprecated.Uint32 {
		p.hint(fmt.Sprintf("The Parquet field %s is unsigned, and its values that are too large for %s are read as NULL. Declare it as %s.",
			p.Name, p.natural, p.unsignedType()))
	}
}

// widen takes two 32-bit numbers from each word.
func widen(out []int64, data []byte) {
	for ; len(out) >= 2 && len(data) >= 8; out, data = out[2:], data[8:] {
		pair := binary.LittleEndian.Uint64(data)
		out[0], out[1] = int64(int32(pair)), int64(pair)>>32
	}
	if len(out) > 0 {
		out[0] = int64(int32(binary.LittleEndian.Uint32(data)))
	}
}

func decodeWords(out []int64, data []byte, picks []int32) {
	switch {
	case picks != nil:
		out = out[:len(picks)]
		for i, pick := range picks {
			out[i] = int64(binary.LittleEndian.Uint64(data[8*int(pick):]))
		}
	case cpu.IsBigEndian:
		for i := range out {
			out[i] = int64(binary.LittleEndian.Uint64(data[8*i:]))
		}
	default:
		copy(unsafecast.Slice[byte](out), data)
	}
}

func (p *primitive) decodePicked(out *vector.Vector, data []byte, picks []int32) {
	switch width := p.width; {
	case p.spell != nil:
		for i, pick := range picks {
			out.SetAppended(i, p.spell(out.Data, data[width*int(pick):][:width]))
		}
	case p.Type.V == meta.Int32:
		values := out.Ints[:len(picks)]
		for i, pick := range picks {
			values[i] = int64(int32(binary.LittleEndian.Uint32(data[4*int(pick):])))
		}
	case p.Type.V == meta.Float:
		for i, pick := range picks {
			out.Floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(data[4*int(pick):])))
		}
	case p.natural.Kind == types.FloatKind:
		for i, pick := range picks {
			out.Floats[i] = halfFloat(binary.LittleEndian.Uint16(data[2*int(pick):]))
		}
	case p.natural.Kind == types.TimestampKind || p.natural.Kind == types.TimestampTZKind:
		for i, pick := range picks {
			seconds, nanos := p.timestamp(data[width*int(pick):])
			columnar.SetTimestamp(out, i, seconds, uint64(nanos))
		}
	case p.unsigned:
		for i, pick := range picks {
			out.Wides[i] = vector.Wide{Lo: binary.LittleEndian.Uint64(data[8*int(pick):])}
		}
	case out.Layout == vector.BytesLayout:
		out.Borrow(data)
		for i, pick := range picks {
			out.Spans[i] = vector.Span{Start: uint32(width * int(pick)), Len: uint32(width)}
		}
	case out.Layout == vector.IntLayout && width <= 8 && cap(data)-len(data) >= 8:
		padded, values := data[:len(data)+8], out.Ints[:len(picks)]
		for i, pick := range picks {
			values[i] = int64(binary.BigEndian.Uint64(padded[width*int(pick):])) >> ((64 - 8*width) & 63)
		}
	default:
		for i, pick := range picks {
			setDecimal(out, i, data[width*int(pick):][:width])
		}
	}
}

func (p *primitive) timestamp(data []byte) (seconds, nanos int64) {
	if x := int64(binary.LittleEndian.Uint64(data)); p.unit != 0 {
		seconds, nanos = datetime.FloorDiv(x, int64(time.Second/p.unit))
		nanos *= int64(p.unit)
	} else {
		seconds, nanos = datetime.FloorDiv(x, int64(time.Second))
		seconds += (int64(int32(binary.LittleEndian.Uint32(data[8:]))) - julianDayOf1970) * datetime.SecondsPerDay
	}
	if p.shifted {
		seconds = p.zone.WallClock(seconds)
	}
	return seconds, nanos
}

// setDecimal stores a big-endian number in two's complement.
func setDecimal(out *vector.Vector, i int, digits []byte) {
	var x vector.Wide
	if len(digits) > 0 {
		x = decimal.FromInt64(int64(int8(digits[0])) >> 7)
	}
	for _, b := range digits {
		x = vector.Wide{Hi: x.Hi<<8 | int64(x.Lo>>56), Lo: x.Lo<<8 | uint64(b)}
	}
	if out.Layout == vector.WideLayout {
		out.Wides[i] = x
	} else {
		out.Ints[i] = int64(x.Lo)
	}
}

// warmUp loads some bytes from at on into the cache, and returns their end. Each length tells where the next one lies,
// so following them would wait for one miss after another. These loads miss at once.
func (p *primitive) warmUp(data []byte, at int) int {
	const line, ahead = 64, 4 << 10
	data = data[:min(at+ahead, len(data))]
	var sum byte
	for ; at < len(data); at += line {
		sum += data[at]
	}
	p.warmth = sum
	return len(data)
}

func (p *primitive) decodeByteArrays(out *vector.Vector, data []byte, n int, picks []int32) ([]byte, error) {
	spans, bare := out.Spans, out.Layout == vector.BytesLayout && p.spell == nil
	if picks != nil || !bare {
		p.spans = vector.Sized(p.spans, n)
		spans = p.spans
	}
	at, warm := 0, 0
	for i := range spans {
		if at+4 > warm {
			if at+4 > len(data) {
				return nil, errShortPage()
			}
			warm = p.warmUp(data, at)
		}
		length := binary.LittleEndian.Uint32(data[at:])
		spans[i] = vector.Span{Start: uint32(at + 4), Len: length}
		at += 4 + int(length)
	}
	if at > len(data) {
		return nil, errShortPage()
	}
	if bare {
		out.Borrow(data)
		for i, pick := range picks {
			out.Spans[i] = spans[pick]
		}
		return data[at:], nil
	}
	for i := range out.Len() {
		span := spans[min(i, n-1)]
		if picks != nil {
			span = spans[picks[i]]
		}
		if value := data[span.Start:span.End()]; p.spell != nil {
			out.SetAppended(i, p.spell(out.Data, value))
		} else {
			setDecimal(out, i, value)
		}
	}
	return data[at:], nil
}
