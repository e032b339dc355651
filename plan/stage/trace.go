package stage

import "github.com/hivesh/hivesh/functions/eval"

// Chain lists the operators of a tree that does not fork, from the top. It is nil for one that does.
func Chain(tree []*Op) (chain []*Op) {
	for ; len(tree) == 1; tree = tree[0].Next {
		chain = append(chain, tree[0])
	}
	if len(tree) > 0 {
		return nil
	}
	return chain
}

// Trace rewrites an expression over what a chain yields to read what it takes, which has the given columns. It returns
// nil unless each column that it reads passes through unchanged.
func Trace(e *eval.Expr, chain []*Op, input []Column) *eval.Expr {
	lost := false
	traced := e.Rewrite(func(e *eval.Expr) *eval.Expr {
		if e.Kind != eval.ColumnKind {
			return e
		}
		column := int(e.Column)
		for i := len(chain) - 1; i >= 0 && !lost; i-- {
			taken := input
			if i > 0 {
				taken = chain[i-1].Columns
			}
			column = sourceOf(chain[i].Step, column)
			lost = column < 0 || column >= len(taken)
		}
		return eval.Column(eval.ColumnID(column), e.Type)
	})
	if lost {
		return nil
	}
	return traced
}

// sourceOf is the column of a step's input that it yields as the given one. It is out of range if there is none.
func sourceOf(step Step, column int) int {
	switch step := step.(type) {
	case *Filter, *Window, *ReduceSink:
		return column
	case *Select:
		if e := step.Exprs[column]; e.Kind == eval.ColumnKind {
			return int(e.Column)
		}
	case *MapJoin:
		return step.Outputs[column]
	}
	return -1
}
