package logical

import (
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/vector"
)

// RejectsNulls reports whether a condition cannot be true where all the columns are NULL.
func RejectsNulls(e *eval.Expr, columns Set) bool {
	rejects := func(arg *eval.Expr) bool { return RejectsNulls(arg, columns) }
	switch {
	case e.IsCall(eval.And):
		return slices.ContainsFunc(e.Args, rejects)
	case e.IsCall(eval.Or):
		return lists.All(e.Args, rejects)
	case e.IsCall(eval.IsNotNull):
		return NullWith(e.Args[0], columns)
	}
	return NullWith(e, columns)
}

// NullWith reports whether e is NULL where all the columns are.
func NullWith(e *eval.Expr, columns Set) bool {
	if e.Kind != eval.CallKind {
		return e.IsNullConstant() || e.Kind == eval.ColumnKind && columns.Has(e.Column)
	}
	isNullToo := func(arg *eval.Expr) bool { return NullWith(arg, columns) }
	if e.IsCall(eval.And) || e.IsCall(eval.Or) || e.IsCall(eval.Coalesce) {
		return lists.All(e.Args, isNullToo)
	}
	return slices.ContainsFunc(e.StrictArgs(), isNullToo)
}

// Nullability tells whether a value can be NULL, and says that it can when in doubt.
type Nullability struct {
	Shares []Node // the plan's, if they are known
	Wary   bool   // also counts the NULLs that bad input gives, such as a failed cast's
}

// Of reports whether e can be NULL in a row of the input.
func (n Nullability) Of(e *eval.Expr, input Node) bool {
	nullable := func(arg *eval.Expr) bool { return n.Of(arg, input) }
	switch {
	case e.Kind == eval.ConstantKind:
		return e.Value.Null
	case e.Kind == eval.ColumnKind:
		return n.ofColumn(e.Column, input)
	case e.IsCall(eval.Coalesce):
		return !slices.ContainsFunc(e.Args, func(arg *eval.Expr) bool { return !nullable(arg) })
	}
	return n.Wary || slices.ContainsFunc(e.Args, nullable)
}

func (n Nullability) ofColumn(id eval.ColumnID, node Node) bool {
	at := slices.IndexFunc(node.Columns(), func(c Column) bool { return c.ID == id })
	if at < 0 {
		return true
	}
	switch node := node.(type) {
	case *Scan:
		column := node.Outputs[at] // the default partition's key is NULL unless it is text
		return !isDeclaredNotNull(node.Table, column) || n.Wary && column.Origin == FromPartition && !column.Type.IsText()
	case *Project:
		return n.Of(node.Exprs[at], node.Input)
	case *Filter:
		return !rejectsNull(node.Terms, id) && n.ofColumn(id, node.Input)
	case *Aggregate:
		if at < len(node.Keys) {
			return len(node.Sets) > 0 || n.Of(node.Keys[at], node.Input)
		}
		call := slices.IndexFunc(node.CallOutputs, func(c Column) bool { return c.ID == id })
		return call >= 0 && !node.Calls[call].Declared().NeverNull
	case *Window:
		if call := slices.IndexFunc(node.Outputs, func(c Column) bool { return c.ID == id }); call >= 0 {
			return len(node.Calls[call].Args) > 0 && node.Calls[call].Name != "count" // ranks take no argument
		}
	case *Join:
		return n.ofJoined(id, node)
	case *Union:
		for b, branch := range node.Branches {
			if n.ofColumn(node.Sources[b][at], branch) {
				return true
			}
		}
		return false
	case *ShareScan:
		return n.Shares == nil || n.ofColumn(node.Sources[at], n.Shares[node.ID])
	case *Values:
		return slices.ContainsFunc(node.Rows, func(row []vector.Value) bool { return row[at].Null })
	}
	return len(node.Inputs()) != 1 || n.ofColumn(id, node.Inputs()[0])
}

func (n Nullability) ofJoined(id eval.ColumnID, join *Join) bool {
	if join.Kind == InnerJoin && rejectsNull(join.On, id) {
		return false
	}
	if SetOf(join.Left.Columns()...).Has(id) {
		return join.Kind == RightJoin || join.Kind == FullJoin || n.ofColumn(id, join.Left)
	}
	return join.Kind != InnerJoin && join.Kind != RightJoin || n.ofColumn(id, join.Right)
}

func rejectsNull(terms []*eval.Expr, id eval.ColumnID) bool {
	return slices.ContainsFunc(terms, func(term *eval.Expr) bool { return RejectsNulls(term, Set{id}) })
}

func isDeclaredNotNull(table *catalog.Table, column ScanColumn) bool {
	return column.Origin != FromFile || slices.ContainsFunc(table.Constraints, func(c catalog.Constraint) bool {
		return (c.Kind == catalog.NotNull || c.Kind == catalog.PrimaryKey) && slices.Contains(c.Columns, table.Columns[column.Index].Name)
	})
}
