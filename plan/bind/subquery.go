package bind

import (
	"cmp"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/plan/logical"
)

// subqueryList holds the joins that compute a clause's subqueries, until the rows on their left exist.
type subqueryList []*logical.Join

func (l subqueryList) apply(input logical.Node) logical.Node {
	for _, join := range l {
		join.Left, input = input, join
	}
	return input
}

// subquery binds a query that may read this clause's columns, and returns the join that will bring in its rows.
func (c clause) subquery(q *syntax.Query, kind logical.JoinKind, pos diag.Pos) (*logical.Join, result, error) {
	if c.subqueries == nil {
		return nil, result{}, diag.Semanticf(diag.UnsupportedSubquery, pos,
			"Unsupported SubQuery Expression: a subquery cannot stand in %s", c.name)
	}
	outer := c
	outer.aliasRule = noAliases
	f := c.frame
	f.outer, f.nested, f.scalar = &outer, false, kind == logical.SingleJoin
	rows, err := c.query(q, f)
	if err != nil {
		return nil, result{}, err
	}
	join := &logical.Join{Kind: kind, Right: rows.node, Subquery: true, Pos: c.place(pos)}
	if kind == logical.MarkJoin {
		join.Mark = c.ids.New("found", types.Boolean)
	}
	*c.subqueries = append(*c.subqueries, join)
	return join, rows, nil
}

func (c clause) scalarSubquery(written *syntax.Subquery) (*eval.Expr, error) {
	_, rows, err := c.subquery(written.Query, logical.SingleJoin, written.Pos)
	if err != nil {
		return nil, err
	}
	if len(rows.columns) != 1 {
		return nil, diag.Semanticf(diag.InvalidSubquery, written.Pos,
			"Invalid SubQuery expression: a subquery used as a value must have one column, not %d", len(rows.columns))
	}
	return rows.columns[0].Ref(), nil
}

func (c clause) exists(written *syntax.Exists) (*eval.Expr, error) {
	c.outerReads = new(int)
	join, _, err := c.subquery(written.Query, logical.MarkJoin, written.Pos)
	if err != nil {
		return nil, err
	}
	s, isSelect := written.Query.Body.(*syntax.Select)
	if isSelect && *c.outerReads > 0 && s.GroupBy == nil && s.Having == nil && c.aggregates(s, syntax.Ordering{}) &&
		c.dialect(written.Pos).Has(dialect.RefusesExistsOnTotal) {
		return nil, diag.Semanticf(diag.InvalidSubquery, written.Pos,
			"Invalid SubQuery expression: an EXISTS on a subquery with an aggregate and no GROUP BY is always true").
			WithHint("Select 1 in place of the aggregate.")
	}
	return join.Mark.Ref(), nil
}

func (c clause) inQuery(written *syntax.InQuery) (*eval.Expr, error) {
	// The operand comes first, so that the join of a subquery inside it lies below this one.
	operands := []syntax.Expr{written.Operand}
	if row, ok := written.Operand.(*syntax.Call); ok && row.Name == "struct" && !selectsOne(written.Query) {
		operands = row.Args
	}
	left := c
	left.name, left.allowsWindows = "the operand of IN (SELECT …)", false
	values := make([]*eval.Expr, len(operands))
	for i, operand := range operands {
		var err error
		if values[i], err = left.grouped(operand); err != nil {
			return nil, err
		}
	}
	join, rows, err := c.subquery(written.Query, logical.MarkJoin, written.Pos)
	if err != nil {
		return nil, err
	}
	if len(rows.columns) != len(values) {
		return nil, diag.Semanticf(diag.InvalidSubquery, written.Pos,
			"Invalid SubQuery expression: IN compares %d value(s) with a subquery of %d columns", len(values), len(rows.columns))
	}
	for i, value := range values {
		equal, err := c.callAt(written.Pos, eval.Equal, value, rows.columns[i].Ref())
		selected := rows.columns[i].Type
		err = cmp.Or(err, c.checkTimeCompared(value.Type, selected, written.Pos),
			c.dialect(written.Pos).AllowIf(keysDiffer(value.Type, selected), dialect.MixedJoinKeys))
		if err != nil {
			return nil, err
		}
		// As in Hive, NULLs are looked for before the comparison converts its operands.
		calls := composer{}
		unknown := []*eval.Expr{calls.call(eval.IsNull, value), calls.call(eval.IsNull, rows.columns[i].Ref())}
		if calls.err != nil {
			return nil, at(written.Pos, calls.err)
		}
		if len(values) > 1 {
			unknown = append(unknown, equal)
		}
		join.In, join.Unknown = append(join.In, equal), append(join.Unknown, eval.OrOf(unknown...))
	}
	return c.negated(written.Not, join.Mark.Ref(), written.Pos)
}

// selectsOne reports whether a query plainly has one column.
func selectsOne(q *syntax.Query) bool {
	s, ok := q.Body.(*syntax.Select)
	if !ok || len(s.Items) != 1 {
		return false
	}
	_, star := s.Items[0].Expr.(*syntax.Star)
	return !star
}
