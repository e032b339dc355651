package bind

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
)

// A [functions.Unknown] is taken for the kind of function that suits the place of its call.

// unknownCall takes it for an aggregate if a scalar function could not have its arguments.
func (c clause) unknownCall(call *syntax.Call) (*eval.Expr, error) {
	if call.Distinct {
		return c.aggregate(call)
	}
	args, err := c.arguments(call)
	if err != nil {
		return nil, err
	}
	e, err := c.binderOf(call).Call(call.Name, args...)
	if err != nil {
		return nil, at(call.Pos, err)
	}
	if _, ungrouped := c.regroup(e); ungrouped != nil {
		return c.aggregate(call)
	}
	return e, nil
}

// tableColumns binds a table function. One whose columns are unknown has as many as it is given names.
func (c clause) tableColumns(call *syntax.Call, args []*eval.Expr, names int) ([]*eval.Expr, []types.Field, error) {
	b := c.binderOf(call)
	cast, columns, err := b.Table(call.Name, args)
	if err == nil || !b.IsUnknown(call.Name, args) {
		return cast, columns, err
	}
	columns = make([]types.Field, max(names, 1))
	for i := range columns {
		columns[i] = types.Field{Name: "col", Type: types.Unknown}
	}
	return args, columns, nil
}
