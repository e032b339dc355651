package lint

import (
	"fmt"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/logical"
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
		if negated.Has(join.Mark.ID) && len(term.Args) == 2 && (logical.Nullability{Shares: plan.Shares}).Of(term.Args[1], join.Right) {
			return []Trap{{"not-in-null", join.Pos, "NOT IN gives no rows at all if its subquery yields a NULL, which this one can. " +
				"Add IS NOT NULL to the subquery, or use NOT EXISTS."}}
		}
	}
	return nil
}
