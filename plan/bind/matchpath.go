package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/functions/table"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// matchPath binds matchpath over rows that are already in order. Each partition becomes arrays, in which a table function
// finds the paths.
//
//	input, Aggregate (collect_list), Generate (tpath), Project (the first row of tpath), Project (the select list)
func matchPath(k *block, ref *syntax.TableFunction, input relation, partitionBy []*eval.Expr) (relation, error) {
	args, err := k.over(input.scope, "a table function").exprs(ref.Args)
	if err != nil {
		return relation{}, err
	}
	marks, conditions, err := pathSteps(args, ref.Pos)
	if err != nil {
		return relation{}, err
	}
	calls, fields := composer{}, input.scope.star()
	var named []*eval.Expr
	for _, f := range fields {
		named = append(named, eval.Constant(vector.StringValue(f.name)), f.expr)
	}
	partitions := &logical.Aggregate{Input: input.node, Keys: partitionBy}
	for _, key := range partitionBy {
		partitions.KeyOutputs = append(partitions.KeyOutputs, k.ids.New("", key.Type))
	}
	for _, e := range []*eval.Expr{calls.call("named_struct", named...), calls.call("array", conditions...)} {
		if calls.err != nil {
			return relation{}, at(ref.Pos, calls.err)
		}
		list, err := eval.Binder{}.Aggregate("collect_list", []*eval.Expr{e}, false)
		if err != nil {
			return relation{}, at(ref.Pos, err)
		}
		partitions.Calls, partitions.CallOutputs = append(partitions.Calls, list), append(partitions.CallOutputs, k.ids.New("", list.Type))
	}
	path := k.ids.New("tpath", partitions.CallOutputs[0].Type)
	firsts := k.newProjection(&logical.Generate{
		Input: partitions, Name: ref.Name, Outputs: []logical.Column{path},
		Args: slices.Concat([]*eval.Expr{eval.Constant(vector.StringValue(marks))}, logical.Refs(partitions.CallOutputs)),
	})
	for _, f := range fields {
		first := calls.call(".", calls.call("index", path.Ref(), integer(0)), eval.Constant(vector.StringValue(f.name)))
		if calls.err != nil {
			return relation{}, at(ref.Pos, calls.err)
		}
		firsts.add(f.name, first)
	}
	firsts.add(path.Name, path.Ref())
	return selectFromPaths(k, ref, firsts.node, args[len(args)-1].Value.Text)
}

// pathSteps reads the pattern and the symbols, and gives a mark and a condition for each step.
func pathSteps(args []*eval.Expr, pos diag.Pos) (marks string, conditions []*eval.Expr, _ error) {
	misuse := diag.Semanticf(0, pos, "matchpath takes a pattern, pairs of a symbol and its condition, and a select list").
		WithHint("All but the conditions must be constant strings.")
	if len(args) < 4 || len(args)%2 != 0 {
		return "", nil, misuse
	}
	symbols := map[string]*eval.Expr{}
	for i, arg := range args {
		switch isCondition := i > 0 && i%2 == 0; {
		case isCondition && arg.Type.Kind == types.BooleanKind:
			symbols[strings.ToLower(args[i-1].Value.Text)] = arg
		case isCondition || arg.Kind != eval.ConstantKind || arg.Type.Kind != types.StringKind:
			return "", nil, misuse
		}
	}
	var steps []byte
	for step := range strings.SplitSeq(args[0].Value.Text, ".") {
		mark := byte(table.Once)
		if last := len(step) - 1; last >= 0 && (step[last] == table.AnyTimes || step[last] == table.OnceOrMore) {
			step, mark = step[:last], step[last]
		}
		condition := symbols[strings.ToLower(step)]
		if condition == nil {
			return "", nil, diag.Semanticf(0, pos, "Unknown Symbol '%s' in the pattern of matchpath", step)
		}
		steps, conditions = append(steps, mark), append(conditions, condition)
	}
	return string(steps), conditions, nil
}

// selectFromPaths binds the select list that matchpath is given as text, with or without the word SELECT.
func selectFromPaths(k *block, ref *syntax.TableFunction, paths logical.Node, list string) (relation, error) {
	if words := strings.Fields(list); len(words) == 0 || !strings.EqualFold(words[0], "select") {
		list = "select " + list
	}
	statement, err := syntax.Parse(list)
	var s *syntax.Select
	if query, ok := statement.(*syntax.Query); ok && query != nil {
		s, _ = query.Body.(*syntax.Select)
	}
	if s == nil || s.From != nil || s.Where != nil {
		return relation{}, diag.Semanticf(0, ref.Pos, "The last argument of matchpath is no select list: %v", cmp.Or[any](err, list))
	}
	for i := range s.Items {
		if item := &s.Items[i]; columnName(item.Expr) == "" {
			item.Alias.Name = cmp.Or(item.Alias.Name, "matchpath_col_"+strconv.Itoa(i))
		}
	}
	rows, err := k.newBlock(k.frame, scopeOf(newSource("", fieldsOf(paths.Columns())))).selectList(paths, s, syntax.Ordering{})
	if err != nil {
		return relation{}, diag.Semanticf(0, ref.Pos, "In the select list of matchpath: %v", err)
	}
	return rows.as(k.ids, ref.Alias.Lower(), nil)
}
