package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// This file builds and takes apart conditions. A term is one of the conditions that a filter or join ANDs together.

func call(name string, t types.Type, args ...*eval.Expr) *eval.Expr {
	return &eval.Expr{Kind: eval.CallKind, Type: t, Name: name, Args: args}
}

func null(t types.Type) *eval.Expr { return eval.Constant(vector.Null(t)) }
func bigint(x int64) *eval.Expr    { return eval.Constant(vector.IntValue(types.BigInt, x)) }

func castTo(t types.Type, e *eval.Expr) *eval.Expr {
	if e.Type.Equal(t) {
		return e
	}
	return call(eval.Cast, t, e)
}

func isConstant(e *eval.Expr) bool { return e.Kind == eval.ConstantKind }
func isColumn(e *eval.Expr) bool   { return e.Kind == eval.ColumnKind }
func neverTrue(e *eval.Expr) bool  { return e.IsNullConstant() || e.IsBool(false) }

// movable reports whether it makes no difference on which rows, or how often, e is computed. Functions that exist to
// fail, such as assert_true, are declared volatile for this.
func movable(e *eval.Expr) bool { return e.Deterministic() }

// equalMeansSame reports whether no function can tell two equal values of a type apart, as it can 0.0 and -0.0.
func equalMeansSame(t types.Type) bool {
	return !t.Contains(types.FloatKind) && !t.Contains(types.DoubleKind) && !t.Contains(types.MapKind)
}

// tellsEqualsApart reports whether e may differ for two equal values of one of the columns. A comparison cannot.
func tellsEqualsApart(e *eval.Expr, columns logical.Set) bool {
	if isColumn(e) {
		return columns.Has(e.Column) && !equalMeansSame(e.Type)
	}
	_, compares := eval.Opposite(e.Name)
	compares = compares || e.IsCall(eval.In) || e.IsCall(eval.NullSafe)
	return slices.ContainsFunc(e.Args, func(arg *eval.Expr) bool { return (!compares || !isColumn(arg)) && tellsEqualsApart(arg, columns) })
}

// connect joins terms as the AND or OR in like does.
func connect(like *eval.Expr, terms []*eval.Expr) *eval.Expr {
	if like.IsCall(eval.And) {
		return eval.AndOf(terms...)
	}
	return eval.OrOf(terms...)
}

func indexOf(exprs []*eval.Expr, e *eval.Expr) int {
	return slices.IndexFunc(exprs, e.Equal)
}

func contains(exprs []*eval.Expr, e *eval.Expr) bool { return indexOf(exprs, e) >= 0 }

// among is contains for many questions about one list.
func among(exprs []*eval.Expr) func(*eval.Expr) bool {
	var known eval.Numbering
	for _, e := range exprs {
		known.Add(e)
	}
	return func(e *eval.Expr) bool { return known.Find(e) >= 0 }
}

// merge joins lists of terms, without those that are true or said twice.
func merge(terms ...[]*eval.Expr) []*eval.Expr {
	return withoutRepeats(eval.Conjuncts(eval.AndOf(slices.Concat(terms...)...)))
}

// withoutRepeats drops each movable expression that came before, in linear time: generated queries have thousands.
func withoutRepeats(exprs []*eval.Expr) []*eval.Expr {
	if len(exprs) < 2 {
		return exprs
	}
	var seen eval.Numbering
	kept, _ := lists.Partition(exprs, func(e *eval.Expr) bool {
		before := len(seen.Exprs)
		return seen.Add(e) == before || !movable(e)
	})
	return kept
}

// exprSize counts the parts of an expression, up to a little past limit.
func exprSize(e *eval.Expr, limit int) int {
	size := 1
	for _, arg := range e.Args {
		if size > limit {
			break
		}
		size += exprSize(arg, limit-size)
	}
	return size
}

// split sorts terms into those that can be tested on the given columns and the rest. The first list also gets what
// the rest imply about those columns.
func split(terms []*eval.Expr, columns logical.Set) (within, rest []*eval.Expr) {
	within, rest = lists.Partition(terms, columns.Covers)
	var weaker []*eval.Expr
	for _, term := range rest {
		if e := implied(term, columns); e != nil {
			weaker = append(weaker, e)
		}
	}
	if weaker != nil {
		within = merge(within, weaker)
	}
	return within, rest
}

// implied returns a condition on the columns that is true wherever e is, or nil.
//
//	(a = 1 AND b = 2) OR (a = 3 AND c = 4) => a = 1 OR a = 3
func implied(e *eval.Expr, columns logical.Set) *eval.Expr {
	if columns.Covers(e) {
		return e
	}
	if !e.IsCall(eval.And) && !e.IsCall(eval.Or) {
		return nil
	}
	var parts []*eval.Expr
	for _, arg := range e.Args {
		switch part := implied(arg, columns); {
		case part == nil && e.IsCall(eval.Or):
			return nil
		case part != nil:
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return connect(e, withoutRepeats(parts))
}

// mirrored gives, for each comparison, the one that says the same with its arguments exchanged.
var mirrored = map[string]string{
	eval.Equal: eval.Equal, eval.NotEqual: eval.NotEqual,
	eval.Less: eval.Greater, eval.LessEqual: eval.GreaterEqual,
	eval.Greater: eval.Less, eval.GreaterEqual: eval.LessEqual,
}

// asBound reads a term as "subject name constant", whichever way round it is written.
func asBound(term *eval.Expr) (subject *eval.Expr, name string, constant vector.Value, ok bool) {
	mirror, compares := mirrored[term.Name]
	switch {
	case compares && isConstant(term.Args[1]):
		return term.Args[0], term.Name, term.Args[1].Value, !term.Args[1].Value.Null
	case compares && isConstant(term.Args[0]):
		return term.Args[1], mirror, term.Args[0].Value, !term.Args[0].Value.Null
	}
	return nil, "", vector.Value{}, false
}
