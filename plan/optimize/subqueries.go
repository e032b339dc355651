package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// unnestSubqueries turns each subquery into a plain join, the innermost first.
//
//	SemiJoin(L, Filter(r.k = l.k, R)) => SemiJoin(L, R, r.k = l.k)
func (o *Optimizer) unnestSubqueries() (err error) {
	o.rewrite(func(n logical.Node) logical.Node {
		j, ok := n.(*logical.Join)
		if !ok || !j.Subquery || err != nil {
			return n
		}
		logical.Interrupt(o.env.Interrupted())
		if o.copied > maxCopied {
			err = diag.Semanticf(diag.UnsupportedSubquery, j.Pos,
				"Unsupported SubQuery Expression: correlated subqueries need copies of more than %d operators", maxCopied).
				WithHint("Write the innermost ones as joins.")
			return n
		}
		d := o.newDecorrelator(j)
		n = d.unnest(j)
		if d.domains != nil {
			if exact := d.withFloatsAsText(j); exact != nil {
				d = o.newDecorrelator(exact)
				n = d.unnest(exact)
			}
		}
		err = d.err
		return n
	})
	return err
}

func (d *decorrelator) unnest(j *logical.Join) logical.Node {
	c := *j
	c.Subquery = false
	onlyExistence := j.Kind != logical.SingleJoin && len(j.On)+len(j.In) == 0
	if onlyExistence {
		c.Right = anyRows(c.Right)
	}
	if d.correlated(c.Right) {
		if row, ok := asAggregateRow(c.Right); ok {
			return d.joinAggregateRow(&c, row)
		}
		right := d.flatten(c.Right)
		c.Left, c.Right, c.On = d.left, right.node, slices.Concat(c.On, right.terms)
	} else if onlyExistence {
		c.Right = &logical.Limit{Input: c.Right, Count: 1}
	}
	switch {
	case c.Kind == logical.SingleJoin:
		return d.scalarJoin(&c)
	case len(c.In) > 0:
		return d.nullAwareMark(&c)
	}
	return &c
}

// anyRows strips what cannot change whether there is a row.
func anyRows(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Project, *logical.Sort, *logical.Window:
		return anyRows(n.Inputs()[0])
	case *logical.Limit:
		if n.Offset == 0 && n.Count > 0 {
			return anyRows(n.Input)
		}
	case *logical.Aggregate:
		if len(n.Keys) > 0 && n.Sets == nil {
			return anyRows(n.Input)
		}
	}
	return n
}

// scalarJoin picks the plainest join that gives a scalar subquery's value.
func (o *Optimizer) scalarJoin(j *logical.Join) logical.Node {
	switch {
	case len(j.On) == 0 && oneRow(j.Right):
		j.Kind = logical.InnerJoin
	case o.matchesOnce(j):
		j.Kind = logical.LeftJoin
	case len(j.On) == 0:
		// Checked once, the value is a relation of one row that may be joined in any order.
		checked := *j
		checked.Left = &logical.Values{Rows: [][]vector.Value{{}}}
		j.Kind, j.Right = logical.InnerJoin, &checked
	}
	return j
}

// aggregateRow is a subquery that computes at most one row from an aggregate with no GROUP BY.
type aggregateRow struct {
	aggregate *logical.Aggregate
	columns   logical.Substitution // the subquery's, from the aggregate's
	having    []*eval.Expr
}

func asAggregateRow(n logical.Node) (row aggregateRow, ok bool) {
	switch n := n.(type) {
	case *logical.Aggregate:
		return aggregateRow{aggregate: n}, isScalar(n)
	case *logical.Sort:
		return asAggregateRow(n.Input)
	case *logical.Limit:
		row, ok = asAggregateRow(n.Input)
		return row, ok && n.Offset == 0 && n.Count > 0
	case *logical.Filter:
		row, ok = asAggregateRow(n.Input)
		row.having = append(row.having, row.columns.Exprs(n.Terms)...)
		return row, ok && lists.All(n.Terms, movable)
	case *logical.Project:
		row, ok = asAggregateRow(n.Input)
		row.columns = logical.Substitute(n.Outputs, row.columns.Exprs(n.Exprs))
		return row, ok && lists.All(n.Exprs, movable)
	}
	return row, false
}

