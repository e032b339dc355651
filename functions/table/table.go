// Package table declares the table functions.
//
// Each first says how many rows every input row gives, and then makes whichever of those it is asked for. So the caller
// can cut a huge array into batches, and add the rows of LATERAL VIEW OUTER, with no help from the function.
package table

import (
	"slices"
	"strconv"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

var expansions = []functions.Table{{
	Name: "explode", Arity: functions.Takes(1, 1), Bind: bindExplode,
	Doc:      "explode(a) gives a row for each element of an array, or each key and value of a map.",
	Examples: functions.Examples{{"SELECT explode(array(1, 2))", "1\n2"}, {"SELECT explode(map('a', 1))", "a\t1"}},
}, {
	Name: "posexplode", Arity: functions.Takes(1, 1), Bind: bindPosexplode,
	Doc:      "posexplode(a) is explode(a) with each element's position, from 0, before it.",
	Examples: functions.Examples{{"SELECT posexplode(array('a', 'b'))", "0\ta\n1\tb"}},
}, {
	Name: "inline", Arity: functions.Takes(1, 1), Bind: bindInline,
	Doc:      "inline(a) gives a row for each struct of an array, with a column for each field.",
	Examples: functions.Examples{{"SELECT inline(array(struct(1, 'a'), struct(2, 'b')))", "1\ta\n2\tb"}},
}, {
	Name: "stack", Arity: functions.Takes(2, functions.Many), Bind: bindStack, Doc: "stack(n, a, b, …) lays its values out in n rows.",
	Examples: functions.Examples{{"SELECT stack(2, 'a', 1, 'b', 2)", "a\t1\nb\t2"}},
}, {
	Name: "replicate_rows", Arity: functions.Takes(2, functions.Many), Bind: bindReplicate,
	Doc:      "replicate_rows(n, a, …) gives n rows, each with all its arguments.",
	Examples: functions.Examples{{"SELECT replicate_rows(2, 'a')", "2\ta\n2\ta"}},
}, {
	Name: "get_sql_schema", Arity: functions.Takes(1, 1), Extension: dialect.Hive4Function("get_sql_schema", "DESCRIBE a view of the query."),
	Doc:      "get_sql_schema(query) gives the name and the type of each column of a query, which is a constant string. It reads no rows.",
	Examples: functions.Examples{{"SELECT get_sql_schema('select 1 AS n, 2.5')", "n\tint\n_c1\tdecimal(2,1)"}},
	Bind: func(c *functions.Call) (functions.TableImpl, error) { // the binder spells a good call out
		return functions.TableImpl{}, c.Mismatch(0, "a constant string")
	},
}}

func init() { functions.Register(expansions, tuples, paths) }

// numbered is columns of the given types, named by a prefix and their positions.
func numbered(prefix string, list []types.Type) []types.Field {
	columns := make([]types.Field, len(list))
	for i, t := range list {
		columns[i] = types.Field{Name: prefix + strconv.Itoa(i), Type: t}
	}
	return columns
}

// always is the Count of a function that gives n rows whatever its arguments.
func always(n int64) func(counts []int64, _ []*vector.Vector) {
	return func(counts []int64, _ []*vector.Vector) {
		for i := range counts {
			counts[i] = n
		}
	}
}

// elementwise gives a row for each element of an array or map, which fill makes from the elements' positions.
func elementwise(
	t types.Type, columns []types.Field, fill func(out, elements []*vector.Vector, positions, ordinals []int32),
) functions.TableImpl {
	var positions []int32
	return functions.TableImpl{
		Args: []types.Type{t}, Columns: columns,
		Count: func(counts []int64, args []*vector.Vector) {
			for i, span := range args[0].Spans {
				counts[i] = int64(span.Len) * vector.Bit(!args[0].IsNull(i))
			}
		},
		Fill: func(out, args []*vector.Vector, rows, ordinals []int32) error {
			positions = vector.Sized(positions, len(rows))
			for i, row := range rows {
				positions[i] = int32(args[0].Spans[row].Start) + ordinals[i]
			}
			fill(out, args[0].Children, positions, ordinals)
			return nil
		},
	}
}

func gatherAll(out, columns []*vector.Vector, positions, _ []int32) {
	for i, column := range columns {
		out[i].Gather(column, positions)
	}
}

// elementColumns names the parts of an array or a map.
func elementColumns(c *functions.Call, element, value string) ([]types.Field, error) {
	switch t := c.Type(0); t.Kind {
	case types.ArrayKind:
		return []types.Field{{Name: element, Type: t.Element()}}, nil
	case types.MapKind:
		return []types.Field{{Name: "key", Type: t.Key()}, {Name: value, Type: t.Element()}}, nil
	}
	return nil, c.Mismatch(0, "an array or a map")
}

func bindExplode(c *functions.Call) (functions.TableImpl, error) {
	columns, err := elementColumns(c, "col", "value")
	return elementwise(c.Type(0), columns, gatherAll), err
}

func bindPosexplode(c *functions.Call) (functions.TableImpl, error) {
	columns, err := elementColumns(c, "val", "val")
	columns = slices.Insert(columns, 0, types.Field{Name: "pos", Type: types.Int})
	return elementwise(c.Type(0), columns, func(out, elements []*vector.Vector, positions, ordinals []int32) {
		out[0].Reset(len(ordinals))
		for i, ordinal := range ordinals {
			out[0].Ints[i] = int64(ordinal)
		}
		gatherAll(out[1:], elements, positions, nil)
	}), err
}

func bindInline(c *functions.Call) (functions.TableImpl, error) {
	t := c.Type(0)
	if t.Kind != types.ArrayKind || t.Element().Kind != types.StructKind {
		return functions.TableImpl{}, c.Mismatch(0, "an array of structs")
	}
	return elementwise(t, t.Element().Fields, func(out, elements []*vector.Vector, positions, _ []int32) {
		structs := elements[0]
		gatherAll(out, structs.Children, positions, nil)
		if !structs.HasNulls() {
			return
		}
		for _, column := range out {
			column.Const = false
			for i, position := range positions {
				if structs.IsNull(int(position)) {
					column.SetNull(i)
				}
			}
		}
	}), nil
}

func bindReplicate(c *functions.Call) (functions.TableImpl, error) {
	params := c.Types()
	params[0] = types.BigInt
	return functions.TableImpl{
		Args: params, Columns: numbered("col", params),
		Count: func(counts []int64, args []*vector.Vector) {
			for i, n := range args[0].Ints {
				counts[i] = max(n, 0) * vector.Bit(!args[0].IsNull(i))
			}
		},
		Fill: func(out, args []*vector.Vector, rows, _ []int32) error {
			gatherAll(out, args, rows, nil)
			return nil
		},
	}, c.Require(0, "an integer", types.Type.IsInteger)
}

func bindStack(c *functions.Call) (functions.TableImpl, error) {
	n, ok := c.Constant(0, types.Int)
	if !ok || !c.Type(0).IsInteger() || n.Int < 1 {
		return functions.TableImpl{}, c.Mismatch(0, "a constant integer of at least 1")
	}
	params := c.Types()
	values := params[1:]
	columns := make([]types.Type, (len(values)-1)/int(n.Int)+1)
	for i, t := range values {
		column := &columns[i%len(columns)]
		common, ok := types.CommonForUnion(*column, t)
		if !ok {
			return functions.TableImpl{}, c.Mismatch(i+1, "of a type that agrees with "+column.String())
		}
		*column = common
	}
	for i := range values {
		values[i] = columns[i%len(columns)]
	}
	return functions.TableImpl{Args: params, Columns: numbered("col", columns), Count: always(n.Int), Fill: fillStack}, nil
}

func fillStack(out, args []*vector.Vector, rows, ordinals []int32) error {
	for c, column := range out {
		column.Reset(len(rows))
		for i, row := range rows {
			if arg := 1 + int(ordinals[i])*len(out) + c; arg < len(args) {
				column.Set(i, args[arg], int(row))
			} else {
				column.SetNull(i)
			}
		}
	}
	return nil
}
