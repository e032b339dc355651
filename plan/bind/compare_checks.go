package bind

import (
	"slices"

	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
)

// checkLossless is Hive 4's check of type safety, which goes by the types as they are written.
func (b *binder) checkLossless(left, right types.Type, pos diag.Pos) error {
	lossy := func(exact, other types.Type) bool {
		return exact.Kind == types.BigIntKind && other.Kind == types.DoubleKind ||
			(exact.Kind == types.BigIntKind || exact.Kind == types.DecimalKind) && other.IsText()
	}
	if !lossy(left, right) && !lossy(right, left) || !settings.Strict(settings.StrictTypeSafety, b.Settings) ||
		!b.dialect(pos).Has(dialect.RefusesLossyComparison) {
		return nil
	}
	return strictError(diag.WrongArguments, pos, "Wrong arguments: Unsafe compares between different types", settings.StrictTypeSafety).
		WithHint("This compares a %s with a %s, which can lose digits. CAST one side to the other's type.", left, right)
}

// maxSpeltOut is the longest list of IN that Hive 4 turns into comparisons.
const maxSpeltOut = 16

// spellOut writes IN as comparisons, as Hive 4 does. It returns nil where that could make no difference.
//
//	(a, b) IN ((1, 2), (3, 4)) => (a = 1 AND b = 2) OR (a = 3 AND b = 4)
func (b *binder) spellOut(e *syntax.In) syntax.Expr {
	fields := func(e syntax.Expr) []syntax.Expr {
		if row, ok := e.(*syntax.Call); ok && row.Name == "struct" {
			return row.Args
		}
		return []syntax.Expr{e}
	}
	has := func(kind func(types.Type) bool) bool {
		return slices.ContainsFunc(e.List, func(e syntax.Expr) bool {
			if signed, ok := e.(*syntax.Unary); ok {
				e = signed.Operand
			}
			cast, isCast := e.(*syntax.Cast)
			literal, isLiteral := e.(*syntax.Literal)
			return (isCast && kind(cast.Type)) || (isLiteral && kind(literal.Type))
		})
	}
	values := fields(e.Operand)
	mixed := has(types.Type.IsText) && (has(types.Type.IsNumeric) || has(types.Type.IsTemporal))
	if len(values) == 1 && !mixed || len(e.List) > maxSpeltOut || slices.ContainsFunc(values, func(e syntax.Expr) bool { return columnName(e) == "" }) ||
		slices.ContainsFunc(e.List, func(e syntax.Expr) bool { return len(fields(e)) != len(values) }) ||
		!b.dialect(e.Pos).Has(dialect.InComparesEach) {
		return nil
	}
	s := speller{e.At}
	var choices []syntax.Expr
	for _, item := range e.List {
		var terms []syntax.Expr
		for i, field := range fields(item) {
			terms = append(terms, s.binary(values[i], syntax.Equal, field))
		}
		choices = append(choices, s.logical(syntax.And, terms...))
	}
	if e.Not {
		return &syntax.Unary{At: e.At, Op: syntax.Not, Operand: s.logical(syntax.Or, choices...)}
	}
	return s.logical(syntax.Or, choices...)
}

// checkTimeCompared applies hive.strict.timestamp.conversion to a comparison of a number and a timestamp, in either order.
func (b *binder) checkTimeCompared(time, number types.Type, pos diag.Pos) error {
	if time.IsNumeric() {
		time, number = number, time
	}
	if !time.IsTemporal() || time.Kind == types.DateKind || !number.IsNumeric() { // a DATE is compared as text
		return nil
	}
	return b.checkTimeCast(time, types.Double, pos) // even beside a DECIMAL, to which a CAST is allowed
}
