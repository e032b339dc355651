package bind

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
)

// This file refuses what a short text can make huge. Types and expressions share their parts, so each level of
// struct(a, a) costs nothing here, and doubles the work of all that follows.

const (
	maxTypeParts = 100_000
	maxTypeDepth = 1_000
	// An expression may have maxCalls calls, or more while they are at most maxRepeats times those that are bound.
	maxCalls, maxRepeats = 100_000, 128
)

// expr binds an expression over the columns of FROM.
func (c clause) expr(written syntax.Expr) (*eval.Expr, error) {
	e, err := c.anyExpr(written)
	if err != nil || e.Kind == eval.ColumnKind {
		return e, err
	}
	if e.Type.IsComplex() && partsLeft(e.Type, maxTypeParts, maxTypeDepth) < 0 {
		return nil, diag.Semanticf(0, written.Position(), "The type of this value has more than %d parts, or is nested more than %d deep",
			maxTypeParts, maxTypeDepth)
	}
	if calls := c.countCalls(e); calls > max(maxCalls, maxRepeats*len(c.callCounts)) {
		return nil, diag.Semanticf(0, written.Position(), "This expression has more than %d calls, once its repeated operands are written out", maxCalls).
			WithHint("Compute its inner parts in a subquery.")
	}
	return e, c.Functions.Interrupted()
}

// partsLeft takes a type's parts from an allowance. It stops, with a negative result, once they are too many or too deep.
func partsLeft(t types.Type, parts, depth int) int {
	if depth < 0 {
		return -1
	}
	parts--
	for i := 0; i < len(t.Fields) && parts >= 0; i++ {
		parts = partsLeft(t.Fields[i].Type, parts, depth-1)
	}
	return parts
}

// countCalls counts a call as often as e holds it.
func (b *binder) countCalls(e *eval.Expr) int {
	if e.Kind != eval.CallKind {
		return 0
	}
	count, known := b.callCounts[e]
	if !known {
		count = 1
		for _, arg := range e.Args {
			count += b.countCalls(arg)
		}
		b.callCounts[e] = count
	}
	return count
}
