package scalar

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// conversion is one %… of a format, with the text before it. The last of a format has no verb.
type conversion struct {
	before           string
	argument         int // from 1
	flags            string
	width, precision int // -1 if absent
	verb             byte
	upper            bool
	timeField        byte // the letter after %t
	zone             *time.Location
}

func bindPrintf(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 1, fn.Many, aString, aPrimitive); err != nil {
		return fn.Impl{}, err
	}
	params := c.Types()
	for i, t := range params {
		if t.Kind == types.DecimalKind {
			params[i] = types.Double
		} else if i == 0 ||
			t.Kind > types.StringKind && t.Kind != types.BinaryKind && t.Kind != types.DateKind && t.Kind != types.TimestampKind {
			params[i] = types.String
		}
	}
	zone := c.Env().Zone()
	formats := remember(func(format string) ([]conversion, error) { return compileFormat(format, zone) })
	return appending(params, types.String, func(dst []byte, args []column, i int) ([]byte, error) {
		if args[0].IsNull(i) {
			return nil, fn.ErrNull
		}
		format, err := formats.get(args[0].Bytes(i))
		for j := 0; j < len(format) && err == nil; j++ {
			f := &format[j]
			if dst, err = f.append(append(dst, f.before...), args, i); err == nil && f.verb == 't' && args[f.argument].Type.IsTemporal() {
				err = c.Tolerate(dialect.PrintfOfTime)
			}
		}
		return dst, err
	}).SeeingNulls(), nil
}

// cutNumber reads the digits that start a text, or gives -1.
func cutNumber(text string) (int, string) {
	rest := strings.TrimLeft(text, "0123456789")
	if n, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 21); err == nil {
		return int(n), rest
	}
	return -1, text
}

func compileFormat(format string, zone *time.Location) (conversions []conversion, _ error) {
	for next, last := 1, 0; ; {
		before, spec, found := strings.Cut(format, "%")
		c := conversion{before: before, precision: -1, zone: zone}
		if !found {
			return append(conversions, c), nil
		}
		rest := spec
		if n, after := cutNumber(rest); n > 0 && strings.HasPrefix(after, "$") {
			c.argument, rest = n, after[1:]
		}
		c.flags = rest[:len(rest)-len(strings.TrimLeft(rest, "-#+ 0,(<"))]
		c.width, rest = cutNumber(rest[len(c.flags):])
		if strings.HasPrefix(rest, ".") {
			c.precision, rest = cutNumber(rest[1:])
		}
		isTime := len(rest) > 1 && rest[0]|0x20 == 't' && isTimeField(rest[1])
		if !isTime && (rest == "" || strings.IndexByte("sSbBcCdoxXeEfgGaAhHn%", rest[0]) < 0) {
			return nil, fmt.Errorf("unknown format conversion '%%%.20s'; write %%%% for a percent sign", spec)
		}
		c.verb, c.upper, format = rest[0]|0x20, rest[0]-'A' < 26, rest[1:]
		if isTime {
			c.timeField, format = format[0], format[1:]
		}
		switch {
		case c.verb == 'n', c.verb == '%':
			c.argument = 0
		case c.has('<'):
			c.argument = max(last, 1)
		case c.argument == 0:
			c.argument, next = next, next+1
			fallthrough
		default:
			last = c.argument
		}
		conversions = append(conversions, c)
	}
}

