package bind

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// comparison binds =, <=>, <>, <, <=, > or >=.
func (c clause) comparison(e *syntax.Binary, left, right *eval.Expr) (*eval.Expr, error) {
	if err := c.allowComparison(e, left, right); err != nil {
		return nil, err
	}
	equality := e.Op == syntax.Equal || e.Op == syntax.NullSafeEqual
	matches := true
	if _, computed := e.Left.(*syntax.Subquery); !computed && isLiteral(e.Right) {
		right, matches = c.besideColumn(left, right, e.Pos)
	} else if _, computed := e.Right.(*syntax.Subquery); !computed && isLiteral(e.Left) {
		left, matches = c.besideColumn(right, left, e.Pos)
	}
	if !equality && !matches && (left.Type.Kind == types.BigIntKind || right.Type.Kind == types.BigIntKind) {
		if err := c.dialect(e.Pos).AllowIf(settings.Strict(settings.StrictTypeSafety, c.Settings), dialect.WordBesideBigint); err != nil {
			return nil, err
		}
	}
	if err := c.checkTimeCompared(left.Type, right.Type, e.Pos); err != nil {
		return nil, err
	}
	switch {
	case equality && !matches && c.dialect(e.Pos).Has(dialect.NumberNeverEqualsWord):
		return eval.Bool(false), nil
	case equality && c.joinKeys: // Hive's check of type safety leaves the keys of a join alone
	case losesDigits(left, right) && settings.Strict(settings.StrictTypeSafety, c.Settings):
		return nil, strictError(diag.WrongArguments, e.Pos, "Wrong arguments: Unsafe compares between different types", settings.StrictTypeSafety).
			WithHint("This compares a bigint with a string, which can lose digits. CAST one side to the other's type.")
	case e.Op == syntax.NullSafeEqual && (mayNotConvert(left, right) || mayNotConvert(right, left)) &&
		(left.Type.Kind == types.BooleanKind || right.Type.Kind == types.BooleanKind || c.dialect(e.Pos).Has(dialect.NullSafeSeesText)):
		equal, err := c.callAt(e.Pos, eval.Equal, left, right)
		if err != nil {
			return nil, err
		}
		calls := composer{}
		leftNull, rightNull := calls.call(eval.IsNull, left), calls.call(eval.IsNull, right)
		return calls.call(eval.When, leftNull, rightNull, rightNull, eval.Bool(false), equal), at(e.Pos, calls.err)
	}
	return c.callAt(e.Pos, string(e.Op), left, right)
}

// mayNotConvert reports whether text is compared as another type, and so may turn into NULL.
func mayNotConvert(text, other *eval.Expr) bool {
	return text.Type.IsText() && (other.Type.IsNumeric() || other.Type.IsTemporal() || other.Type.Kind == types.BooleanKind) &&
		text.Deterministic() && other.Deterministic()
}

// between binds [NOT] BETWEEN. Where it only filters, it stays two comparisons, which a scan or a join can use.
func (c clause) between(e *syntax.Between, filters bool) (*eval.Expr, error) {
	args, err := c.exprs(syntax.Operands(e))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(c.checkTimeCompared(args[0].Type, args[1].Type, e.Pos), c.checkTimeCompared(args[0].Type, args[2].Type, e.Pos)); err != nil {
		return nil, err
	}
	if low, high := args[1].Type, args[2].Type; args[0].Type.IsText() && low.IsText() != high.IsText() {
		// Both comparisons are then in the type of the bound that is not text.
		if t, ok := types.CommonForComparison(low, high); ok && (t.IsTemporal() || t.IsNumeric()) {
			if args[0], err = (eval.Binder{Dialect: c.dialect(e.Pos)}).Cast(args[0], t); err != nil {
				return nil, at(e.Pos, err)
			}
		}
	}
	test, err := c.callAt(e.Pos, "between", args...)
	if err != nil {
		return nil, err
	}
	calls, bounds, unknown := composer{}, args[1:], dialect.NullBoundIsUnknown
	if slices.ContainsFunc(bounds, func(bound *eval.Expr) bool {
		return bound.Kind != eval.ConstantKind && bound.Type.Kind != args[0].Type.Kind
	}) {
		unknown = dialect.NullMixedBoundIsUnknown
	}
	if !e.Not || (unknown == dialect.NullMixedBoundIsUnknown && c.dialect(e.Pos).Has(dialect.NullBoundIsUnknown)) {
		bounds = bounds[:1]
	}
	for _, bound := range bounds {
		if t, _ := types.CommonForComparison(args[0].Type, bound.Type); mayNotConvert(bound, args[0]) {
			if bound, err = eval.CastTo(bound, t); err != nil {
				return nil, at(e.Pos, err)
			}
		}
		known := bound.Kind == eval.ConstantKind && !bound.Value.Null
		if !known && (e.Not || !filters) && bound.Deterministic() && c.dialect(e.Pos).Has(unknown) {
			test = calls.call(eval.When, calls.call(eval.IsNull, bound), eval.Constant(vector.Null(types.Boolean)), test)
		}
	}
	if calls.err != nil {
		return nil, at(e.Pos, calls.err)
	}
	return c.negated(e.Not, test, e.Pos)
}

