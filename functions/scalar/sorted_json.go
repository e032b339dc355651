package scalar

import (
	"slices"
	"strings"
	"time"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var sortedJSONFunctions = []fn.Scalar{{
	Name:      "to_sorted_json",
	Doc:       "to_sorted_json(x) spells a value as JSON with its keys and fields in order, so that equal values have equal texts.",
	Arity:     fn.Takes(1, 1),
	Extension: &dialect.Extension{Name: "the function to_sorted_json", Instead: "Build the text with concat, map_keys and sort_array."},
	Examples:  fn.Examples{{"to_sorted_json(map('b', array(1.50), 'a', null))", `{"a":null,"b":[1.5]}`}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		var text []byte
		return fn.Rows(c.Types(), types.String, func(out column, args []column, i int) error {
			text = appendSorted(text[:0], args[0], i)
			out.SetBytes(i, text)
			return nil
		}), nil
	},
}}

func appendSorted(dst []byte, v column, i int) []byte {
	switch t := &v.Type; {
	case v.IsNull(i) || t.Kind == types.VoidKind:
		return append(dst, "null"...)
	case t.Kind == types.DecimalKind:
		return decimal.AppendTrimmed(dst, v.Decimal(i), t.Scale)
	case t.IsFloating() && v.Floats[i] == 0:
		return append(dst, "0.0"...)
	case t.IsNumeric() || t.Kind == types.BooleanKind:
		return vector.AppendText(dst, v, i)
	case v.Layout == vector.BytesLayout:
		return appendJSONString(dst, v.Bytes(i))
	case !t.IsComplex():
		return append(vector.AppendTextIn(append(dst, '"'), v, i, time.UTC), '"')
	case t.Kind == types.UnionKind:
		return append(appendSorted(append(dst, '{', '"', '0'+byte(v.Ints[i]), '"', ':'), v.Children[v.Ints[i]], i), '}')
	case t.Kind == types.StructKind:
		name := func(f int32) string { return strings.ToLower(t.Fields[f].Name) }
		fields := vector.Sequence(nil, 0, len(t.Fields))
		slices.SortFunc(fields, func(a, b int32) int { return strings.Compare(name(a), name(b)) })
		return appendList(dst, "{}", fields, func(dst []byte, f int32) []byte {
			return appendSorted(append(appendJSONString(dst, []byte(name(f))), ':'), v.Children[f], i)
		})
	}
	first, end := elements(v, i)
	items, keys := vector.Sequence(nil, first, end), v.Children[0]
	if v.Type.Kind == types.ArrayKind {
		return appendList(dst, "[]", items, func(dst []byte, j int32) []byte { return appendSorted(dst, keys, int(j)) })
	}
	slices.SortFunc(items, func(a, b int32) int { return vector.Compare(keys, int(a), keys, int(b)) })
	return appendList(dst, "{}", items, func(dst []byte, j int32) []byte {
		start := len(dst)
		if dst = appendSorted(dst, keys, int(j)); dst[start] != '"' {
			dst = appendJSONString(dst[:start], slices.Clone(dst[start:]))
		}
		return appendSorted(append(dst, ':'), v.Children[1], int(j))
	})
}

func appendList(dst []byte, brackets string, items []int32, appendItem func([]byte, int32) []byte) []byte {
	dst = append(dst, brackets[0])
	for n, item := range items {
		if n > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, item)
	}
	return append(dst, brackets[1])
}

// appendJSONString keeps bytes that are not UTF-8, which a JSON library would make all alike.
func appendJSONString(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
