package table

import (
	"bytes"
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/jsondoc"
	"github.com/hivesh/hivesh/functions/scalar"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var tuples = []functions.Table{{
	Name: "json_tuple", Arity: functions.Takes(2, functions.Many), Bind: bindJSONTuple,
	Doc:      "json_tuple(json, key, …) gives one row, with the value of each key of a JSON object as a string.",
	Examples: functions.Examples{{`SELECT json_tuple('{"a": 1, "b": [true]}', 'a', 'b', 'c')`, "1\t[true]\tNULL"}},
}, {
	Name: "parse_url_tuple", Arity: functions.Takes(2, functions.Many), Bind: bindURLTuple,
	Doc: "parse_url_tuple(url, part, …) gives one row, with each part of a URL. " +
		"Parts are named as in parse_url, and QUERY:key is a parameter.",
	Examples: functions.Examples{{"SELECT parse_url_tuple('http://example.com/a?k=1', 'HOST', 'PATH', 'QUERY:k')", "example.com\t/a\t1"}},
}}

// tuple gives one row of strings for each text: open reads the text, and then pick appends each part that is named.
func tuple(c *functions.Call, open func(text []byte) bool, pick func(dst, name []byte) ([]byte, bool)) (functions.TableImpl, error) {
	for i := range c.Args {
		if err := c.Require(i, "a string", types.Type.IsText); err != nil {
			return functions.TableImpl{}, err
		}
	}
	params := slices.Repeat([]types.Type{types.String}, len(c.Args))
	fill := func(out, args []*vector.Vector, rows, _ []int32) error {
		for _, column := range out {
			column.Reset(len(rows))
		}
		for i, row := range rows {
			valid := !args[0].IsNull(int(row)) && open(args[0].Bytes(int(row)))
			for part, column := range out {
				if names := args[part+1]; valid && !names.IsNull(int(row)) {
					if data, ok := pick(column.Data, names.Bytes(int(row))); ok {
						column.SetAppended(i, data)
						continue
					}
				}
				column.SetNull(i)
			}
		}
		return nil
	}
	return functions.TableImpl{Args: params, Columns: numbered("c", params[1:]), Count: always(1), Fill: fill}, nil
}

func bindJSONTuple(c *functions.Call) (functions.TableImpl, error) {
	var document jsondoc.Document
	return tuple(c, document.Parse, func(dst, key []byte) ([]byte, bool) {
		if value, ok := document.Member(jsondoc.Root, key); ok {
			return document.AppendText(dst, value), true
		}
		return dst, false
	})
}

func bindURLTuple(c *functions.Call) (functions.TableImpl, error) {
	reader := scalar.NewURLReader()
	return tuple(c, reader.Open, func(dst, name []byte) ([]byte, bool) {
		var part []byte
		if key, isParameter := bytes.CutPrefix(name, []byte("QUERY:")); isParameter {
			part, _ = reader.Parameter(key) // a bad pattern matches nothing
		} else {
			part = reader.Part(name)
		}
		return append(dst, part...), part != nil
	})
}
