package optimize

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/plan/logical"
)

// mergeProjects computes two projections in one.
//
//	Project(b = a + 1, Project(a = x * 2, in)) => Project(b = x * 2 + 1, in)
//
// It does not if that would compute something twice, nest without end, or put a call that is not [movable] under a CASE that
// skips rows.
func mergeProjects(n logical.Node) logical.Node {
	outer, ok := n.(*logical.Project)
	if !ok {
		return n
	}
	inner, ok := outer.Input.(*logical.Project)
	if !ok {
		return n
	}
	uses := map[eval.ColumnID]int{}
	countUses(outer.Exprs, uses)
	for i, e := range inner.Exprs {
		column := inner.Outputs[i]
		if e.Kind == eval.CallKind && (uses[column.ID] > 1 || exprSize(e, maxGrowth) > maxGrowth || !movable(e) && !contains(outer.Exprs, column.Ref())) {
			return n
		}
	}
	return &logical.Project{Input: inner.Input, Outputs: outer.Outputs, Exprs: definitions(inner).Exprs(outer.Exprs)}
}

func countUses(exprs []*eval.Expr, uses map[eval.ColumnID]int) {
	for _, e := range exprs {
		if isColumn(e) {
			uses[e.Column]++
		}
		countUses(e.Args, uses)
	}
}
