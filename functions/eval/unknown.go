package eval

import (
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
)

// A call of a [functions.Unknown] has the type [types.Unknown], and so has a call on a value of that type: what would
// be wrong for one type is right for another. Such calls are checked and never run. They keep their arguments.

// unknownPrefix keeps the name of such a call from finding a function, which would give it a type.
const unknownPrefix = "unknown:"

// IsUnknown reports whether nothing can be said of a call's result.
func (b Binder) IsUnknown(name string, args []*Expr) bool {
	switch b.Functions.Find(name).(type) {
	case *functions.Unknown:
		return true
	case nil, *functions.Broken:
		return false
	}
	return hasUnknown(args)
}

func hasUnknown(args []*Expr) bool {
	return slices.ContainsFunc(args, func(arg *Expr) bool { return arg.Type.HoldsUnknown() })
}

// unknownCall leaves a test its type, and so its meaning for joins and partitions.
func (b Binder) unknownCall(name string, args []*Expr) (*Expr, error) {
	if scalar, ok := b.Functions.Find(name).(*functions.Scalar); ok {
		if err := scalar.Arity.Check(describe(scalar.Name, args, b.Dialect, nil)); err != nil {
			return nil, err
		}
		if e, err := b.call(scalar, args); err == nil && e.Type.Kind == types.BooleanKind {
			return e, nil
		}
	}
	return unknownExpr(name, args...), nil
}

func unknownExpr(name string, args ...*Expr) *Expr {
	return &Expr{Kind: CallKind, Type: types.Unknown, Name: unknownPrefix + name, Args: args}
}

func unknownAggregate(name string, args []*Expr, distinct bool) Aggregate {
	return Aggregate{Name: unknownPrefix + name, Args: args, Distinct: distinct, Type: types.Unknown}
}
