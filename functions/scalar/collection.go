package scalar

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var collectionFunctions = []fn.Scalar{{
	Name: "size", Doc: "size(x) counts the elements of an array or the entries of a map. It is -1 for NULL.",
	Examples: fn.Examples{{"size(array('a', 'b'))", "2"}, {"size(NULL)", "-1"}},
	Bind:     bindSize,
}, {
	Name: "array_contains", Doc: "array_contains(array, value) tells whether an array holds a value. It is false if either is NULL.",
	Examples: fn.Examples{{"array_contains(array(1, 2), 2)", "true"}, {"array_contains(array(1, NULL), NULL)", "false"}},
	Bind:     bindContains,
}, {
	Name: "map_keys", Doc: "map_keys(map) is an array of a map's keys.",
	Examples: fn.Examples{{"map_keys(map('a', 1, 'b', 2))", `["a","b"]`}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindMapPart(c, 0) },
}, {
	Name: "map_values", Doc: "map_values(map) is an array of a map's values.",
	Examples: fn.Examples{{"map_values(map('a', 1, 'b', 2))", "[1,2]"}},
	Bind:     func(c *fn.Call) (fn.Impl, error) { return bindMapPart(c, 1) },
}, {
	Name: "sort_array", Doc: "sort_array(array) puts the elements in ascending order, with NULLs first.",
	Examples: fn.Examples{{"sort_array(array(3, NULL, 1))", "[null,1,3]"}},
	Bind:     bindSortArray,
}, {
	Name:     "sort_array_by",
	Doc:      "sort_array_by(array, field, …[, 'ASC' | 'DESC']) sorts an array of structs by the named fields.",
	Examples: fn.Examples{{"sort_array_by(array(named_struct('n', 1), named_struct('n', 2)), 'n', 'DESC')", `[{"n":2},{"n":1}]`}},
	Bind:     bindSortArrayBy,
}}

// typeOr is the type of argument i, or the given one if that is a bare NULL.
func typeOr(c *fn.Call, i int, t types.Type) types.Type {
	if c.Type(i).Kind == types.VoidKind {
		return t
	}
	return c.Type(i)
}

func bindSize(c *fn.Call) (fn.Impl, error) {
	aList := rule{"an array or a map", func(t types.Type) bool { return anArray.ok(t) || aMap.ok(t) }}
	return fn.Impl{Args: c.Types(), Result: types.Int, SeesNulls: true, Kernel: func(out column, args []column) error {
		for i, span := range args[0].Spans {
			out.Ints[i] = int64(span.Len)
		}
		for i := range args[0].Nulls.All() {
			out.Ints[i] = -1
		}
		return nil
	}}, check(c, 1, 1, aList)
}

func bindContains(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 2, 2, anArray, anything); err != nil {
		return fn.Impl{}, err
	}
	element := typeOr(c, 0, types.Array(c.Type(1))).Element()
	common, ok := sameFamily(element, c.Type(1))
	if !ok {
		return fn.Impl{}, c.Mismatch(1, element.String())
	}
	return fn.Rows([]types.Type{types.Array(common), common}, types.Boolean, func(out column, args []column, i int) error {
		out.Ints[i] = 0
		if args[0].IsNull(i) || args[1].IsNull(i) {
			return nil
		}
		for j, end := elements(args[0], i); j < end && out.Ints[i] == 0; j++ {
			out.Ints[i] = vector.Bit(vector.Compare(args[0].Children[0], j, args[1], i) == 0)
		}
		return nil
	}).SeeingNulls(), nil
}

// bindMapPart gives an empty array for a NULL map, as Hive does.
func bindMapPart(c *fn.Call, child int) (fn.Impl, error) {
	if err := check(c, 1, 1, aMap); err != nil {
		return fn.Impl{}, err
	}
	t := typeOr(c, 0, types.Map(types.String, types.String))
	return fn.Impl{Args: []types.Type{t}, Result: types.Array(t.Fields[child].Type), SeesNulls: true, Kernel: func(out column, args []column) error {
		out.BorrowChildren(args[0].Children[child : child+1])
		copy(out.Spans, args[0].Spans)
		for i := range args[0].Nulls.All() {
			out.Spans[i] = vector.Span{}
		}
		return nil
	}}, nil
}

