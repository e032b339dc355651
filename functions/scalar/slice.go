package scalar

import (
	"bytes"
	"math"
	"slices"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/bytesearch"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var sliceFunctions = []fn.Scalar{{
	Name: "substr", Aliases: []string{"substring"},
	Doc: "substr(str, pos[, len]) is len characters, or all, from position pos. " +
		"Positions count from 1, or from the end if negative. A binary is cut by bytes.",
	Examples: fn.Examples{
		{"substr('warehouse', 5)", "house"}, {"substr('warehouse', -5, 2)", "ho"}, {"substr('数据仓库', 0, 2)", "数据"}, {"substr('ab', -3)", ""},
	},
	Bind: bindSubstr,
}, {
	Name: "mid", Doc: "mid(str, pos[, len]) is substr.", Extension: dialect.Hive4Function("mid", "Use substr."),
	Examples: fn.Examples{{"mid('warehouse', 5, 2)", "ho"}}, Bind: bindSubstr,
}, {
	Name:     "substring_index",
	Doc:      "substring_index(str, delimiter, n) is what comes before the nth delimiter or, if n is negative, after the nth from the end.",
	Examples: fn.Examples{{"substring_index('a.b.c', '.', 2)", "a.b"}, {"substring_index('a.b.c', '.', -1)", "c"}},
	Bind:     bindSubstringIndex,
}, {
	Name: "trim", Doc: "trim(str[, chars]) removes the spaces, but not tabs or line ends, or else any of chars, from both ends of a string. " +
		"It is also written trim([LEADING | TRAILING | BOTH] [chars] FROM str).",
	Examples: fn.Examples{{"concat('[', trim('  a b '), ']')", "[a b]"}, {"trim(LEADING '0' FROM '0070')", "70"}},
	Bind:     bindTrim(true, true),
}, {
	Name: "ltrim", Doc: "ltrim(str[, chars]) removes the spaces, or any of chars, from the start of a string.",
	Examples: fn.Examples{{"concat('[', ltrim('  a '), ']')", "[a ]"}},
	Bind:     bindTrim(true, false),
}, {
	Name: "rtrim", Doc: "rtrim(str[, chars]) removes the spaces, or any of chars, from the end of a string.",
	Examples: fn.Examples{{"concat('[', rtrim(' a  '), ']')", "[ a]"}},
	Bind:     bindTrim(false, true),
}}

// slicing is a function whose result is a range of its first argument, and so is never copied.
func slicing(params []types.Type, cut func(s []byte, args []column, i int) (from, to int)) fn.Impl {
	return fn.Impl{Args: params, Result: params[0], Kernel: func(out column, args []column) error {
		in := args[0]
		out.Borrow(in.Data)
		for i, span := range in.Spans {
			if !out.IsNull(i) {
				from, to := cut(in.Data[span.Start:span.End()], args, i)
				out.Spans[i] = part(span, from, to)
			}
		}
		return nil
	}}
}

func part(span vector.Span, from, to int) vector.Span {
	return vector.Span{Start: span.Start + uint32(from), Len: uint32(to - from)}
}

func bindSubstr(c *fn.Call) (fn.Impl, error) {
	number := types.Int
	if slices.ContainsFunc(c.Args[min(1, len(c.Args)):], func(arg fn.Arg) bool { return arg.Type.Kind == types.BigIntKind }) {
		number = types.BigInt
	}
	return c.Pick(substr(types.String, number, 1), substr(types.String, number, 2), substr(types.Binary, number, 1), substr(types.Binary, number, 2))
}

func substr(t, number types.Type, numbers int) fn.Impl {
	cut := characterRange
	if t.Kind == types.BinaryKind {
		cut = byteRange
	}
	return slicing(append([]types.Type{t}, repeated(number, numbers)...), func(s []byte, args []column, i int) (int, int) {
		length := math.MaxInt32
		if numbers == 2 {
			length = int(min(args[2].Ints[i], math.MaxInt32))
		}
		if length <= 0 {
			return 0, 0
		}
		return cut(s, int(min(max(args[1].Ints[i], math.MinInt32), math.MaxInt32)), length)
	})
}

func characterRange(s []byte, pos, length int) (from, to int) {
	if pos > 1 {
		from = prefixLength(s, pos-1)
	} else if pos < 0 {
		from = suffixStart(s, -pos)
		if from < 0 {
			return 0, 0
		}
	}
	return from, from + prefixLength(s[from:], length)
}

func byteRange(s []byte, pos, length int) (from, to int) {
	if pos > len(s) || -pos > len(s) {
		return 0, 0
	}
	from = max(pos-1, 0)
	if pos < 0 {
		from = len(s) + pos
	}
	return from, min(from+length, len(s))
}

// bindSubstringIndex looks at the arguments in turn, so that empty text or an empty delimiter hides a later NULL.
func bindSubstringIndex(c *fn.Call) (fn.Impl, error) {
	impl := slicing([]types.Type{types.String, types.String, types.Int}, func(s []byte, args []column, i int) (int, int) {
		if len(s) == 0 {
			return 0, 0
		}
		return substringIndex(s, args[1].Bytes(i), args[2].Ints[i])
	})
	cut := impl.Kernel
	impl.Kernel = func(out column, args []column) error {
		if !args[1].HasNulls() && !args[2].HasNulls() {
			out.Nulls.Or(&args[0].Nulls)
			return cut(out, args)
		}
		for i := range out.Len() {
			if args[0].IsNull(i) || (args[0].Spans[i].Len > 0 && (args[1].IsNull(i) || (args[1].Spans[i].Len > 0 && args[2].IsNull(i)))) {
				out.SetNull(i)
			}
		}
		return cut(out, args)
	}
	return checked(c, impl.SeeingNulls(), aString, aString, aNumber)
}

// substringIndex counts delimiters that overlap and, from the end, skips only the first character of one, as Hive does.
func substringIndex(s, delimiter []byte, n int64) (from, to int) {
	if len(delimiter) == 0 || n == 0 {
		return 0, 0
	}
	if n > 0 {
		for to = -1; n > 0; n-- {
			i := bytesearch.Index(s[to+1:], delimiter)
			if i < 0 {
				return 0, len(s)
			}
			to += i + 1
		}
		return 0, to
	}
	for from = len(s); n < 0; n++ {
		from = bytes.LastIndex(s[:min(from+len(delimiter)-1, len(s))], delimiter)
		if from < 0 {
			return 0, len(s)
		}
	}
	return from + prefixLength(s[from:], 1), len(s)
}

func bindTrim(left, right bool) binder {
	return func(c *fn.Call) (fn.Impl, error) {
		if len(c.Args) < 2 {
			return lenient(c, trim(left, right))
		}
		if err := c.Dialect.Allow(dialect.TrimCharacters); err != nil {
			return fn.Impl{}, err
		}
		cutsets := remember(func(chars string) (string, error) { return chars, nil })
		return lenient(c, slicing(repeated(types.String, 2), func(s []byte, args []column, i int) (from, to int) {
			chars, _ := cutsets.get(args[1].Bytes(i))
			if right {
				s = bytes.TrimRight(s, chars)
			}
			if left {
				from = len(s) - len(bytes.TrimLeft(s, chars))
			}
			return from, len(s)
		}))
	}
}

func trim(left, right bool) fn.Impl {
	return slicing([]types.Type{types.String}, func(s []byte, _ []column, _ int) (from, to int) {
		for to = len(s); right && to > 0 && s[to-1] == ' '; {
			to--
		}
		for left && from < to && s[from] == ' ' {
			from++
		}
		return from, to
	})
}
