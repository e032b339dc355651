package bind

import (
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/diag"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/settings"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// anyExpr is [clause.expr] with no limit on the size.
func (c clause) anyExpr(e syntax.Expr) (*eval.Expr, error) {
	if in, ok := e.(*syntax.In); ok {
		if comparisons := c.spellOut(in); comparisons != nil {
			e, c.joinKeys = comparisons, true // Hive's check of type safety passes over IN too
		}
	}
	if key := c.keyAsWritten(e); key != nil {
		return key, nil
	}
	filters := c.filters
	if _, connective := e.(*syntax.Logical); !connective {
		c.filters = false
	}
	switch e := e.(type) {
	case *syntax.Literal:
		if (e.Type.Kind == types.DateKind || e.Type.Kind == types.TimestampKind) && vector.StringValue(e.Text).NeedsRules(e.Type) {
			c.dialect(e.Pos).Has(dialect.StrictDateText) // for a check for upgrades
		}
		value, err := c.literal(e)
		return eval.Constant(value), err
	case *syntax.Column:
		return c.column(e)
	case *syntax.Field:
		return c.dotted(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.Cast:
		return c.cast(e)
	case *syntax.Interval:
		return c.interval(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Unary:
		if number, ok := e.Operand.(*syntax.Literal); ok && e.Op == syntax.Minus && number.Type.IsNumeric() {
			// Far quicker than to run a negation, which counts in a long VALUES.
			return c.expr(&syntax.Literal{At: e.At, Type: number.Type, Text: "-" + number.Text})
		}
		return c.operator(e, string(e.Op), false)
	case *syntax.Logical:
		return c.operator(e, string(e.Op), false)
	case *syntax.Index:
		return c.operator(e, eval.Index, false)
	case *syntax.Is:
		return c.operator(e, e.Function, false)
	case *syntax.Between:
		return c.between(e, filters)
	case *syntax.In:
		return c.in(e)
	case *syntax.Case:
		if e.Operand != nil {
			return c.simpleCase(e)
		}
		return c.operator(e, eval.When, false)
	case *syntax.InQuery:
		return c.inQuery(e)
	case *syntax.Quantified:
		return c.quantified(e)
	case *syntax.Parameter:
		return c.parameter(e)
	case *syntax.Exists:
		return c.exists(e)
	case *syntax.Subquery:
		return c.scalarSubquery(e)
	case *syntax.Default:
		return nil, diag.Semanticf(diag.InvalidTableOrColumn, e.Pos,
			"Invalid table alias or column reference 'DEFAULT': it can stand only in INSERT … VALUES")
	}
	return nil, diag.Semanticf(diag.InvalidColumn, e.Position(), "Invalid column reference '*': it cannot stand in %s", c.name)
}

func (c clause) exprs(written []syntax.Expr) ([]*eval.Expr, error) {
	exprs := make([]*eval.Expr, len(written))
	for i, e := range written {
		var err error
		if exprs[i], err = c.expr(e); err != nil {
			return nil, err
		}
	}
	return exprs, nil
}

// operator applies a built-in function to the operands of e.
func (c clause) operator(e syntax.Expr, function string, negate bool) (*eval.Expr, error) {
	args, err := c.exprs(syntax.Operands(e))
	if err != nil {
		return nil, err
	}
	if function == eval.And || function == eval.Or || function == eval.Not {
		for i, arg := range args {
			if (arg.Type.IsNumeric() || arg.Type.IsText()) && c.dialect(e.Position()).Has(dialect.ConnectivesCastOperands) {
				if args[i], err = eval.CastTo(arg, types.Boolean); err != nil {
					return nil, at(e.Position(), err)
				}
			}
		}
	}
	bound, err := c.callAt(e.Position(), function, args...)
	if err != nil {
		return nil, err
	}
	return c.negated(negate, bound, e.Position())
}

func (b *binder) negated(negate bool, e *eval.Expr, pos diag.Pos) (*eval.Expr, error) {
	if !negate {
		return e, nil
	}
	return b.callAt(pos, eval.Not, e)
}

func (c clause) binary(e *syntax.Binary) (*eval.Expr, error) {
	if test, ok := e.Right.(*syntax.Is); ok && e.EndsInTest && c.dialect(test.Pos).Has(dialect.IsTestsComparison) {
		compared := &syntax.Binary{At: e.At, Op: e.Op, Left: e.Left, Right: test.Operand}
		return c.expr(&syntax.Is{At: test.At, Operand: compared, Function: test.Function})
	}
	args, err := c.exprs(syntax.Operands(e))
	if err != nil {
		return nil, err
	}
	switch e.Op {
	case syntax.Equal, syntax.NullSafeEqual, syntax.NotEqual, syntax.Less, syntax.LessOrEqual, syntax.Greater, syntax.GreaterOrEqual:
		if isKey := c.joinKeys && (e.Op == syntax.Equal || e.Op == syntax.NullSafeEqual); !isKey {
			if err := c.checkLossless(args[0].Type, args[1].Type, e.Pos); err != nil {
				return nil, err
			}
		}
		return c.comparison(e, args[0], args[1])
	case syntax.Plus, syntax.Minus:
		if args[0].Type.Kind == types.DateKind && args[1].Type.Kind == types.IntKind {
			return c.addDays(e, args)
		}
	}
	return c.callAt(e.Pos, string(e.Op), args...)
}

func (c clause) addDays(e *syntax.Binary, args []*eval.Expr) (*eval.Expr, error) {
	if err := c.dialect(e.Pos).Allow(dialect.DatePlusDays); err != nil {
		return nil, err
	}
	if e.Op == syntax.Minus {
		return c.callAt(e.Pos, "date_sub", args...)
	}
	return c.callAt(e.Pos, "date_add", args...)
}

func (c clause) cast(e *syntax.Cast) (*eval.Expr, error) {
	operand, err := c.expr(e.Operand)
	if err != nil {
		return nil, err
	}
	if e.Format != nil {
		if operand, err = c.formatted(e, operand); err != nil {
			return nil, err
		}
	}
	if err := c.checkTimeCast(operand.Type, e.Type, e.Pos); err != nil {
		return nil, err
	}
	if err := c.dialect(e.Pos).AllowIf(operand.Type.IsInterval() && e.Type.Kind == types.StringKind, dialect.IntervalAsString); err != nil {
		return nil, err
	}
	if t := operand.Type; t.Kind == types.CharKind && e.Type.Kind == types.BinaryKind { // the one conversion that keeps the padding
		if operand, err = c.callAt(e.Pos, "rpad", operand, integer(t.Length), eval.Constant(vector.StringValue(" "))); err != nil {
			return nil, err
		}
	}
	converted, err := eval.Binder{Dialect: c.dialect(e.Pos)}.Cast(operand, e.Type)
	return converted, at(e.Pos, err)
}

// checkTimeCast applies hive.strict.timestamp.conversion.
func (b *binder) checkTimeCast(from, to types.Type, pos diag.Pos) error {
	var cast, instead string
	switch {
	case from.IsTemporal() && (to.IsNumeric() && to.Kind != types.DecimalKind || to.Kind == types.BooleanKind):
		cast, instead = "DATE/TIMESTAMP types to NUMERIC", "unix_timestamp"
	case from.IsNumeric() && to.Kind == types.TimestampKind:
		cast, instead = "NUMERIC types to TIMESTAMP", "from_unixtime"
	}
	strict := settings.StrictTimestampConversion
	if cast == "" || !strict.Ask(b.dialect(pos), b.Settings) {
		return nil
	}
	return diag.Semanticf(diag.WrongArguments, pos, "Wrong arguments: Casting %s is prohibited (%s)", cast, strict.Name).
		WithHint("Use %s, or set %s=false.", instead, strict.Name)
}

// formatted applies the pattern of CAST … FORMAT, which gives a STRING or a TIMESTAMP.
func (c clause) formatted(e *syntax.Cast, operand *eval.Expr) (*eval.Expr, error) {
	isTime := func(t types.Type) bool { return t.Kind == types.DateKind || t.Kind == types.TimestampKind }
	from, isNull := operand.Type, operand.Type.Kind == types.VoidKind
	switch {
	case isNull && e.Type.IsText():
		operand = eval.Constant(vector.Null(types.Timestamp))
	case (isNull || from.IsText()) && isTime(e.Type), isTime(from) && e.Type.IsText():
	default:
		return nil, diag.Semanticf(diag.WrongArguments, e.Pos,
			"Wrong arguments: CAST with FORMAT only converts between text and a DATE or TIMESTAMP, not %s to %s", from, e.Type)
	}
	return c.callAt(e.Pos, "cast_format", operand, eval.Constant(vector.StringValue(e.Format.Text)))
}
