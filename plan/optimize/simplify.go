package optimize

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

// simplify folds constants, and gives conditions the shape in which other passes know them.
func (o *Optimizer) simplify(n logical.Node) logical.Node {
	fold := logical.Mapping{Expr: o.fold}
	switch n := n.(type) {
	case *logical.Filter:
		return filter(n.Input, o.simplifyTerms(n.Terms)...)
	case *logical.Join:
		c := *n
		c.On, c.In, c.Unknown = o.simplifyTerms(n.On), fold.Exprs(n.In), fold.Exprs(n.Unknown)
		return &c
	}
	return n.Map(fold)
}

func (o *Optimizer) fold(e *eval.Expr) *eval.Expr {
	if e.Kind != eval.CallKind || !o.enabled(settings.ConstantPropagation) {
		return e
	}
	return eval.Fold(e, o.env).Rewrite(uncast)
}

func (o *Optimizer) simplifyTerms(terms []*eval.Expr) []*eval.Expr {
	return merge(lists.Map(terms, func(term *eval.Expr) *eval.Expr { return condition(o.fold(term)) }))
}

// condition simplifies an expression of which it only matters whether it is true.
func condition(e *eval.Expr) *eval.Expr {
	switch _, compares := mirrored[e.Name]; {
	case e.IsNullConstant() || compares && slices.ContainsFunc(e.Args, (*eval.Expr).IsNullConstant):
		return eval.Bool(false)
	case e.IsCall(eval.And):
		return eval.AndOf(lists.Map(e.Args, condition)...)
	case e.IsCall(eval.Or):
		return factor(nullSafe(eval.OrOf(lists.Map(e.Args, condition)...)))
	case e.IsCall(eval.Not):
		if opposite := negate(e.Args[0]); !opposite.IsCall(eval.Not) || opposite.Args[0] != e.Args[0] {
			return condition(opposite)
		}
	}
	return e
}

// negate returns NOT e, with the NOT as far in as it goes. It stays outside a comparison of doubles, which may be NaN.
func negate(e *eval.Expr) *eval.Expr {
	switch opposite, ok := eval.Opposite(e.Name); {
	case e.IsNullConstant():
		return e
	case isConstant(e):
		return eval.Bool(e.IsBool(false))
	case e.IsCall(eval.Not):
		return e.Args[0]
	case e.IsCall(eval.And):
		return eval.OrOf(lists.Map(e.Args, negate)...)
	case e.IsCall(eval.Or):
		return eval.AndOf(lists.Map(e.Args, negate)...)
	case ok && (len(e.Args) == 1 || !e.Args[0].Type.IsFloating() && !e.Args[0].Type.IsComplex()):
		return eval.Predicate(opposite, e.Args...)
	}
	return eval.Predicate(eval.Not, e)
}

// nullSafe gives an equality that also matches NULLs the spelling in which it is a join's key.
//
//	a = b OR (a IS NULL AND b IS NULL) => a <=> b
func nullSafe(e *eval.Expr) *eval.Expr {
	if !e.IsCall(eval.Or) || len(e.Args) != 2 || !movable(e) {
		return e
	}
	for i, equal := range e.Args {
		tests := eval.Conjuncts(e.Args[1-i])
		tested := func(value *eval.Expr) bool {
			widened := value.IsCall(eval.Cast) && keepsOrder(value.Args[0].Type, value.Type)
			return contains(tests, eval.Predicate(eval.IsNull, value)) || widened && contains(tests, eval.Predicate(eval.IsNull, value.Args[0]))
		}
		if equal.IsCall(eval.Equal) && len(tests) == 2 && lists.All(equal.Args, tested) && !sameColumns(equal.Args[0], equal.Args[1]) {
			return eval.Predicate(eval.NullSafe, equal.Args...)
		}
	}
	return e
}

func sameColumns(a, b *eval.Expr) bool { return slices.Equal(logical.Reads(a), logical.Reads(b)) }

// factor takes out of an OR the terms that all its alternatives have. One may be a join's key.
//
//	(k AND a) OR (k AND b) => k AND (a OR b)
func factor(e *eval.Expr) *eval.Expr {
	if !e.IsCall(eval.Or) || !movable(e) {
		return e
	}
	alternatives := lists.Map(e.Args, eval.Conjuncts)
	common := alternatives[0]
	for i := 1; i < len(alternatives) && len(common) > 0; i++ {
		common, _ = lists.Partition(common, among(alternatives[i]))
	}
	if len(common) == 0 {
		return e
	}
	isCommon := among(common)
	rest := lists.Map(alternatives, func(terms []*eval.Expr) *eval.Expr {
		_, own := lists.Partition(terms, isCommon)
		return eval.AndOf(own...)
	})
	return eval.AndOf(append(common, eval.OrOf(rest...))...)
}

// uncast converts the constants of a comparison and not the column, if no value is changed either way. A scan can
// then hold the term against a file's statistics.
//
//	CAST(day AS TIMESTAMP) < TIMESTAMP '2024-01-01 00:00:00' => day < DATE '2024-01-01'
func uncast(e *eval.Expr) *eval.Expr {
	if _, compares := mirrored[e.Name]; !compares && !e.IsCall(eval.In) {
		return e
	}
	cast := e.Args[0]
	if !cast.IsCall(eval.Cast) || !keepsOrder(cast.Args[0].Type, cast.Type) || !lists.All(e.Args[1:], isConstant) {
		return e
	}
	args := []*eval.Expr{cast.Args[0]}
	for _, constant := range e.Args[1:] {
		narrow := constant.Value.Cast(args[0].Type, vector.CastRules{})
		if !eval.Constant(narrow.Cast(cast.Type, vector.CastRules{})).Equal(constant) {
			return e
		}
		args = append(args, eval.Constant(narrow))
	}
	return e.WithArgs(args)
}

// keepsOrder reports whether a cast gives different values for different ones, in the same order.
func keepsOrder(from, to types.Type) bool {
	const bigintDigits = 19
	switch {
	case from.IsInteger() && to.Kind == types.DecimalKind:
		return to.Precision-to.Scale >= [...]int{3, 5, 10, bigintDigits}[from.Kind-types.TinyIntKind]
	case from.IsInteger():
		return to.IsInteger() && to.Kind > from.Kind || to.Kind == types.DoubleKind && from.Kind < types.BigIntKind
	case from.Kind == types.DecimalKind:
		return to.Kind == types.DecimalKind && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
	}
	return from.Kind == types.DateKind && to.Kind == types.TimestampKind
}
