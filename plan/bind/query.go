package bind

import (
	"strconv"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/plan/logical"
)

// maxSources bounds the query blocks and tables of a statement once its views are expanded, which can multiply them.
const maxSources = 50_000

// result is a bound query. Its columns pick from its node's, and may pick one twice.
type result struct {
	node    logical.Node
	columns []resultColumn
}

type resultColumn struct {
	logical.Column
	table        string // qualifies the name in a header
	partitionKey bool
}

func resultOf(node logical.Node, columns []logical.Column) result {
	r := result{node: node, columns: make([]resultColumn, len(columns))}
	for i, column := range columns {
		r.columns[i].Column = column
	}
	return r
}

func (r result) logicalColumns() []logical.Column {
	columns := make([]logical.Column, len(r.columns))
	for i, column := range r.columns {
		columns[i] = column.Column
	}
	return columns
}

func (r result) refs() []*eval.Expr { return logical.Refs(r.logicalColumns()) }

func (r result) columnIDs() []eval.ColumnID {
	ids := make([]eval.ColumnID, len(r.columns))
	for i, column := range r.columns {
		ids[i] = column.ID
	}
	return ids
}

func (r result) schema() []catalog.Column {
	columns := make([]catalog.Column, len(r.columns))
	for i, column := range r.columns {
		columns[i] = catalog.Column{Name: column.Name, Type: column.Type}
	}
	return columns
}

// as offers the result to a FROM clause, under an alias and with names for its leading columns.
func (r result) as(ids *logical.IDs, alias string, names []syntax.Ident) (relation, error) {
	columns := r.logicalColumns()
	if len(names) > len(columns) {
		return relation{}, diag.Semanticf(diag.InvalidAs, names[0].Pos,
			"AS clause has an invalid number of aliases: %d names for the %d columns of %s", len(names), len(columns), alias)
	}
	for i, name := range names {
		columns[i].Name = name.Lower()
	}
	node, columns := oneIDForEachName(ids, r.node, columns)
	fields := fieldsOf(columns)
	for i := len(names); i < len(fields); i++ {
		fields[i].origin, fields[i].partitionKey = r.columns[i].table, r.columns[i].partitionKey
	}
	return relation{node, scopeOf(newSource(alias, fields))}, nil
}

// outermost binds a query whose order reaches the user or a table.
func (b *binder) outermost(q *syntax.Query, f frame) (result, error) {
	if len(q.OrderBy) > 0 && q.Limit == nil && settings.Strict(settings.StrictOrderByNoLimit, b.Settings) {
		key := q.OrderBy[len(q.OrderBy)-1].Expr
		err := strictError(0, key.Position(), "Order by-s without limit", settings.StrictOrderByNoLimit)
		if name := firstName(key); name != "" {
			err.Message += " Error encountered near token '" + name + "'"
		}
		return result{}, err.WithHint("Add a LIMIT, or use SORT BY.")
	}
	return b.query(q, f)
}

func strictError(code diag.Code, pos diag.Pos, what string, check settings.Key[bool]) *diag.Error {
	return diag.Semanticf(code, pos, "%s are disabled for safety reasons. If you know what you are doing, please set %s "+
		"to false and make sure that hive.mapred.mode is not set to 'strict' to proceed.", what, check.Name)
}

func (b *binder) query(q *syntax.Query, f frame) (result, error) {
	f, err := f.with(q.With)
	if err != nil {
		return result{}, err
	}
	if err := checkOrdering(q); err != nil {
		return result{}, err
	}
	f.unordered = f.nested && q.Limit == nil
	var rows result
	if s, ok := q.Body.(*syntax.Select); ok {
		rows, err = b.selectBlock(s, q.Ordering, f)
	} else if rows, err = b.body(q.Body, f); err == nil {
		rows, err = b.orderResult(rows, q.Ordering, f)
	}
	if err != nil {
		return result{}, err
	}
	if q.Limit != nil {
		rows.node = &logical.Limit{Input: rows.node, Offset: q.Limit.Offset, Count: q.Limit.Count}
	}
	return rows, nil
}

func (b *binder) body(body syntax.QueryBody, f frame) (result, error) {
	switch body := body.(type) {
	case *syntax.Select:
		return b.selectBlock(body, syntax.Ordering{}, f)
	case *syntax.SetOp:
		return b.setOperation(body, f)
	case *syntax.Values:
		return b.values(body)
	case *syntax.Query:
		return b.query(body, f)
	}
	return result{}, diag.Semanticf(0, body.Position(), "Unsupported query")
}

// countSource keeps a statement's expansion within bounds.
func (b *binder) countSource(pos diag.Pos) error {
	b.sources++
	if b.sources > maxSources {
		return diag.Semanticf(0, pos, "The statement has more than %d subqueries and tables once its views are expanded", maxSources)
	}
	return b.Functions.Interrupted()
}

// generatedName is Hive's name for the column at a position when nothing else names it.
func (b *binder) generatedName(position int) string {
	return settings.ColumnAliasPrefix.Get(b.Settings) + strconv.Itoa(position)
}
