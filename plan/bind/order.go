package bind

import (
	"cmp"
	"errors"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
)

// sortKey is an entry of ORDER BY, SORT BY, DISTRIBUTE BY or CLUSTER BY, bound at the level of the select list.
type sortKey struct {
	eval.SortKey
	written            syntax.OrderItem
	total              bool // of ORDER BY
	sorts, distributes bool
}

func checkOrdering(q *syntax.Query) error {
	order, sort, distribute, cluster := len(q.OrderBy) > 0, len(q.SortBy) > 0, len(q.DistributeBy) > 0, len(q.ClusterBy) > 0
	for _, conflict := range []struct {
		found   bool
		code    diag.Code
		clauses string
	}{
		{cluster && distribute, diag.ClusterAndDistribute, "CLUSTER BY and DISTRIBUTE BY"},
		{order && distribute, diag.OrderAndDistribute, "ORDER BY and DISTRIBUTE BY"},
		{cluster && sort, diag.ClusterAndSort, "CLUSTER BY and SORT BY"},
		{order && sort, diag.OrderAndSort, "ORDER BY and SORT BY"},
	} {
		if conflict.found {
			return diag.Semanticf(conflict.code, q.Pos, "Cannot have both %s clauses", conflict.clauses)
		}
	}
	return nil
}

// writtenKeys lists the entries of all four clauses, not yet bound.
func (b *binder) writtenKeys(o syntax.Ordering) []sortKey {
	var keys []sortKey
	ascending := func(e syntax.Expr) syntax.OrderItem { return syntax.OrderItem{Expr: e, NullsFirst: true} }
	if len(o.OrderBy) > 0 && len(o.ClusterBy) > 0 { // Hive then sorts all the rows, but by CLUSTER BY's keys
		return lists.Map(o.ClusterBy, func(e syntax.Expr) sortKey { return sortKey{written: ascending(e), total: true, sorts: true} })
	}
	for _, entry := range o.OrderBy {
		keys = append(keys, sortKey{SortKey: b.direction(entry), written: entry, total: true, sorts: true})
	}
	for _, e := range o.ClusterBy {
		keys = append(keys, sortKey{written: ascending(e), sorts: true, distributes: true})
	}
	for _, e := range o.DistributeBy {
		keys = append(keys, sortKey{written: ascending(e), distributes: true})
	}
	for _, entry := range o.SortBy {
		keys = append(keys, sortKey{SortKey: b.direction(entry), written: entry, sorts: true})
	}
	return keys
}

// direction is a key's order, with no expression yet.
func (b *binder) direction(entry syntax.OrderItem) eval.SortKey {
	key := eval.SortKey{Descending: entry.Descending, NullsLast: entry.NullsLast}
	if !entry.NullsFirst && !entry.NullsLast {
		key.NullsLast = entry.Descending != (settings.DefaultNullsLast.Get(b.Settings) && b.dialect(diag.Pos{}).Has(dialect.NullsSortLast))
	}
	return key
}

func (k *block) sortKeys(o syntax.Ordering, items []item, subqueries *subqueryList) ([]sortKey, error) {
	c := k.afterGrouping("ORDER BY", subqueries)
	c.aliasRule = aliasesFirst
	positions := settings.OrderByPositionAlias.Get(k.Settings) || settings.GroupByOrderByPositionAlias.Get(k.Settings)
	keys := k.writtenKeys(o)
	for i := range keys {
		key := &keys[i]
		var err error
		if key.Expr, err = c.sortValue(key.written.Expr, items, key.total && positions); err != nil {
			if unknown := (*diag.Error)(nil); key.total && k.unordered && errors.As(err, &unknown) && unknown.Code == diag.InvalidTableOrColumn &&
				k.dialect(key.written.Expr.Position()).Has(dialect.IgnoresInnerOrder) {
				return nil, nil
			}
			return nil, err
		}
		k.noteNullOrder(key.written, key.Expr)
	}
	return keys, nil
}

// sortValue binds a key, which may be a position in the select list.
func (c clause) sortValue(written syntax.Expr, items []item, positions bool) (*eval.Expr, error) {
	if positions {
		it, err := position(written, items, diag.BadOrderByPosition, "Order By")
		if err != nil {
			return nil, err
		}
		if it != nil {
			return it.expr, nil
		}
	}
	return c.grouped(written)
}

