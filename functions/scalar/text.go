package scalar

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/bytesearch"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var textFunctions = []fn.Scalar{{
	Name: "length", Doc: "length(str) counts the characters of a string, or the bytes of a binary.",
	Examples: fn.Examples{{"length('hive')", "4"}, {"length('数据')", "2"}, {"length(binary('数据'))", "6"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		if len(c.Args) == 1 && c.Type(0).Kind == types.BinaryKind {
			return fn.Map1(fn.Binary, fn.Int, byteCount), nil
		}
		return lenient(c, fn.Map1(fn.String, fn.Int, characterCount))
	},
}, {
	Name: "character_length", Aliases: []string{"char_length"},
	Doc:      "character_length(str) counts the characters of a string or of UTF-8 bytes.",
	Examples: fn.Examples{{"character_length('数据')", "2"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return lenient(c, fn.Map1(fn.String, fn.Int, characterCount)) },
}, {
	Name: "octet_length", Doc: "octet_length(str) counts the bytes of a string in UTF-8.",
	Examples: fn.Examples{{"octet_length('数据')", "6"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return lenient(c, fn.Map1(asBytes(c, 0), fn.Int, byteCount)) },
}, {
	Name: "upper", Aliases: []string{"ucase"}, Doc: "upper(str) puts a string in upper case.",
	Examples: fn.Examples{{"upper('Hive 3')", "HIVE 3"}, {"upper('straße')", "STRASSE"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindCase(c, 'a', cases.Upper) },
}, {
	Name: "lower", Aliases: []string{"lcase"}, Doc: "lower(str) puts a string in lower case.",
	Examples: fn.Examples{{"lower('Hive É')", "hive é"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindCase(c, 'A', cases.Lower) },
}, {
	Name: "initcap", Doc: "initcap(str) starts each word with a capital and puts the rest in lower case. White space separates words, or in Hive 4 only a space.",
	Examples: fn.Examples{{"initcap('tHE o\\'neil-smiths')", "The O'neil-smiths"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		endsWord := func(c rune) bool { return unicode.IsSpace(c) && !strings.ContainsRune("\u0085\u00a0\u2007\u202f", c) } // as in Java
		if c.Dialect.Quiet().Has(dialect.OnlySpaceEndsWord) {
			endsWord = func(c rune) bool { return c == ' ' }
		}
		return checked(c, fn.Append1(fn.String, fn.String, func(dst, s []byte) ([]byte, error) { return initcap(dst, s, endsWord), nil }), aString)
	},
}, {
	Name: "reverse", Doc: "reverse(str) puts the characters of a string in the opposite order.",
	Examples: fn.Examples{{"reverse('ab数据')", "据数ba"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return c.Pick(fn.Append1(fn.String, fn.String, reverse)) },
}, {
	Name: "repeat", Doc: "repeat(str, n) joins n copies of str. A negative n counts as zero.",
	Examples: fn.Examples{{"repeat('ab', 3)", "ababab"}, {"repeat('ab', -1)", ""}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return c.Pick(fn.Append2(fn.String, fn.Int, fn.String, repeat)) },
}, {
	Name: "space", Doc: "space(n) is a string of n spaces.",
	Examples: fn.Examples{{"concat('a', space(3), 'b')", "a   b"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return c.Pick(fn.Append1(fn.Int, fn.String, func(dst []byte, n int64) ([]byte, error) { return repeat(dst, []byte{' '}, n) }))
	},
}, {
	Name:     "lpad",
	Doc:      "lpad(str, n, pad) fills str on the left with pad, or cuts it, to n characters. It is NULL if n is negative or pad is empty.",
	Examples: fn.Examples{{"lpad('7', 3, '0')", "007"}, {"lpad('hive', 2, '0')", "hi"}, {"lpad('a', 4, '数据')", "数据数a"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindPad(c, true) },
}, {
	Name:     "rpad",
	Doc:      "rpad(str, n, pad) fills str on the right with pad, or cuts it, to n characters. It is NULL if n is negative or pad is empty.",
	Examples: fn.Examples{{"rpad('ab', 5, 'xy')", "abxyx"}, {"rpad('ab', 5, '')", "NULL"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindPad(c, false) },
}, {
	Name: "replace", Doc: "replace(str, old, new) replaces each occurrence of old, which is plain text, with new.",
	Examples: fn.Examples{{"replace('a.b.c', '.', '::')", "a::b::c"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return c.Pick(fn.Append3(fn.String, fn.String, fn.String, fn.String, replace))
	},
}, {
	Name:     "translate",
	Doc:      "translate(str, from, to) replaces each character of from with the one at its place in to, or removes it if to is shorter.",
	Examples: fn.Examples{{"translate('2024/01-05', '/-', '.')", "2024.0105"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		starts := remember(func(from string) (*bytesearch.Set, error) {
			set := bytesearch.SetOf(from)
			if strings.ContainsFunc(from, func(c rune) bool { return c >= utf8.RuneSelf }) { // so that a search stops only between characters
				set.AddRange(utf8.RuneSelf, 0xFF)
			}
			return &set, nil
		})
		return checked(c, fn.Append3(fn.String, fn.String, fn.String, fn.String, func(dst, s, from, to []byte) ([]byte, error) {
			set, _ := starts.get(from)
			return translate(dst, s, from, to, set), nil
		}), aString)
	},
}, {
	Name: "ascii", Doc: "ascii(str) is the first byte of a string as a signed number, or 0 if it is empty.",
	Examples: fn.Examples{{"ascii('Az')", "65"}, {"ascii('')", "0"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return c.Pick(fn.Map1(fn.String, fn.Int, func(s []byte) int64 {
			if len(s) == 0 {
				return 0
			}
			return int64(int8(s[0]))
		}))
	},
}, {
	Name: "chr", Doc: "chr(n) is the Latin-1 character with the code n modulo 256, or an empty string if n is negative.",
	Examples: fn.Examples{{"chr(65)", "A"}, {"chr(489)", "é"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return c.Pick(fn.Append1(fn.BigInt, fn.String, chr),
			fn.Append1(fn.Double, fn.String,
				func(dst []byte, x float64) ([]byte, error) {
					return chr(dst, vector.Truncate(math.Floor(x), types.IntKind))
				}))
	},
}}

func byteCount(s []byte) int64 { return int64(len(s)) }

func characterCount(s []byte) int64 { return int64(countCharacters(s)) }

// asBytes takes argument i as a binary if it is one or a bare NULL, and else as a string.
func asBytes(c *fn.Call, i int) fn.Param[[]byte] {
	if i < len(c.Args) && typeOr(c, i, types.Binary).Kind == types.BinaryKind {
		return fn.Binary
	}
	return fn.String
}

func initcap(dst, s []byte, endsWord func(rune) bool) []byte {
	const firstUncased, lastUncased = 0x3000, 0x9FFF // kana and ideographs
	startsWord := true
	for len(s) > 0 {
		c, size := utf8.DecodeRune(s)
		switch {
		case c >= firstUncased && c <= lastUncased:
		case !startsWord:
			c = unicode.ToLower(c)
		case c < utf8.RuneSelf:
			c = unicode.ToUpper(c)
		default:
			c = unicode.ToTitle(unicode.ToLower(c))
		}
		dst, s, startsWord = utf8.AppendRune(dst, c), s[size:], endsWord(c)
	}
	return dst
}

func reverse(dst, s []byte) ([]byte, error) {
	for len(s) > 0 {
		if last := len(s) - 1; s[last] < utf8.RuneSelf {
			dst, s = append(dst, s[last]), s[:last]
			continue
		}
		last := max(suffixStart(s, 1), 0)
		dst, s = append(dst, s[last:]...), s[:last]
	}
	return dst, nil
}

func repeat(dst, s []byte, n int64) ([]byte, error) {
	size := int64(len(s)) * n
	if err := fn.CheckSize(size); err != nil || size <= 0 {
		return dst, err
	}
	start := len(dst)
	dst = append(slices.Grow(dst, int(size)), s...)
	for done := len(s); done < int(size); done = len(dst) - start {
		dst = append(dst, dst[start:start+min(done, int(size)-done)]...)
	}
	return dst, nil
}

func bindPad(c *fn.Call, left bool) (fn.Impl, error) {
	impl := fn.Append3(fn.String, fn.Int, fn.String, fn.String, func(dst, s []byte, n int64, pad []byte) ([]byte, error) {
		missing, width := int(n)-countUnits(s), countUnits(pad)
		switch {
		case width == 0:
			return nil, fn.ErrNull
		case n < 0:
			return nil, cmp.Or(c.Tolerate(dialect.NegativePadding), fn.ErrNull)
		case missing <= 0:
			return appendUnits(dst, s, int(n)), nil
		case !left:
			dst = append(dst, s...)
		}
		dst, err := repeat(dst, pad, int64(missing/width))
		dst = appendUnits(dst, pad, missing%width)
		if left {
			dst = append(dst, s...)
		}
		return dst, err
	})
	return checked(c, impl, aPrimitive, anInteger, aPrimitive)
}

// replace puts the replacement around every character if old is empty, as Java does.
func replace(dst, s, old, replacement []byte) ([]byte, error) {
	if len(replacement) > len(old) && len(s)*len(replacement) > fn.MaxValueSize {
		if err := fn.CheckSize(int64(len(s) + bytes.Count(s, old)*(len(replacement)-len(old)))); err != nil {
			return nil, err
		}
	}
	if len(old) == 0 {
		return append(dst, bytes.ReplaceAll(s, old, replacement)...), nil
	}
	for {
		i := bytesearch.Index(s, old)
		if i < 0 {
			return append(dst, s...), nil
		}
		dst, s = append(append(dst, s[:i]...), replacement...), s[i+len(old):]
	}
}

// translate copies what lies between the bytes of starts, with which each character of from starts.
func translate(dst, s, from, to []byte, starts *bytesearch.Set) []byte {
	for {
		kept := starts.Find(s)
		if dst, s = append(dst, s[:kept]...), s[kept:]; len(s) == 0 {
			return dst
		}
		_, size := utf8.DecodeRune(s)
		character := s[:size]
		if i := bytes.Index(from, character); i >= 0 {
			character = to[prefixLength(to, countCharacters(from[:i])):]
			character = character[:prefixLength(character, 1)]
		}
		dst, s = append(dst, character...), s[size:]
	}
}

// chr takes the low 16 bits of n as a signed number, as Hive does.
func chr(dst []byte, n int64) ([]byte, error) {
	if n < 0 || int16(n) < 0 {
		return dst, nil
	}
	return utf8.AppendRune(dst, rune(n%256)), nil
}
