package bind

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// actionField names the number of the WHEN clause that takes a row, or -1. It is worked out once, below the share, so
// that the outputs agree on it whatever the conditions call.
const actionField = "ACTION"

// Merge binds a MERGE. As in Hive, its inserts come before its updates, and its deletes last.
func (env Env) Merge(s *syntax.Merge) (*Statement, error) {
	c, err := env.startChange("merge", s.Table, s.Alias)
	if err == nil {
		err = c.checkClauses(s)
	}
	changesRows := slices.ContainsFunc(s.Clauses, func(when syntax.MergeClause) bool { return !when.NotMatched })
	if err == nil && (changesRows || !c.can.Transactional) {
		err = c.requireRowIDs(s.Table.Pos)
	}
	if err != nil {
		return nil, err
	}
	common, err := c.match(s)
	if err != nil {
		return nil, err
	}
	outputs, err := c.newRows(common, s.Clauses)
	if err != nil {
		return nil, err
	}
	if changesRows {
		rows := common.read(c.ids)
		rows.node = filter(rows.node, []*eval.Expr{c.matched(rows)})
		deletes := c.deletes(rows, new(composer).call(eval.GreaterEqual, action(rows), integer(0)))
		deletes.Target.Unique = settings.MergeCardinalityCheck.Get(env.Settings)
		outputs = append(outputs, deletes)
	}
	return c.finish(outputs...), nil
}

// newRows is an output for each clause that inserts, and then for each that updates.
func (c *change) newRows(common *commonInput, clauses []syntax.MergeClause) (outputs []logical.Output, err error) {
	for _, inserts := range []bool{true, false} {
		for i, when := range clauses {
			var output logical.Output
			switch {
			case when.NotMatched != inserts || when.Delete:
				continue
			case inserts:
				output, err = c.inserted(c.taken(common, i), when)
			default:
				output, err = c.updated(c.taken(common, i), when.Update)
			}
			if err != nil {
				return nil, err
			}
			outputs = append(outputs, output)
		}
	}
	return outputs, nil
}

func (c *change) checkClauses(s *syntax.Merge) error {
	if c.can.MaxOutputs > 0 && len(s.Clauses) > c.can.MaxOutputs {
		return diag.Semanticf(0, s.Pos, "MERGE may have %d WHEN clauses at most", c.can.MaxOutputs)
	}
	takesAll := map[bool]bool{}
	for _, when := range s.Clauses {
		if takesAll[when.NotMatched] {
			return diag.Semanticf(0, s.Pos,
				"MERGE statement with two WHEN clauses of a kind requires AND <boolean predicate> on the first of them")
		}
		takesAll[when.NotMatched] = when.Condition == nil
	}
	return nil
}

// match joins the source to the target, and gives each row its action.
func (c *change) match(s *syntax.Merge) (*commonInput, error) {
	join := &syntax.Join{At: syntax.At{Pos: s.Pos}, Kind: syntax.InnerJoin, Left: s.Source, Right: c.ref, On: s.On}
	if slices.ContainsFunc(s.Clauses, func(when syntax.MergeClause) bool { return when.NotMatched }) {
		join.Kind = syntax.LeftJoin
	}
	k := c.newBlock(c.frame, scope{})
	k.hints = s.Hints
	rows, err := k.join(join)
	if err != nil {
		return nil, err
	}
	for _, source := range rows.scope.sources {
		for _, f := range source.fields {
			f.use() // a virtual column cannot be asked for through the projection below
		}
	}
	var subqueries subqueryList
	choice, err := c.choose(rows, s.Clauses, &subqueries)
	if err != nil {
		return nil, err
	}
	p := c.newProjection(subqueries.apply(rows.node))
	for _, column := range rows.node.Columns() {
		p.add(column.Name, column.Ref())
	}
	chosen := &field{name: actionField, expr: p.add("action", choice).Ref(), virtual: func() {}}
	rows.scope.sources = append(slices.Clip(rows.scope.sources), newSource("", []*field{chosen}))
	return &commonInput{c.newShare(p.node), rows.scope}, nil
}

// choose is the number of the first clause that applies to a row.
func (c *change) choose(rows relation, clauses []syntax.MergeClause, subqueries *subqueryList) (*eval.Expr, error) {
	calls := composer{}
	var cases []*eval.Expr
	for i, when := range clauses {
		applies, visible := c.matched(rows), rows.scope
		if when.NotMatched {
			if err := c.allowSourceNames(rows.scope, when); err != nil {
				return nil, err
			}
			applies, visible = calls.call(eval.Not, applies), c.sourceScope(rows)
		}
		if when.Condition != nil {
			in := c.newBlock(c.frame, visible).clause("WHEN")
			in.subqueries = subqueries
			condition, err := in.expr(when.Condition)
			if err == nil {
				condition, err = eval.CastTo(condition, types.Boolean)
			}
			if err != nil {
				return nil, at(when.Condition.Position(), err)
			}
			applies = calls.call(eval.And, applies, condition)
		}
		cases = append(cases, applies, integer(i))
	}
	choice := calls.call(eval.When, append(cases, integer(-1))...)
	return choice, calls.err
}

func (c *change) matched(rows relation) *eval.Expr {
	present := "input__file__name"
	if c.can.RowID != nil {
		present = c.can.RowID[0].Name
	}
	return new(composer).call(eval.IsNotNull, c.field(rows, present))
}

// sourceScope is what a clause sees of a row that has no match: a bare name is the source's, though the target has it too.
func (c *change) sourceScope(rows relation) scope {
	visible := scope{sources: rows.scope.sources, merged: map[*field]bool{}}
	for _, source := range visible.sources {
		for _, f := range source.fields {
			visible.merged[f] = rows.scope.merged[f] || source.alias == c.alias
		}
	}
	return visible
}

func action(rows relation) *eval.Expr {
	return rows.scope.sources[len(rows.scope.sources)-1].fields[0].use()
}

// taken reads the rows that one clause takes.
func (c *change) taken(common *commonInput, clause int) relation {
	rows := common.read(c.ids)
	rows.node = filter(rows.node, []*eval.Expr{new(composer).call(eval.Equal, action(rows), integer(clause))})
	return rows
}

// inserted is the output of a WHEN NOT MATCHED clause.
func (c *change) inserted(rows relation, when syntax.MergeClause) (logical.Output, error) {
	written := &syntax.Target{Table: c.ref.Name, Columns: when.Columns}
	target := &logical.Target{Table: c.table}
	slots := writtenColumns(target)
	given, err := givenColumns(written, target, slots)
	if err != nil {
		return logical.Output{}, err
	}
	if len(given) != len(when.Values) {
		return logical.Output{}, columnCountError(written, target, len(given), len(when.Values))
	}
	row := make([]syntax.Expr, len(slots))
	for i, slot := range given {
		row[slot] = when.Values[i]
	}
	var subqueries subqueryList
	in := c.newBlock(c.frame, c.sourceScope(rows)).clause("VALUES")
	in.subqueries = &subqueries
	values := make([]*eval.Expr, len(slots))
	for i, column := range slots {
		if values[i], err = c.valueOf(in, row[i], column); err != nil {
			return logical.Output{}, err
		}
	}
	output, err := c.write(subqueries.apply(rows.node), values, target, c.ref.Pos)
	for i := range output.Given {
		output.Given[i].Name = strings.ToLower(columnName(row[i]))
	}
	return output, err
}
