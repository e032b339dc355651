package eval

import "github.com/hivesh/hivesh/lang/vector"

// Fused returns a call with the same result and state that does its argument's last step itself, or else a. It spares a
// column for each of many sums of an integer plus a constant.
func (a Aggregate) Fused() Aggregate {
	if a.Name != "sum" || a.Distinct {
		return a
	}
	sum := a.Args[0]
	if sum.Name != "+" && sum.Name != "-" || len(sum.Args) != 2 || !sum.Type.IsInteger() {
		return a
	}
	x, constant := sum.Args[0], sum.Args[1]
	if sum.Name == "+" && x.Kind == ConstantKind {
		x, constant = constant, x
	}
	if constant.Kind != ConstantKind || constant.Value.Null || !x.Type.Equal(sum.Type) {
		return a
	}
	offset := constant.Value.Int
	if sum.Name == "-" {
		offset = vector.Wrap(-offset, sum.Type.Kind)
	}
	a.Name, a.Args = "$sum_plus", []*Expr{x, Constant(vector.IntValue(sum.Type, offset))}
	return a
}
