package physical

import (
	"math"
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
)

// This file finds bounds in a condition on the difference between the two sides.
//
//	abs(l.t - r.t) <= 60  =>  r.t >= l.t - 60 and r.t <= l.t + 60
//
// That holds for real numbers. Here the bounds are DOUBLEs, a little wider than any rounding could make them, and the pairs
// whose difference wraps around or is no number get searches of their own.

// The margins of a bound, as shares of its parts. The width's also covers a difference that is rounded to a FLOAT.
const valueMargin, widthMargin = 1e-14, 1e-6

// hugeFloat is less than any number with which a difference of FLOATs overflows.
const hugeFloat = 1e38

// ofBand handles low <= high, where one is a difference between the sides and the other reads at most one side.
func (p *searchPlanner) ofBand(low, high *eval.Expr) []stage.Search {
	if !low.Type.IsNumeric() || p.readsBoth(low) == p.readsBoth(high) {
		return nil
	}
	difference, width, atLeast := unwidened(low), asDouble(high), p.readsBoth(high)
	if atLeast {
		difference, width = unwidened(high), arithmetic("-", double(0), asDouble(low))
	}
	absolute := difference.IsCall(eval.Abs) && !atLeast
	if absolute {
		difference = unwidened(difference.Args[0])
	}
	x, y, ok := p.operands(difference)
	if !ok {
		return nil
	}
	p.addExceptions(difference, x, y)
	if high.Type.IsFloating() {
		p.exceptHuge(width)
	}
	switch {
	case atLeast:
		return p.of(p.within(y, x, width))
	case absolute:
		return p.allOf([]*eval.Expr{p.within(x, y, width), p.within(y, x, width)})
	}
	return p.of(p.within(x, y, width))
}

// operands reads e as x - y, of which each reads its own side, and returns those as DOUBLEs.
func (p *searchPlanner) operands(e *eval.Expr) (x, y *eval.Expr, ok bool) {
	switch {
	case e.IsCall(eval.DateDiff):
		days := func(date *eval.Expr) *eval.Expr {
			return e.WithArgs([]*eval.Expr{date, eval.Constant(vector.Value{Type: date.Type})})
		}
		x, y = days(e.Args[0]), days(e.Args[1])
	case e.IsCall(eval.Minus) && len(e.Args) == 2 && e.Type.IsNumeric():
		x, y = e.Args[0], e.Args[1]
	default:
		return nil, nil, false
	}
	rounded := e.Type.Scale < max(x.Type.Scale, y.Type.Scale)
	return asDouble(x), asDouble(y), !rounded && !p.readsBoth(x) && !p.readsBoth(y)
}

// within is a comparison between the sides that holds wherever x - y <= width.
func (p *searchPlanner) within(x, y, width *eval.Expr) *eval.Expr {
	reach := func(from *eval.Expr) *eval.Expr {
		share := func(e *eval.Expr, margin float64) *eval.Expr {
			return arithmetic("*", arithmetic(eval.Abs, e), double(margin))
		}
		return arithmetic("+", arithmetic("+", width, share(width, widthMargin)), share(from, valueMargin))
	}
	// A constant width goes to the left side, so that both ends of a band bound one value of the right rows.
	if p.right.Touches(width) == p.right.Touches(y) {
		return eval.Predicate(eval.LessEqual, x, arithmetic("+", y, reach(y)))
	}
	return eval.Predicate(eval.LessEqual, arithmetic("-", x, reach(x)), y)
}

func (p *searchPlanner) addExceptions(difference, x, y *eval.Expr) {
	switch t := difference.Type; {
	case t.IsFloating():
		p.exceptHuge(x)
		p.exceptHuge(y)
	case t.IsInteger() && difference.IsCall(eval.Minus):
		// It wraps around only if the lesser is negative, and half the type's range away. So does abs of the least value.
		const nearly = 0.99
		half := double(nearly * math.Ldexp(1, 8<<(t.Kind-types.TinyIntKind)-1))
		for _, pair := range [][2]*eval.Expr{{x, y}, {y, x}} {
			lesser, greater := pair[0], pair[1]
			p.except(eval.Predicate(eval.Less, lesser, double(0)), eval.Predicate(eval.Less, arithmetic("+", lesser, half), greater))
		}
	}
}

// exceptHuge pairs a row whose value is huge, infinite or NaN with all the others.
func (p *searchPlanner) exceptHuge(value *eval.Expr) {
	if huge := arithmetic(eval.Greater, arithmetic(eval.Abs, value), double(hugeFloat)); !huge.IsBool(false) {
		p.except(huge)
	}
}

func (p *searchPlanner) except(terms ...*eval.Expr) {
	if all := eval.AndOf(terms...); !slices.ContainsFunc(p.exceptions, all.Equal) {
		p.exceptions = append(p.exceptions, all)
	}
}

// unwidened looks through the casts that keep a number, or round it to a floating type.
func unwidened(e *eval.Expr) *eval.Expr {
	for e.IsCall(eval.Cast) && e.Args[0].Type.IsNumeric() {
		from, to := e.Args[0].Type, e.Type
		exact := from.IsInteger() && to.Kind > from.Kind || !from.IsFloating() && to.Kind == types.DecimalKind && to.Scale >= from.Scale
		if !exact && to.Kind != types.DoubleKind {
			break
		}
		e = e.Args[0]
	}
	return e
}

func double(x float64) *eval.Expr { return eval.Constant(vector.Value{Type: types.Double, Float: x}) }

func asDouble(number *eval.Expr) *eval.Expr {
	converted, _ := eval.CastTo(number, types.Double) // any number can be cast
	return converted
}

// arithmetic applies an operator to DOUBLEs, which none refuses.
func arithmetic(name string, args ...*eval.Expr) *eval.Expr {
	result, _ := eval.Call(name, args...)
	return result
}
