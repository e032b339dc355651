package scalar

import (
	"cmp"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
)

var documentFunctions = []fn.Scalar{{
	Name: "get_json_object",
	Doc: "get_json_object(json, path) is the value at a path, as text. A path is $ followed by .key, [n] and [*]. " +
		"It is NULL if the value is absent or the JSON is malformed.",
	Examples: fn.Examples{
		{`get_json_object('{"a": {"b": [10, 2.50]}}', '$.a.b[1]')`, "2.5"},
		{`get_json_object('[{"n": "x"}, {"n": "y"}]', '$[*].n')`, `["x","y"]`},
		{`get_json_object('{"a": 1,}', '$.a')`, "NULL"},
	},
	Bind: bindJSON,
}, {
	Name: "parse_url",
	Doc: "parse_url(url, part[, key]) is the HOST, PATH, QUERY, REF, PROTOCOL, AUTHORITY, FILE or USERINFO of " +
		"a URL, or one key's value in its QUERY. The key is a regular expression, and nothing is decoded.",
	Examples: fn.Examples{
		{"parse_url('https://example.com:8080/a?x=1&y=2#top', 'HOST')", "example.com"},
		{"parse_url('https://example.com/a?x=1&y=2', 'QUERY', 'y')", "2"}, {"parse_url('example.com/a', 'HOST')", "NULL"},
	},
	Bind: bindParseURL,
}}

func bindParseURL(c *fn.Call) (fn.Impl, error) {
	reader := NewURLReader()
	parse := func(dst []byte, args []column, i int) (_ []byte, err error) {
		var part []byte
		switch name := args[1].Bytes(i); {
		case !reader.Open(args[0].Bytes(i)):
		case len(args) == 2:
			part = reader.Part(name)
		case string(name) == "QUERY":
			part, err = reader.Parameter(args[2].Bytes(i))
		}
		if part == nil {
			return nil, cmp.Or(err, fn.ErrNull)
		}
		return append(dst, part...), nil
	}
	whole := appending(repeated(types.String, 2), types.String, parse)
	whole.Infallible = true // only a key can be a bad pattern
	return c.Pick(whole, appending(repeated(types.String, 3), types.String, parse))
}