// in binds [NOT] IN with a list.
func (c clause) in(e *syntax.In) (*eval.Expr, error) {
	written := syntax.Operands(e)
	args, err := c.exprs(written)
	if err != nil {
		return nil, err
	}
	if t := args[0].Type; t.Kind == types.CharKind || t.Kind == types.FloatKind {
		for i := 1; i < len(args); i++ {
			if isLiteral(written[i]) && ((len(args) == 2 && t.Kind == types.CharKind) || c.dialect(e.Pos).Has(dialect.InReadsLiterals)) {
				args[i], _ = c.besideColumn(args[0], args[i], e.Pos)
			}
		}
	}
	test, err := c.callAt(e.Pos, eval.In, args...)
	if err != nil {
		return nil, err
	}
	return c.negated(e.Not, test, e.Pos)
}

// losesDigits reports whether a BIGINT and a STRING are compared as doubles. A constant takes the other side's type.
func losesDigits(left, right *eval.Expr) bool {
	if right.Type.Kind == types.BigIntKind {
		left, right = right, left
	}
	return left.Type.Kind == types.BigIntKind && right.Type.Kind == types.StringKind &&
		(left.Kind == eval.ConstantKind) == (right.Kind == eval.ConstantKind)
}

// simpleCase binds CASE x WHEN a THEN …, which compares as x = a does.
func (c clause) simpleCase(e *syntax.Case) (*eval.Expr, error) {
	written := syntax.Operands(e)
	args, err := c.exprs(written)
	if err != nil {
		return nil, err
	}
	for i := 1; i+1 < len(args); i += 2 {
		if isLiteral(written[i]) && c.changedByCast(args[i].Value, args[0].Type) && c.dialect(e.Pos).Has(dialect.CaseCastsLiteral) {
			args[i] = eval.Constant(c.convert(args[i].Value, args[0].Type))
		} else {
			args[i] = c.toMatch(args[0], args[i], written[i])
		}
	}
	return c.callAt(e.Pos, "case", args...)
}

// changedByCast reports whether a literal could match other values once it is cast to their type.
func (c clause) changedByCast(literal vector.Value, t types.Type) bool {
	if literal.Null || t.Kind == types.VoidKind || t.IsComplex() || !types.Castable(literal.Type, t) || !types.Castable(t, literal.Type) {
		return false
	}
	back := c.convert(c.convert(literal, t), literal.Type)
	return (t.IsText() && !literal.Type.IsText()) || !eval.Constant(back).Equal(eval.Constant(literal))
}

// toMatch is the value that CASE or nullif looks for. There a NULL does for one that nothing equals.
func (c clause) toMatch(column, other *eval.Expr, written syntax.Expr) *eval.Expr {
	if !isLiteral(written) {
		return other
	}
	pos := written.Position()
	if read, matches := c.besideColumn(column, other, pos); matches || !c.dialect(pos).Has(dialect.NumberNeverEqualsWord) {
		return read
	}
	return eval.Constant(vector.Null(column.Type))
}

// besideColumn gives a literal the type of what it is compared with, if that is a bare column. Hive does not do so for IN,
// BETWEEN or a computed value. It reports false for text that is no number.
func (c clause) besideColumn(column, other *eval.Expr, pos diag.Pos) (_ *eval.Expr, matches bool) {
	if other.Value.Null || !c.isColumn(column) {
		return other, true
	}
	t, literal := column.Type, other.Value
	isString := literal.Type.Kind == types.StringKind
	switch {
	case t.Kind == types.CharKind && isString &&
		utf8.RuneCountInString(strings.TrimRight(literal.Text, " ")) > t.Length && !c.dialect(pos).Has(dialect.CharCutsLiteral):
	case t.Kind == types.CharKind && isString, t.Kind == types.FloatKind && literal.Type.IsNumeric():
		return eval.Constant(c.convert(literal, t)), true
	case !isString:
	case t.Kind == types.DecimalKind:
		return eval.Constant(exactDecimal(literal)), true
	case t.IsFloating():
		number := c.convert(literal, t)
		return eval.Constant(number), !number.Null || numeral().MatchString(literal.Text)
	case t.IsInteger():
		n, err := strconv.ParseInt(literal.Text, 10, 64)
		return other, (err == nil && vector.Wrap(n, t.Kind) == n) || numeral().MatchString(literal.Text)
	}
	return other, true
}

// numeral matches the text that Hive takes for some kind of number: Java's literals, with their suffixes.
var numeral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[-+]?(0x[\da-f]+|0[0-7]+|(0|[1-9]\d*)l|(0|[1-9]\d*|\d+\.\d*|\.\d+)(e[-+]?\d+)?[df]?)$`)
})

// exactDecimal reads text as a DECIMAL with as many of its digits as fit, or as NULL.
func exactDecimal(text vector.Value) (number vector.Value) {
	for scale := types.MaxPrecision; scale >= 0; scale-- {
		if number = text.Cast(types.Decimal(types.MaxPrecision, scale), vector.CastRules{}); !number.Null {
			return number.Trimmed()
		}
	}
	return number
}

// isLiteral looks through a cast of a string to STRING, which Hive drops.
func isLiteral(e syntax.Expr) bool {
	if _, ok := e.(*syntax.Parameter); ok {
		return true
	}
	cast, isCast := e.(*syntax.Cast)
	if isCast {
		e = cast.Operand
	}
	literal, ok := e.(*syntax.Literal)
	return ok && (!isCast || (cast.Type.Kind == types.StringKind && literal.Type.Kind == types.StringKind))
}

// isColumn reports whether e is computed before the clause: a column of FROM, an aggregate, a window or a key of GROUP BY.
func (c clause) isColumn(e *eval.Expr) bool {
	if c.overGroups && e.Kind == eval.CallKind {
		_, isKey := c.group.keys.get(e)
		return isKey
	}
	return e.Kind == eval.ColumnKind
}
