package scalar

import (
	"strconv"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
)

var joinFunctions = []fn.Scalar{{
	Name: "concat", Doc: "concat(a, b, …) joins values as text, or binaries as a binary. It is NULL if any of them is. a || b is the same.",
	Examples: fn.Examples{{"concat('day=', 7)", "day=7"}, {"concat('a', NULL)", "NULL"}, {"'a' || 'b'", "ab"}},
	Bind:     bindConcat,
}, {
	Name: "concat_ws", Doc: "concat_ws(separator, a, b, …) joins strings and arrays of strings with a separator. It skips NULL arguments.",
	Examples: fn.Examples{{"concat_ws('-', 'a', NULL, 'b')", "a-b"}, {"concat_ws(',', array('a', 'b'), 'c')", "a,b,c"}},
	Bind:     bindConcatWS,
}}

func bindConcat(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 1, fn.Many, aPrimitive); err != nil {
		return fn.Impl{}, err
	}
	params, result := c.Types(), concatType(c.Types())
	for i, t := range params {
		if !t.IsText() && (t.Kind != types.BooleanKind || c.Args[i].Value == nil) && result.Kind != types.BinaryKind {
			params[i] = types.String
		}
	}
	return appending(params, result, func(dst []byte, args []column, i int) ([]byte, error) {
		for _, arg := range args {
			if arg.Type.Kind == types.BooleanKind { // a constant is in lower case, unlike a cast
				dst = strconv.AppendBool(dst, arg.Ints[i] != 0)
			} else {
				dst = append(dst, arg.Bytes(i)...)
			}
		}
		return dst, nil
	}), nil
}

// concatType keeps BINARY, CHAR and VARCHAR where all the parts have them and the length fits.
func concatType(parts []types.Type) types.Type {
	counts, length := map[types.Kind]int{}, 0
	for _, t := range parts {
		counts[t.Kind]++
		length += t.Length
	}
	switch {
	case counts[types.BinaryKind] == len(parts):
		return types.Binary
	case counts[types.CharKind] == len(parts) && length <= types.MaxCharLength:
		return types.Char(length)
	case counts[types.CharKind] < len(parts) &&
		counts[types.CharKind]+counts[types.VarcharKind] == len(parts) && length <= types.MaxVarcharLength:
		return types.Varchar(length)
	}
	return types.String
}

func bindConcatWS(c *fn.Call) (fn.Impl, error) {
	strings := rule{"a string or an array of strings", func(t types.Type) bool {
		return t.IsText() || (t.Kind == types.ArrayKind && (t.Element().IsText() || t.Element().Kind == types.VoidKind))
	}}
	if err := check(c, 2, fn.Many, aString, strings); err != nil {
		return fn.Impl{}, err
	}
	params := repeated(types.String, len(c.Args))
	for i, arg := range c.Args {
		if arg.Type.Kind == types.ArrayKind {
			params[i] = types.Array(types.String)
		}
	}
	return appending(params, types.String, concatWS).SeeingNulls(), nil
}

func concatWS(dst []byte, args []column, i int) ([]byte, error) {
	if args[0].IsNull(i) {
		return nil, fn.ErrNull
	}
	var separator []byte
	start := len(dst)
	for _, arg := range args[1:] {
		if arg.IsNull(i) {
			continue
		}
		from, to := i, i+1
		if arg.Type.Kind == types.ArrayKind {
			from, to = elements(arg, i)
			arg = arg.Children[0]
		}
		for j := from; j < to && len(dst)-start <= fn.MaxValueSize; j++ {
			dst = append(dst, separator...)
			if arg.IsNull(j) {
				dst = append(dst, "null"...) // as Hive prints a NULL inside an array
			} else {
				dst = append(dst, arg.Bytes(j)...)
			}
			separator = args[0].Bytes(i)
		}
	}
	return dst, nil
}
