package scalar

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var xpathFunctions = []fn.Scalar{{
	Name: "xpath", Doc: "xpath(xml, path) is an array of the text nodes and attributes that an XPath 1.0 expression selects.",
	Examples: fn.Examples{{"xpath('<r><n>1</n><n>2</n></r>', 'r/n/text()')", `["1","2"]`}, {`xpath('<r><n id="x"/></r>', '//@id')`, `["x"]`}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindXPath(c, types.Array(types.String), "%s", storeNodes) },
}, {
	Name: "xpath_string", Doc: "xpath_string(xml, path) is the text of the first node that an XPath expression selects.",
	Examples: fn.Examples{{"xpath_string('<r><n>a</n><n>b</n></r>', 'r/n[2]')", "b"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return bindXPath(c, types.String, "string(%s)", func(out column, i int, result any) { out.SetString(i, fmt.Sprint(result)) })
	},
}, {
	Name: "xpath_boolean", Doc: "xpath_boolean(xml, path) tells whether an XPath expression is true or selects a node.",
	Examples: fn.Examples{{"xpath_boolean('<r><n>5</n></r>', 'r/n > 3')", "true"}},
	Bind: func(c *fn.Call) (fn.Impl, error) {
		return bindXPath(c, types.Boolean, "boolean(%s)", func(out column, i int, result any) { out.Ints[i] = vector.Bit(result == true) })
	},
},
	xpathNumber("xpath_short", nil, types.SmallInt, "3"),
	xpathNumber("xpath_int", nil, types.Int, "3"),
	xpathNumber("xpath_long", nil, types.BigInt, "3"),
	xpathNumber("xpath_float", nil, types.Float, "3.5"),
	xpathNumber("xpath_double", []string{"xpath_number"}, types.Double, "3.5"),
}

func xpathNumber(name string, aliases []string, t types.Type, want string) fn.Scalar {
	otherwise := "NaN"
	if t.IsInteger() {
		otherwise = "0"
	}
	return fn.Scalar{
		Name: name, Aliases: aliases,
		Doc: name +
			"(xml, path) is the value of an XPath expression as a number of type " + t.String() + ", or " + otherwise + " if it is none.",
		Examples: fn.Examples{{name + "('<r><n>1</n><n>2.5</n></r>', 'sum(r/n)')", want}},
		Bind:     func(c *fn.Call) (fn.Impl, error) { return bindXPath(c, t, "%s", storeNumber) },
	}
}

// bindXPath evaluates the path, inside the XPath function of the wrapper, and has store convert the library's result.
func bindXPath(c *fn.Call, result types.Type, wrapper string, store func(out column, i int, result any)) (fn.Impl, error) {
	paths := remember(func(path string) (*xpath.Expr, error) {
		if path == "" {
			return nil, nil
		}
		expr, err := xpath.Compile(fmt.Sprintf(wrapper, path))
		if err != nil {
			return nil, fmt.Errorf("invalid XPath expression '%.200s': %w", path, err)
		}
		return expr, nil
	})
	return c.Pick(fn.Rows(repeated(types.String, 2), result, func(out column, args []column, i int) (err error) {
		if args[0].IsNull(i) || args[1].IsNull(i) {
			if result.Kind == types.StringKind {
				return fn.ErrNull
			}
			return cmp.Or(c.Tolerate(dialect.EmptyXPathValue), fn.ErrNull)
		}
		expr, err := paths.get(args[1].Bytes(i))
		if err != nil {
			return err
		}
		if expr == nil || args[0].Spans[i].Len == 0 {
			return storeNothing(c, out, i)
		}
		document, err := xmlquery.Parse(bytes.NewReader(args[0].Bytes(i)))
		if err == nil && !dropPrefixes(document, 0) {
			err = fmt.Errorf("it nests deeper than the limit of %d", maxXMLNesting)
		}
		if err != nil {
			return fmt.Errorf("invalid XML %.60q: %w", args[0].Bytes(i), err)
		}
		defer func() { // the library reports an operand of the wrong type by panicking
			if r := recover(); r != nil {
				err = fmt.Errorf("cannot evaluate '%.200s': %v", args[1].Bytes(i), r)
			}
		}()
		store(out, i, expr.Evaluate(xmlquery.CreateXPathNavigator(document)))
		return nil
	}).SeeingNulls())
}

// storeNothing is the result for empty XML or an empty path.
func storeNothing(c *fn.Call, out column, i int) error {
	switch out.Type.Kind {
	case types.ArrayKind:
		storeNodes(out, i, nil)
		return nil
	case types.StringKind:
		return fn.ErrNull
	}
	return cmp.Or(c.Tolerate(dialect.EmptyXPathValue), fn.ErrNull)
}

const maxXMLNesting = 1000

// dropPrefixes lets a path name elements without their namespaces, of which Hive knows nothing.
// It is false if they nest too deeply.
func dropPrefixes(node *xmlquery.Node, depth int) bool {
	node.Prefix = ""
	for child := node.FirstChild; child != nil; child = child.NextSibling {
		if depth > maxXMLNesting || !dropPrefixes(child, depth+1) {
			return false
		}
	}
	return true
}

func storeNodes(out column, i int, result any) {
	values := out.Children[0]
	first := values.Len()
	for nodes, ok := result.(*xpath.NodeIterator); ok && nodes.MoveNext(); {
		if node := nodes.Current(); node.NodeType() != xpath.ElementNode && node.NodeType() != xpath.RootNode {
			values.SetString(values.Grow(1), node.Value())
		}
	}
	endList(out, i, first)
}

func storeNumber(out column, i int, result any) {
	switch x := xpathToNumber(result); out.Type.Kind {
	case types.DoubleKind:
		out.Floats[i] = x
	case types.FloatKind:
		out.Floats[i] = float64(float32(x))
	default:
		out.Ints[i] = vector.Truncate(x, out.Type.Kind)
	}
}

func xpathToNumber(result any) float64 {
	switch r := result.(type) {
	case float64:
		return r
	case int:
		return float64(r)
	case bool:
		return float64(vector.Bit(r))
	case string:
		r = strings.TrimSpace(r)
		if x, err := strconv.ParseFloat(r, 64); err == nil && strings.Trim(r, "-.0123456789") == "" {
			return x
		}
	case *xpath.NodeIterator:
		if r.MoveNext() {
			return xpathToNumber(r.Current().Value())
		}
	}
	return math.NaN()
}