// joinAggregateRow groups by the correlated keys, and finishes the subquery after the join, where it also sees the
// rows that have no group. Finished before the join, count(*) + 1 would be NULL for them, and not 1.
//
//	SingleJoin(L, Project(f(n), Aggregate(n = count(*), Filter(r.k = l.k, R))))
//	=> Project(f(coalesce(n, 0)), LeftJoin(L, Aggregate(n = count(*) BY r.k, R), r.k = l.k))
func (d *decorrelator) joinAggregateRow(j *logical.Join, row aggregateRow) logical.Node {
	groups, results := d.optionalGroups(row.aggregate)
	calls := logical.Substitute(row.aggregate.CallOutputs, results)
	finish := func(exprs []*eval.Expr) []*eval.Expr { return calls.Exprs(row.columns.Exprs(exprs)) }
	joined := &logical.Join{Kind: logical.LeftJoin, Left: d.left, Right: groups.node, On: groups.terms, Pos: j.Pos}
	terms := slices.Concat(calls.Exprs(row.having), finish(j.On))
	found := eval.Bool(true)
	if len(terms) > 0 {
		found = eval.Predicate(eval.Coalesce, eval.AndOf(terms...), eval.Bool(false))
	}
	switch j.Kind {
	case logical.SemiJoin:
		return keep(filter(joined, terms...), d.left.Columns())
	case logical.AntiJoin:
		return keep(filter(joined, eval.Predicate(eval.Not, found)), d.left.Columns())
	case logical.MarkJoin:
		mark := found
		if len(j.In) > 0 {
			equal := eval.Predicate(eval.Coalesce, eval.AndOf(finish(j.In)...), eval.Bool(false))
			unknown := eval.Predicate(eval.Coalesce, eval.AndOf(finish(j.Unknown)...), eval.Bool(false))
			mark = eval.AndOf(found, threeValued(equal, unknown))
		}
		return extend(joined, []logical.Column{j.Mark}, []*eval.Expr{mark})
	}
	values := finish(logical.Refs(j.Right.Columns()))
	if len(terms) > 0 {
		values = lists.Map(values, func(e *eval.Expr) *eval.Expr { return call(eval.When, e.Type, found, e, null(e.Type)) })
	}
	return extend(joined, j.Right.Columns(), values)
}

// nullAwareMark spells out the three values of x IN (SELECT y …) with two plain marks:
//
//	found   = EXISTS (… x = y)
//	unknown = EXISTS (… x IS NULL OR y IS NULL)
//	mark    = found OR (unknown AND NULL)
//
// The second join has no key of its own, so it reads R reduced to whether y is NULL: two rows at most for each
// correlated key. Under NOT, both become anti joins.
func (o *Optimizer) nullAwareMark(j *logical.Join) logical.Node {
	first, second, inSecond := o.twice(j.Right)
	found := *j
	found.Right, found.On, found.In, found.Unknown = first, slices.Concat(j.On, j.In), nil, nil
	found.Mark = o.plan.IDs.New("_found", types.Boolean)

	terms := inSecond.Exprs(slices.Concat(j.On, j.Unknown))
	right := logical.Yields(second)
	var parts []*eval.Expr
	for _, term := range terms {
		parts = appendPartsOn(parts, term, right)
	}
	unknown := found
	unknown.Left, unknown.Mark = &found, o.plan.IDs.New("_unknown", types.Boolean)
	if len(parts) == 0 {
		unknown.Right, unknown.On = &logical.Limit{Input: second, Count: 1}, terms
	} else {
		reduced := o.distinct(second, parts)
		unknown.Right = reduced
		unknown.On = lists.Map(terms, func(term *eval.Expr) *eval.Expr { return replaceParts(term, parts, reduced.KeyOutputs) })
	}
	return extend(&unknown, []logical.Column{j.Mark}, []*eval.Expr{threeValued(found.Mark.Ref(), unknown.Mark.Ref())})
}

func threeValued(found, unknown *eval.Expr) *eval.Expr {
	return eval.OrOf(found, eval.AndOf(unknown, null(types.Boolean)))
}

// appendPartsOn collects the largest parts of e that read nothing but the columns.
func appendPartsOn(parts []*eval.Expr, e *eval.Expr, columns logical.Set) []*eval.Expr {
	if columns.Covers(e) {
		if columns.Touches(e) && !contains(parts, e) {
			parts = append(parts, e)
		}
		return parts
	}
	for _, arg := range e.Args {
		parts = appendPartsOn(parts, arg, columns)
	}
	return parts
}

// replaceParts reads each of the parts from the column in the same position.
func replaceParts(e *eval.Expr, parts []*eval.Expr, columns []logical.Column) *eval.Expr {
	if i := indexOf(parts, e); i >= 0 {
		return columns[i].Ref()
	}
	return e.WithArgs(lists.Map(e.Args, func(arg *eval.Expr) *eval.Expr { return replaceParts(arg, parts, columns) }))
}
