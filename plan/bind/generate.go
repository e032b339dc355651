package bind

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// generate binds a call of a table function, whose columns take the given names if there are any.
func (c clause) generate(call *syntax.Call, names []syntax.Ident) (*logical.Generate, error) {
	args, err := c.arguments(call)
	if err != nil {
		return nil, err
	}
	for i, arg := range args {
		if args[i], err = c.regroup(arg); err != nil {
			return nil, err
		}
	}
	if err := c.allowCall(call, args); err != nil {
		return nil, err
	}
	if c.function(call) == functions.Find("get_sql_schema") && len(args) == 1 && args[0].Kind == eval.ConstantKind {
		if args[0], err = schemaOf(c.block, args[0].Value.Text, call.Pos); err != nil {
			return nil, err
		}
		call = &syntax.Call{At: call.At, Name: "inline"}
	}
	args, columns, err := c.tableColumns(call, args, len(names))
	if err != nil {
		return nil, at(call.Pos, err)
	}
	if names != nil && len(names) != len(columns) {
		return nil, diag.Semanticf(diag.GeneratorAliasCount, names[0].Pos, "The number of aliases supplied in the AS clause does not match "+
			"the number of columns output by the UDTF: expected %d aliases but got %d", len(columns), len(names))
	}
	node := &logical.Generate{Name: c.function(call).About().Name, Args: args}
	taken := map[string]bool{}
	for i, column := range columns {
		name := syntax.Ident{Name: column.Name, Pos: call.Pos}
		if names != nil {
			name = names[i]
		}
		if taken[name.Lower()] {
			return nil, diag.Semanticf(diag.DuplicateAlias, name.Pos, "Column alias already exists: %s", name.Name)
		}
		taken[name.Lower()] = true
		node.Outputs = append(node.Outputs, c.ids.New(name.Lower(), column.Type))
	}
	return node, nil
}

// schemaOf is an array with the name and the type of each column of a query.
func schemaOf(k *block, text string, pos diag.Pos) (*eval.Expr, error) {
	if err := k.dialect(pos).Allow(functions.Find("get_sql_schema").(*functions.Table).Extension); err != nil {
		return nil, err
	}
	statement, err := syntax.Parse(text)
	var rows result
	if query, ok := statement.(*syntax.Query); ok && err == nil {
		b, f := k.start()
		b.views = k.views // one of which may name itself in the text
		rows, err = b.query(query, f)
	}
	if err != nil {
		return nil, diag.Semanticf(0, pos, "In the query of get_sql_schema: %v", err)
	}
	entry := types.Struct(types.Field{Name: "col_name", Type: types.String}, types.Field{Name: "col_type", Type: types.String})
	return eval.Constant(vector.Value{Type: types.Array(entry), Items: lists.Map(rows.schema(), func(column catalog.Column) vector.Value {
		return vector.Value{Type: entry, Items: []vector.Value{vector.StringValue(column.Name), vector.StringValue(column.Type.String())}}
	})}), nil
}

func (k *block) lateralView(view *syntax.LateralView) (relation, error) {
	input, err := k.from(view.Input)
	if err != nil {
		return relation{}, err
	}
	node, err := k.over(input.scope, "LATERAL VIEW").generate(view.Call, view.Columns)
	if err != nil {
		return relation{}, err
	}
	node.Input, node.Outer = input.node, view.Outer
	// Unlike a table, a lateral view may repeat an alias, and then adds its columns to that source.
	alias, fields, sources := view.Alias.Lower(), fieldsOf(node.Outputs), slices.Clone(input.scope.sources)
	if i := slices.Index(sources, input.scope.source(alias)); i >= 0 {
		sources[i] = newSource(alias, slices.Concat(sources[i].fields, fields))
	} else {
		sources = append(sources, newSource(alias, fields))
	}
	return relation{node, scope{sources: sources, merged: input.scope.merged}}, nil
}

// generatorIn returns the call of a table function that leads a select list, or nil.
func (k *block) generatorIn(items []syntax.SelectItem) *syntax.Call {
	if call, ok := items[0].Expr.(*syntax.Call); ok {
		switch k.function(call).(type) {
		case *functions.Table:
			return call
		case *functions.Broken, *functions.Unknown:
			if len(items) == 1 && len(items[0].Aliases) > 1 { // only a table function takes several names
				return call
			}
		}
	}
	return nil
}

// selectGenerator binds SELECT explode(…), whose rows are the function's alone.
func (k *block) selectGenerator(input logical.Node, s *syntax.Select, call *syntax.Call, ordering syntax.Ordering) (result, error) {
	if err := checkGenerator(s, call, ordering); err != nil {
		return result{}, err
	}
	if err := k.prepare(s, nil, syntax.Ordering{}); err != nil {
		return result{}, err
	}
	names := s.Items[0].Aliases
	if s.Items[0].Alias.Name != "" {
		names = []syntax.Ident{s.Items[0].Alias}
	}
	var subqueries subqueryList
	node, err := k.afterGrouping("SELECT", &subqueries).generate(call, names)
	if err != nil {
		return result{}, err
	}
	if node.Input, err = k.groupsAndWindows(input, s, &subqueries); err != nil {
		return result{}, err
	}
	rows := resultOf(node, node.Outputs)
	if s.Distinct {
		rows = k.distinct(rows)
	}
	return k.orderResult(rows, ordering, k.frame)
}

func checkGenerator(s *syntax.Select, call *syntax.Call, ordering syntax.Ordering) error {
	for _, rule := range []struct {
		broken  bool
		code    diag.Code
		message string
	}{
		{len(s.Items) > 1, diag.GeneratorNotAlone, "Only a single expression in the SELECT clause is supported with UDTF's"},
		{s.GroupBy != nil, diag.GeneratorGroupBy, "GROUP BY is not supported with a UDTF in the SELECT clause"},
		{len(ordering.SortBy) > 0, diag.GeneratorSortBy, "SORT BY is not supported with a UDTF in the SELECT clause"},
		{len(ordering.ClusterBy) > 0, diag.GeneratorClusterBy, "CLUSTER BY is not supported with a UDTF in the SELECT clause"},
		{len(ordering.DistributeBy) > 0, diag.GeneratorDistributeBy, "DISTRIBUTE BY is not supported with a UDTF in the SELECT clause"},
	} {
		if rule.broken {
			return lateralHint(diag.Semanticf(rule.code, call.Pos, "%s", rule.message), call)
		}
	}
	return nil
}

func lateralHint(err *diag.Error, call *syntax.Call) error {
	return err.WithHint("Move it to the FROM clause: LATERAL VIEW %s(…) v AS name.", call.Name)
}