func (c *conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

func (c *conversion) append(dst []byte, args []column, i int) (_ []byte, err error) {
	start := len(dst)
	switch {
	case c.verb == 0:
		return dst, nil
	case c.verb == 'n':
		dst = append(dst, '\n')
	case c.verb == '%':
		dst = append(dst, '%')
	case c.argument >= len(args):
		return nil, fmt.Errorf("the format needs argument %d, and has only %d", c.argument, len(args)-1)
	default:
		if dst, err = c.appendValue(dst, args[c.argument], i); err != nil {
			return nil, err
		}
	}
	if c.upper {
		dst = append(dst[:start], cases.Upper(language.Und).Bytes(dst[start:])...)
	}
	if c.has('-') {
		return c.pad(dst, start, len(dst), ' '), nil
	}
	return c.pad(dst, start, start, ' '), nil
}

// pad widens what was written from start on, by inserting at the given offset.
func (c *conversion) pad(dst []byte, start, at int, filler byte) []byte {
	missing := c.width - countUnits(dst[start:])
	if missing <= 0 {
		return dst
	}
	dst = slices.Grow(dst, missing)[:len(dst)+missing]
	copy(dst[at+missing:], dst[at:])
	for i := range missing {
		dst[at+i] = filler
	}
	return dst
}

func (c *conversion) appendValue(dst []byte, v column, i int) ([]byte, error) {
	start := len(dst)
	switch {
	case c.verb == 'b':
		dst = strconv.AppendBool(dst, !v.IsNull(i) && (v.Type.Kind != types.BooleanKind || v.Ints[i] != 0))
	case v.IsNull(i):
		dst = append(dst, "null"...)
	case c.verb == 's' && v.Type.Kind == types.BinaryKind: // as Hadoop's BytesWritable prints
		dst = fmt.Appendf(dst, "% x", v.Bytes(i))
	case c.verb == 's':
		dst = vector.AppendText(dst, v, i)
	case c.verb == 't':
		return c.appendTime(dst, v, i)
	case c.verb == 'h':
		dst = strconv.AppendUint(dst, uint64(javaHash(v, i)), 16)
	case c.verb == 'c' && v.Type.IsInteger():
		dst = utf8.AppendRune(dst, rune(v.Ints[i]))
	case strings.IndexByte("dox", c.verb) >= 0 && v.Type.IsInteger(), strings.IndexByte("efga", c.verb) >= 0 && v.Type.IsFloating():
		return c.appendNumber(dst, v, i), nil
	default:
		return nil, fmt.Errorf("%%%c cannot format argument %d, of type %s", c.verb, c.argument, v.Type)
	}
	if c.precision >= 0 {
		dst = dst[:start+prefixLength(dst[start:], c.precision)]
	}
	return dst, nil
}

// javaHash is the hashCode of a value's Java object.
func javaHash(v column, i int) (hash uint32) {
	fold := func(bits uint64) uint32 { return uint32(bits ^ bits>>32) }
	switch v.Type.Kind {
	case types.BooleanKind:
		return 1237 - 6*uint32(v.Ints[i])
	case types.BigIntKind:
		return fold(uint64(v.Ints[i]))
	case types.FloatKind:
		return math.Float32bits(float32(v.Floats[i]))
	case types.DoubleKind:
		return fold(math.Float64bits(v.Floats[i]))
	case types.BinaryKind:
		hash = 1
		for _, b := range v.Bytes(i) {
			hash = 31*hash + uint32(int8(b))
		}
		return hash
	case types.StringKind, types.DateKind, types.TimestampKind:
		return vector.StringHash(vector.AppendText(nil, v, i))
	}
	return uint32(v.Ints[i])
}

func (c *conversion) appendNumber(dst []byte, v column, i int) []byte {
	start, floating := len(dst), v.Type.IsFloating()
	if floating && math.IsNaN(v.Floats[i]) {
		return append(dst, "NaN"...)
	}
	negative := (floating && math.Signbit(v.Floats[i])) || (c.verb == 'd' && v.Ints[i] < 0)
	prefix, suffix := c.signs(negative)
	dst = append(dst, prefix...)
	switch {
	case floating && math.IsInf(v.Floats[i], 0):
		return append(dst, "Infinity"+suffix...)
	case c.verb == 'a':
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(v.Floats[i]), 'x', c.precision, 64)[len("0x"):], "p")
		if exponent, _ := strconv.Atoi(power); strings.Contains(mantissa, ".") {
			dst = fmt.Appendf(dst, "%sp%d", mantissa, exponent)
		} else {
			dst = fmt.Appendf(dst, "%s.0p%d", mantissa, exponent)
		}
	case c.verb == 'x':
		dst = strconv.AppendUint(dst, unsigned(v, i), 16)
	case c.verb == 'o':
		dst = strconv.AppendUint(dst, unsigned(v, i), 8)
	default:
		var buffer [32]byte
		dst = c.appendDigits(dst, digitsAt(buffer[:0], v, i))
	}
	dst = append(dst, suffix...)
	if c.has('0') {
		return c.pad(dst, start, start+len(prefix), '0')
	}
	return dst
}

func unsigned(v column, i int) uint64 {
	return uint64(v.Ints[i]) & (math.MaxUint64 >> (64 - vector.IntegerBits(v.Type.Kind)))
}

// signs is what stands before and after a number's digits.
func (c *conversion) signs(negative bool) (prefix, suffix string) {
	switch {
	case negative && c.has('('):
		prefix, suffix = "(", ")"
	case negative:
		prefix = "-"
	case c.has('+'):
		prefix = "+"
	case c.has(' '):
		prefix = " "
	}
	if c.verb == 'a' || (c.verb == 'x' && c.has('#')) {
		prefix += "0x"
	} else if c.verb == 'o' && c.has('#') {
		prefix += "0"
	}
	return prefix, suffix
}

func (c *conversion) appendDigits(dst []byte, d digits) []byte {
	places, group, scientific := c.precision, 0, c.verb == 'e'
	if c.verb == 'd' {
		places = 0
	} else if places < 0 {
		places = 6
	}
	if c.has(',') {
		group = 3
	}
	if c.verb == 'g' {
		significant := max(places, 1)
		d = d.round(significant-d.point, decimal.HalfUp)
		scientific = d.point < -3 || d.point > significant
		if scientific || len(d.text) == 0 {
			places = significant - 1
		} else {
			places = significant - d.point
		}
	}
	if !scientific {
		return d.round(places, decimal.HalfUp).appendFixed(dst, 1, places, group)
	}
	exponent := 0
	d = d.round(places+1-d.point, decimal.HalfUp)
	if len(d.text) > 0 {
		exponent, d.point = d.point-1, 1
	}
	return fmt.Appendf(d.appendFixed(dst, 1, places, 0), "e%+03d", exponent)
}