// sorting puts the elements of each array, the first argument, in a stable order.
func sorting(params []types.Type, compare func(elements column, a, b int) int) fn.Impl {
	var order []int32
	return fn.Impl{Args: params, Result: params[0], KernelArgs: 1, Kernel: func(out column, args []column) error {
		source := args[0].Children[0]
		order = order[:0]
		for i := range out.Len() {
			if out.IsNull(i) {
				continue
			}
			first := len(order)
			for j, end := elements(args[0], i); j < end; j++ {
				order = append(order, int32(j))
			}
			slices.SortStableFunc(order[first:], func(a, b int32) int { return compare(source, int(a), int(b)) })
			out.Spans[i] = vector.Span{Start: uint32(first), Len: uint32(len(order) - first)}
		}
		out.Children[0].Gather(source, order)
		return nil
	}}
}

func bindSortArray(c *fn.Call) (fn.Impl, error) {
	if err := check(c, 1, 1, anArray); err != nil {
		return fn.Impl{}, err
	}
	t := typeOr(c, 0, types.Array(types.String))
	if t.Element().Kind == types.UnionKind {
		return fn.Impl{}, c.Mismatch(0, "an array of anything but unions")
	}
	if t.Element().IsText() {
		return sorting([]types.Type{t}, compareTexts), nil
	}
	return sorting([]types.Type{t}, compareElements), nil
}

func compareTexts(v column, a, b int) int {
	if v.HasNulls() {
		return compareElements(v, a, b)
	}
	return bytes.Compare(v.Bytes(a), v.Bytes(b))
}

// compareElements orders maps by their size, then their sorted keys, then the values of those.
func compareElements(v column, a, b int) int {
	if v.Type.Kind != types.MapKind || v.IsNull(a) || v.IsNull(b) {
		return vector.Compare(v, a, v, b)
	}
	byKey := func(row int) []int32 {
		from, to := elements(v, row)
		entries := vector.Sequence(nil, from, to)
		slices.SortFunc(entries, func(x, y int32) int { return compareElements(v.Children[0], int(x), int(y)) })
		return entries
	}
	xs, ys := byKey(a), byKey(b)
	order := cmp.Compare(len(xs), len(ys))
	for _, child := range v.Children {
		if order == 0 {
			order = slices.CompareFunc(xs, ys, func(x, y int32) int { return compareElements(child, int(x), int(y)) })
		}
	}
	return order
}

func bindSortArrayBy(c *fn.Call) (fn.Impl, error) {
	if err := c.Arity(2, fn.Many); err != nil {
		return fn.Impl{}, err
	}
	if t := c.Type(0); t.Kind != types.ArrayKind || t.Element().Kind != types.StructKind {
		return fn.Impl{}, c.Mismatch(0, "an array of structs")
	}
	var keys []int
	direction := 1
	for i := 1; i < len(c.Args); i++ {
		name, err := constantText(c, i)
		if err != nil {
			return fn.Impl{}, err
		}
		field := slices.IndexFunc(c.Type(0).Element().Fields, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
		switch last := i > 1 && i == len(c.Args)-1; {
		case last && strings.EqualFold(name, "DESC"):
			direction = -1
		case last && strings.EqualFold(name, "ASC"):
		case field < 0:
			return fn.Impl{}, c.Errorf("%s has no field %s", c.Type(0).Element(), name)
		default:
			keys = append(keys, field)
		}
	}
	return sorting(c.Types(), func(structs column, a, b int) int {
		if structs.IsNull(a) || structs.IsNull(b) {
			return direction * vector.Compare(structs, a, structs, b)
		}
		for _, key := range keys {
			if order := compareElements(structs.Children[key], a, b); order != 0 {
				return direction * order
			}
		}
		return 0
	}), nil
}
