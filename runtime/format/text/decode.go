package text

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/hivesh/hivesh/lang/datetime"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Decoder parses the fields of one column, for one goroutine.
type Decoder struct {
	*Syntax
	level    int // of the separator between a complex value's parts
	children []*Decoder
	invalid  func(text []byte, t *types.Type)

	parts []vector.Span // the fields that its parent has cut for it
	kept  []int32
}

// NewDecoder returns a decoder for a column. It calls invalid for each value that is read as NULL because it is malformed.
func (s *Syntax) NewDecoder(t types.Type, invalid func(text []byte, t *types.Type)) *Decoder {
	return s.newDecoder(t, 1, invalid)
}

func (s *Syntax) newDecoder(t types.Type, level int, invalid func([]byte, *types.Type)) *Decoder {
	d := &Decoder{Syntax: s, level: level, invalid: invalid}
	for _, field := range t.Fields {
		d.children = append(d.children, s.newDecoder(field.Type, level+ownLevels(t), invalid))
	}
	return d
}

// Decode makes out the values of some fields of data, any of which may be [Missing]. It may borrow data.
func (d *Decoder) Decode(out *vector.Vector, data []byte, fields []vector.Span) {
	out.Reset(len(fields))
	switch kind := out.Type.Kind; {
	case out.Layout == vector.ListLayout:
		d.decodeLists(out, data, fields)
	case kind == types.StructKind:
		d.decodeStructs(out, data, fields)
	case kind == types.UnionKind:
		d.decodeUnions(out, data, fields)
	case out.Type.IsText():
		d.decodeStrings(out, data, fields)
	case strings.ContainsAny(d.null, "0123456789") || !d.decodeDigits(out, data, fields): // the NULL could pass for a value
		for i, field := range fields {
			d.parse(out, i, data, field)
		}
	}
}

// decodeDigits reports whether the type has a fast loop.
func (d *Decoder) decodeDigits(out *vector.Vector, data []byte, fields []vector.Span) bool {
	switch kind := out.Type.Kind; {
	case out.Type.IsInteger():
		d.decodeIntegers(out, data, fields, 1<<(vector.IntegerBits(kind)-1)-1)
	case kind == types.DecimalKind && out.Layout == vector.IntLayout:
		d.decodeDecimals(out, data, fields)
	case kind == types.DoubleKind:
		d.decodeDoubles(out, data, fields)
	case kind == types.DateKind:
		d.decodeDates(out, data, fields)
	case kind == types.TimestampKind && d.timestampFormats == nil:
		d.decodeTimestamps(out, data, fields)
	default:
		return false
	}
	return true
}

func (d *Decoder) decodeStrings(out *vector.Vector, data []byte, fields []vector.Span) {
	if d.escaped {
		for i, field := range fields {
			if d.isNull(data, field) {
				out.SetNull(i)
			} else {
				out.SetAppended(i, d.unescape(out.Data, data[field.Start:field.End()]))
			}
		}
	} else {
		out.Borrow(data)
		spans, null := out.Spans[:len(fields)], d.null
		for i, field := range fields {
			// The first byte rules out most strings that are as long as the NULL.
			spans[i] = field
			if field.Len == missingLen ||
				int(field.Len) == len(null) && (null == "" || data[field.Start] == null[0] && d.isNull(data, field)) {
				spans[i].Len = 0
				out.SetNull(i)
			}
		}
	}
	if out.Type.Length > 0 {
		for i := range out.Spans {
			out.Spans[i].Len = uint32(len(vector.FitText(out.Bytes(i), &out.Type)))
		}
	}
}

func (s *Syntax) unescape(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, s.escape)
		if at < 0 || at == len(text)-1 {
			return append(dst, text...)
		}
		escaped := text[at+1]
		switch escaped {
		case 'n':
			escaped = '\n'
		case 'r':
			escaped = '\r'
		}
		dst, text = append(append(dst, text[:at]...), escaped), text[at+2:]
	}
}

// parse is the plain way to read a primitive other than a string.
func (d *Decoder) parse(out *vector.Vector, i int, data []byte, field vector.Span) {
	if d.isNull(data, field) {
		out.SetNull(i)
		return
	}
	text := data[field.Start:field.End()]
	switch kind := out.Type.Kind; {
	case kind == types.BinaryKind:
		out.SetAppended(i, appendBinary(out.Data, text))
	case kind == types.BooleanKind && d.extendedBooleans && len(text) == 1 && bytes.ContainsAny(text, "Tt1Ff0"):
		out.Ints[i] = vector.Bit(bytes.ContainsAny(text, "Tt1"))
	case kind == types.TimestampKind && d.ParseFormatted(&out.Wides[i], text):
	case !d.setText(out, i, text):
		out.SetNull(i)
		d.invalid(text, &out.Type)
	}
}

// setText takes fewer spellings of a time than a cast does.
func (d *Decoder) setText(out *vector.Vector, i int, text []byte) (ok bool) {
	switch out.Type.Kind {
	case types.DateKind:
		out.Ints[i], ok = d.dates.Date(text)
		return ok && len(text) >= len("yyyy-m-d")
	case types.TimestampKind:
		if out.Wides[i], ok = datetime.Plain(text); !ok || len(text) == len("yyyy-mm-dd") {
			out.Wides[i], ok = d.dates.Timestamp(text)
		}
		return ok
	case types.TimestampTZKind:
		out.Wides[i], ok = d.parseInstant(text)
		return ok
	}
	return out.SetText(i, text)
}

// appendBinary decodes text that has only the characters of Base64, however leniently it is padded, and keeps any other.
func appendBinary(dst, text []byte) []byte {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	if decoded, err := base64.StdEncoding.AppendDecode(dst, text); err == nil {
		return decoded
	}
	var digits []byte
	padded := false
	for _, b := range text {
		switch {
		case b == '-' || b == '_': // of the alphabet for URLs
			b = alphabet[62+vector.Bit(b == '_')]
		case b == '=':
			padded = true
		case b == ' ' || b == '\t' || b == '\r' || b == '\n':
			continue
		case strings.IndexByte(alphabet, b) < 0:
			return append(dst, text...)
		}
		if !padded {
			digits = append(digits, b)
		}
	}
	if len(digits)%4 == 1 {
		digits = digits[:len(digits)-1]
	}
	dst, _ = base64.RawStdEncoding.AppendDecode(dst, digits) // nothing that could fail is left
	return dst
}
