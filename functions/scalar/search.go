package scalar

import (
	"bytes"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/bytesearch"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
)

var searchFunctions = []fn.Scalar{{
	Name: "instr", Doc: "instr(str, part) is the position, from 1, where part first occurs in str, or 0.",
	Examples: fn.Examples{{"instr('数据仓库', '仓')", "3"}, {"instr('hive', 'x')", "0"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		count, shortest := countCharacters, 0
		if c.Dialect.Quiet().Has(dialect.InstrCountsUTF16) {
			count, shortest = countUnits, 1
		}
		return lenient(c, fn.Map2(fn.String, fn.String, fn.Int, func(s, part []byte) int64 {
			if at := bytesearch.Index(s, part); at >= 0 && len(s) >= shortest {
				return int64(count(s[:at])) + 1
			}
			return 0
		}))
	},
}, {
	Name: "locate", Doc: "locate(part, str[, pos]) is the position, from 1, where part first occurs in str at or after pos, or 0.",
	Examples: fn.Examples{{"locate('a', 'banana')", "2"}, {"locate('a', 'banana', 3)", "4"}, {"locate('a', 'banana', NULL)", "0"}},
	Bind:     bindLocate,
}, {
	Name: "position", Doc: "position(part, str[, pos]) is locate.", Extension: dialect.Hive4Function("position", "Use locate."),
	Examples: fn.Examples{{"position('n', 'banana')", "3"}}, Bind: bindLocate,
}, {
	Name: "find_in_set", Doc: "find_in_set(str, list) is the position, from 1, of str in a comma-separated list, or 0.",
	Examples: fn.Examples{{"find_in_set('b', 'ab,b,c')", "2"}, {"find_in_set('a,b', 'a,b')", "0"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return c.Pick(fn.Map2(fn.String, fn.String, fn.Int, findInSet)) },
}}

func bindLocate(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 2, 3, aPrimitive); err != nil {
		return fn.Impl{}, err
	}
	params := []types.Type{types.String, types.String, types.Int}[:len(c.Args)]
	return fn.Rows(params, types.Int, func(out column, args []column, i int) error {
		switch {
		case args[0].IsNull(i), args[1].IsNull(i):
			return fn.ErrNull
		case len(args) == 2:
			out.Ints[i] = locate(args[1].Bytes(i), args[0].Bytes(i), 1)
		case args[2].IsNull(i):
			out.Ints[i] = 0
		default:
			out.Ints[i] = locate(args[1].Bytes(i), args[0].Bytes(i), int(args[2].Ints[i]))
		}
		return nil
	}).SeeingNulls(), nil
}

func locate(s, part []byte, pos int) int64 {
	if pos < 1 || (len(part) == 0 && pos-1 > countCharacters(s)) {
		return 0
	}
	if len(part) == 0 {
		return 1
	}
	s = s[prefixLength(s, pos-1):]
	i := bytesearch.Index(s, part)
	if i < 0 {
		return 0
	}
	return int64(pos + countCharacters(s[:i]))
}

func findInSet(s, list []byte) int64 {
	for n, more := int64(1), true; more; n++ {
		var item []byte
		item, list, more = bytes.Cut(list, []byte{','})
		if bytes.Equal(item, s) {
			return n
		}
	}
	return 0
}
