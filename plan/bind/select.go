package bind

import (
	"cmp"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
)

// block is one SELECT while it is being bound.
type block struct {
	*binder
	frame
	scope   scope
	input   logical.Node // FROM, once it is bound
	where   []*eval.Expr // the terms of WHERE that hold no subquery
	hints   []syntax.Hint
	group   *grouping // nil unless the block aggregates
	windows windowSet
	aliases map[string][]*eval.Expr // the select list, by name

	unplaced   []unplacedNulls
	correlated bool // it has read a column of a query around it
}

func (b *binder) newBlock(f frame, s scope) *block { return &block{binder: b, frame: f, scope: s} }

// selectBlock binds a SELECT and its ORDER BY, into these operators from the bottom up:
//
//	FROM, Filter (WHERE), Aggregate, Filter (HAVING), Window, Filter (QUALIFY), Project, Aggregate (DISTINCT), Sort
func (b *binder) selectBlock(s *syntax.Select, ordering syntax.Ordering, f frame) (result, error) {
	if err := b.countSource(s.Pos); err != nil {
		return result{}, err
	}
	k := b.newBlock(f, scope{})
	k.hints = s.Hints
	node, err := k.fromWhere(s)
	if err != nil {
		return result{}, err
	}
	if s.Transform != nil {
		return k.selectTransform(node, s, ordering)
	}
	if call := k.generatorIn(s.Items); call != nil {
		return k.selectGenerator(node, s, call, ordering)
	}
	return k.selectList(node, s, ordering)
}

// selectList binds the clauses after WHERE.
func (k *block) selectList(node logical.Node, s *syntax.Select, ordering syntax.Ordering) (result, error) {
	items, err := k.expandItems(s)
	if err != nil {
		return result{}, err
	}
	if err := k.prepare(s, items, ordering); err != nil {
		return result{}, err
	}
	var subqueries subqueryList
	if err := k.bindItems(items, &subqueries); err != nil {
		return result{}, err
	}
	renameEarlierWindows(k, items)
	if s == k.trimmed {
		k.trimDecimals(items, s.Pos)
	}
	keys, err := k.sortKeys(ordering, items, &subqueries)
	if err != nil {
		return result{}, err
	}
	if node, err = k.groupsAndWindows(node, s, &subqueries); err != nil {
		return result{}, err
	}
	return k.projectAndSort(node, items, keys, s.Distinct)
}

func (k *block) fromWhere(s *syntax.Select) (logical.Node, error) {
	from, err := k.from(s.From)
	if err != nil {
		return nil, err
	}
	k.scope, k.input = from.scope, from.node
	where, err := k.clause("WHERE").condition(s.Where)
	k.where = where.plain
	return where.apply(from.node), err
}

// prepare binds what the select list may refer to: named windows and the keys of GROUP BY.
func (k *block) prepare(s *syntax.Select, items []item, ordering syntax.Ordering) error {
	if err := k.windows.define(s.Windows); err != nil {
		return err
	}
	if s.GroupBy == nil && !k.aggregates(s, ordering) {
		if s.Having != nil && !s.Distinct {
			return diag.Semanticf(0, s.Having.Position(), "HAVING specified without GROUP BY").WithHint("Filter rows with WHERE.")
		}
		return nil
	}
	if s.Distinct && s.GroupBy != nil {
		for _, item := range s.Items {
			if star, ok := item.Expr.(*syntax.Star); ok {
				return diag.Semanticf(diag.DistinctWithGroupBy, star.Pos, "SELECT DISTINCT * and GROUP BY can not be in the same query")
			}
		}
	}
	return k.groupBy(s.GroupBy, items)
}

// groupsAndWindows binds HAVING and QUALIFY, the last clauses that can add aggregates or windows, and then puts
// the operators for those on the input. The subqueries are those of the select list and of ORDER BY.
func (k *block) groupsAndWindows(input logical.Node, s *syntax.Select, subqueries *subqueryList) (logical.Node, error) {
	c := k.afterGrouping("HAVING", nil)
	c.aliasRule, c.allowsWindows = aliasesUnlessKey, false
	having, err := c.condition(s.Having)
	if err := cmp.Or(err, k.allowHaving(s.Having)); err != nil {
		return nil, err
	}
	if s.Qualify != nil {
		if err := k.dialect(s.Qualify.Position()).Allow(dialect.Qualify); err != nil {
			return nil, err
		}
	}
	c = k.afterGrouping("QUALIFY", nil)
	c.aliasRule = aliasesUnlessKey
	qualify, err := c.condition(s.Qualify)
	if err != nil {
		return nil, err
	}
	if s.Qualify != nil && len(k.windows.nodes) == 0 {
		return nil, diag.Semanticf(0, s.Qualify.Position(), "QUALIFY needs a window function, in its condition or in the select list")
	}
	if k.group != nil {
		input = k.group.apply(input)
	}
	// HAVING may name an item of the select list that holds a subquery, so those joins come first.
	input = having.apply(subqueries.apply(input))
	input = k.windows.apply(qualify.subqueries.apply(input))
	k.askNullOrder(input)
	return filter(input, append(qualify.plain, qualify.joined...)), nil
}
