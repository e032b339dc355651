package analysis

import (
	"slices"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// A plan has every conversion of a number, and does not tell those that the query wrote from those that binding added. Most
// would only clutter a clause, but without the one in cast(a as bigint) * b it would overflow. This file tells which can go.

// plainArgs is the arguments of a call without their conversions, if binding would add the same ones again.
func plainArgs(e *eval.Expr) []*eval.Expr {
	return plainIfAlike(e.Args, func(args []*eval.Expr) []*eval.Expr {
		if again, err := binderOf(e.Release).Call(e.Name, args...); err == nil && again.IsCall(e.Name) {
			return again.Args
		}
		return nil
	})
}

// plainAggregateArgs is [plainArgs] for an aggregate or a window function.
func plainAggregateArgs(call eval.Aggregate) []*eval.Expr {
	return plainIfAlike(call.Args, func(args []*eval.Expr) []*eval.Expr {
		again, _ := binderOf(call.Release).Window(call.Name, args, call.Distinct) // after an error it has no arguments
		return again.Args
	})
}

func binderOf(release dialect.Release) eval.Binder {
	return eval.Binder{Dialect: dialect.Dialect{Release: release}}
}

func plainIfAlike(args []*eval.Expr, bind func([]*eval.Expr) []*eval.Expr) []*eval.Expr {
	sameType := func(x, y *eval.Expr) bool { return x.Type.Equal(y.Type) }
	if plain := lists.Map(args, unconverted); !slices.EqualFunc(plain, args, sameType) && slices.EqualFunc(bind(plain), args, sameType) {
		return plain
	}
	return args
}

func unconverted(e *eval.Expr) *eval.Expr {
	if e.Kind == eval.ConstantKind {
		return eval.Constant(asRead(e.Value))
	}
	return unwidened(e)
}

// unwidened is a number before its cast to a wider kind, which a comparison with a value does not need.
func unwidened(e *eval.Expr) *eval.Expr {
	if e.IsCall(eval.Cast) && e.Args[0].Type.IsNumeric() && e.Type.IsNumeric() && e.Args[0].Type.Kind < e.Type.Kind {
		return e.Args[0]
	}
	return e
}

// asRead gives a number, or a NULL, the type that it has when it is written with no cast or suffix.
func asRead(value vector.Value) vector.Value {
	if value.Null {
		return vector.Null(types.Void)
	}
	if !value.Type.IsNumeric() || value.Type.Kind == types.FloatKind {
		return value
	}
	digits := strings.TrimPrefix(value.String(), "-")
	if whole, fraction, _ := strings.Cut(digits, "."); strings.Trim(fraction, "0") == "" {
		digits = whole
	}
	parsed, _ := syntax.ParseExpr(digits)
	if number, ok := parsed.(*syntax.Literal); ok { // NaN and Infinity are not
		return value.Cast(number.Type, vector.CastRules{})
	}
	return value
}

// constant writes a value so that it keeps its type.
func constant(value vector.Value) phrase {
	read := asRead(value)
	if value.Null || read.Type.Equal(value.Type) {
		return literal(value)
	}
	return phrasef("cast(%s as %s)", literal(read), exact(value.Type.String()))
}
