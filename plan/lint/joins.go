package lint

import (
	"fmt"
	"slices"

	"github.com/hivesh/hivesh/catalog"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/optimize"
)

func uncast(e *eval.Expr) *eval.Expr {
	if e.IsCall(eval.Cast) {
		return e.Args[0]
	}
	return e
}

// keyTypeTraps finds keys that pair text with a number. Hive compares those as DOUBLEs.
func keyTypeTraps(join *logical.Join, terms []*eval.Expr) (traps []Trap) {
	left, right := logical.SetOf(join.Left.Columns()...), logical.SetOf(join.Right.Columns()...)
	for _, term := range terms {
		if !term.IsCall(eval.Equal) && !term.IsCall(eval.NullSafe) || !left.Touches(term) || !right.Touches(term) {
			continue
		}
		a, b := uncast(term.Args[0]).Type, uncast(term.Args[1]).Type
		if term.Args[0].Type.IsFloating() && (a.IsText() && b.IsNumeric() || a.IsNumeric() && b.IsText()) {
			traps = append(traps, Trap{"join-key-types", join.Pos, fmt.Sprintf("The join keys have different types, %s and %s, and are compared as doubles: "+
				"'01' matches 1, and long numbers lose digits. CAST one to the other's type.", a, b)})
		}
	}
	return traps
}

// negatedColumns finds the columns that stand under a NOT, among which are the marks of NOT IN.
func negatedColumns(root logical.Node) logical.Set {
	var negated []*eval.Expr
	var visit func(e *eval.Expr)
	visit = func(e *eval.Expr) {
		if e.IsCall(eval.Not) {
			negated = append(negated, e.Args[0])
			return
		}
		for _, arg := range e.Args {
			visit(arg)
		}
	}
	logical.Walk(root, func(n logical.Node) {
		for _, e := range logical.Exprs(n) {
			visit(e)
		}
	})
	return logical.Reads(negated...)
}

func notInTraps(plan *logical.Plan, join *logical.Join, negated logical.Set) []Trap {
	for _, term := range join.In {
		if negated.Has(join.Mark.ID) && len(term.Args) == 2 && (nullability{plan}).ofExpr(term.Args[1], join.Right) {
			return []Trap{{"not-in-null", join.Pos, "NOT IN gives no rows at all if its subquery yields a NULL, which this one can. " +
				"Add IS NOT NULL to the subquery, or use NOT EXISTS."}}
		}
	}
	return nil
}

// nullability tells whether a value can be NULL, and says that it can when in doubt.
type nullability struct{ plan *logical.Plan }

func (n nullability) ofExpr(e *eval.Expr, input logical.Node) bool {
	nullable := func(arg *eval.Expr) bool { return n.ofExpr(arg, input) }
	switch {
	case e.Kind == eval.ConstantKind:
		return e.Value.Null
	case e.Kind == eval.ColumnKind:
		return n.ofColumn(e.Column, input)
	case e.IsCall(eval.Coalesce):
		return !slices.ContainsFunc(e.Args, func(arg *eval.Expr) bool { return !nullable(arg) })
	}
	// Most functions give NULL only for a NULL, or for bad input, which is another matter.
	return slices.ContainsFunc(e.Args, nullable)
}

func (n nullability) ofColumn(id eval.ColumnID, node logical.Node) bool {
	at := slices.IndexFunc(node.Columns(), func(c logical.Column) bool { return c.ID == id })
	if at < 0 {
		return true
	}
	switch node := node.(type) {
	case *logical.Scan:
		return !isDeclaredNotNull(node.Table, node.Outputs[at])
	case *logical.Project:
		return n.ofExpr(node.Exprs[at], node.Input)
	case *logical.Filter:
		return !rejectsNull(node.Terms, id) && n.ofColumn(id, node.Input)
	case *logical.Aggregate:
		if at < len(node.Keys) {
			return len(node.Sets) > 0 || n.ofExpr(node.Keys[at], node.Input)
		}
		call := slices.IndexFunc(node.CallOutputs, func(c logical.Column) bool { return c.ID == id })
		return call >= 0 && !node.Calls[call].Declared().NeverNull
	case *logical.Join:
		return n.ofJoined(id, node)
	case *logical.Union:
		for b, branch := range node.Branches {
			if n.ofColumn(node.Sources[b][at], branch) {
				return true
			}
		}
		return false
	case *logical.ShareScan:
		return n.ofColumn(node.Sources[at], n.plan.Shares[node.ID])
	case *logical.Values:
		return slices.ContainsFunc(node.Rows, func(row []vector.Value) bool { return row[at].Null })
	}
	return len(node.Inputs()) != 1 || n.ofColumn(id, node.Inputs()[0])
}

func (n nullability) ofJoined(id eval.ColumnID, join *logical.Join) bool {
	if join.Kind == logical.InnerJoin && rejectsNull(join.On, id) {
		return false
	}
	if logical.SetOf(join.Left.Columns()...).Has(id) {
		return join.Kind == logical.RightJoin || join.Kind == logical.FullJoin || n.ofColumn(id, join.Left)
	}
	return join.Kind != logical.InnerJoin && join.Kind != logical.RightJoin || n.ofColumn(id, join.Right)
}

func rejectsNull(terms []*eval.Expr, id eval.ColumnID) bool {
	return slices.ContainsFunc(terms, func(term *eval.Expr) bool { return optimize.RejectsNulls(term, id) })
}

func isDeclaredNotNull(table *catalog.Table, column logical.ScanColumn) bool {
	return column.Origin != logical.FromFile || slices.ContainsFunc(table.Constraints, func(c catalog.Constraint) bool {
		return (c.Kind == catalog.NotNull || c.Kind == catalog.PrimaryKey) && slices.Contains(c.Columns, table.Columns[column.Index].Name)
	})
}