// orderResult sorts the rows of a set operation or of a query in parentheses.
func (b *binder) orderResult(rows result, o syntax.Ordering, f frame) (result, error) {
	if len(b.writtenKeys(o)) == 0 {
		return rows, nil
	}
	k := b.newBlock(f, scopeOf(newSource("", fieldsOf(rows.logicalColumns()))))
	items := make([]item, len(rows.columns))
	for i, column := range rows.columns {
		items[i] = item{name: column.Name, table: column.table, expr: column.Ref()}
	}
	k.offerAliases(items)
	var subqueries subqueryList
	keys, err := k.sortKeys(o, items, &subqueries)
	if err != nil {
		return result{}, err
	}
	input := k.windows.apply(subqueries.apply(rows.node))
	k.askNullOrder(input)
	return k.projectAndSort(input, items, keys, false)
}

// projectAndSort computes the select list and sorts it. What ORDER BY needs beyond the list rides along unselected.
func (k *block) projectAndSort(input logical.Node, items []item, keys []sortKey, distinct bool) (result, error) {
	p := k.newProjection(input)
	rows := result{node: p.node, columns: make([]resultColumn, len(items))}
	for i, it := range items {
		rows.columns[i] = resultColumn{p.add(it.name, it.expr), it.table, it.field != nil && it.field.partitionKey}
	}
	if distinct {
		rows = k.distinct(rows)
	}
	if len(keys) == 0 {
		return rows, nil
	}
	list := newSelected(items, rows.columns)
	sort := &logical.Sort{Input: rows.node}
	for _, key := range keys {
		e, complete := list.express(key.Expr, p.input)
		if !complete && (distinct || !key.total) || key.sorts && key.distributes && list.renames(key) {
			return result{}, notSelected(key, items, distinct)
		}
		if !complete {
			e = list.extend(p, e)
		}
		key.Expr, sort.Total = e, key.total
		if key.distributes {
			sort.DistributeBy = append(sort.DistributeBy, e)
		}
		if key.sorts && e.Kind != eval.ConstantKind {
			sort.Keys = append(sort.Keys, key.SortKey)
		}
	}
	if len(sort.Keys)+len(sort.DistributeBy) > 0 {
		rows.node = sort
	}
	return rows, nil
}

// selected maps expressions at the level of the select list to the list's outputs.
type selected struct {
	exact   map[*eval.Expr]*eval.Expr // tells two calls of rand() apart
	equal   exprMap[*eval.Expr]
	outputs map[eval.ColumnID]bool
	names   map[string]bool
}

func newSelected(items []item, columns []resultColumn) *selected {
	s := &selected{exact: map[*eval.Expr]*eval.Expr{}, outputs: map[eval.ColumnID]bool{}, names: map[string]bool{}}
	for i, it := range items {
		ref := columns[i].Ref()
		s.exact[it.expr], s.outputs[ref.Column], s.names[it.name] = ref, true, true
		s.equal.add(it.expr, ref)
	}
	return s
}

// express rewrites e over the outputs, and reports whether that left none of the input's columns in it.
func (s *selected) express(e *eval.Expr, input map[eval.ColumnID]bool) (_ *eval.Expr, complete bool) {
	if ref, found := s.exact[e]; found {
		return ref, true
	}
	e, complete = substitute(e, &s.equal), true
	eachColumn(e, func(column *eval.Expr) {
		complete = complete && (s.outputs[column.Column] || !input[column.Column])
	})
	return e, complete
}

// extend passes the input's columns that e reads through the projection.
func (s *selected) extend(p *projection, e *eval.Expr) *eval.Expr {
	eachColumn(e, func(column *eval.Expr) {
		if p.input[column.Column] {
			p.add("", column)
		}
	})
	return e
}

// renames reports whether the key is a column by a name that the select list has replaced.
func (s *selected) renames(key sortKey) bool {
	name := columnName(key.written.Expr)
	return name != "" && key.Expr.Kind == eval.ColumnKind && !s.names[strings.ToLower(name)]
}

// columnName is the last name in a or t.a, and empty for any other expression.
func columnName(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Column:
		return e.Name
	case *syntax.Field:
		return e.Name
	}
	return ""
}

// firstName is the name of the first column in e, or empty if it has none.
func firstName(e syntax.Expr) (name string) {
	syntax.Walk(e, func(e syntax.Expr) bool {
		name = cmp.Or(name, columnName(e))
		return name == ""
	})
	return name
}

func notSelected(key sortKey, items []item, distinct bool) error {
	names := lists.Map(items, func(it item) string { return it.name })
	err := unknownName(firstName(key.written.Expr), key.written.Expr.Position(), names)
	if distinct {
		return err.WithHint("With SELECT DISTINCT, rows can be sorted only by what is selected.")
	}
	return err.WithHint("SORT BY, DISTRIBUTE BY and CLUSTER BY see only the select list. Add the column to it.")
}
