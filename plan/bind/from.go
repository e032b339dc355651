package bind

import (
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// relation is a bound FROM clause, or a part of one.
type relation struct {
	node  logical.Node
	scope scope
}

func oneRow() logical.Node { return &logical.Values{Rows: [][]vector.Value{{}}} }

func (k *block) from(ref syntax.TableRef) (relation, error) {
	switch ref := ref.(type) {
	case nil:
		return relation{node: oneRow()}, nil
	case *syntax.Table:
		return k.table(ref)
	case *syntax.Derived:
		f := k.frame
		f.nested = true
		rows, err := k.query(ref.Query, f)
		if err != nil {
			return relation{}, err
		}
		return rows.as(k.ids, ref.Alias.Lower(), ref.Columns)
	case *syntax.Join:
		return k.join(ref)
	case *syntax.LateralView:
		return k.lateralView(ref)
	case *syntax.TableFunction:
		return k.partitionedFunction(ref)
	case *syntax.LeadingFrom:
		return k.common.read(k.ids), nil
	}
	return k.file(ref.(*syntax.File))
}

// over is a clause of this block that sees only part of FROM.
func (k *block) over(s scope, name string) clause { return k.newBlock(k.frame, s).clause(name) }

// partitionedFunction binds matchpath, or Hive's noop family, whose rows are its input's, partitioned and ordered.
func (k *block) partitionedFunction(ref *syntax.TableFunction) (relation, error) {
	matches := ref.Name == "matchpath"
	if !matches && functions.Find(ref.Name) != functions.Find("noop") {
		return relation{}, diag.Semanticf(diag.InvalidFunction, ref.Pos,
			"Invalid function '%s': it is not a partitioned table function", ref.Name)
	}
	input, err := k.from(ref.Input)
	if err != nil {
		return relation{}, err
	}
	keys := k.over(input.scope, "a table function")
	spec, err := keys.windowKeys(&syntax.Window{PartitionBy: ref.PartitionBy, OrderBy: ref.OrderBy})
	if err != nil {
		return relation{}, err
	}
	keys.askNullOrder(input.node)
	sort := &logical.Sort{Input: input.node, DistributeBy: spec.PartitionBy}
	for _, e := range spec.PartitionBy {
		sort.Keys = append(sort.Keys, eval.SortKey{Expr: e})
	}
	sort.Keys = append(sort.Keys, spec.OrderBy...)
	if len(sort.Keys) > 0 {
		sort.Total, input.node = len(sort.DistributeBy) == 0, sort
	}
	if matches {
		return matchPath(k, ref, input, spec.PartitionBy)
	}
	if ref.Alias.Name != "" {
		var fields []*field
		for _, f := range input.scope.star() {
			fields = append(fields, &field{name: f.name, expr: f.expr})
		}
		input.scope = scopeOf(newSource(ref.Alias.Lower(), fields))
	}
	return input, nil
}
