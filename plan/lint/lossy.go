package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/syntax"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
)

const losesFraction = "the fraction is cut off"

// lossyColumns finds the values that change as they are stored. A type says what a table's column or a constant holds.
// That of a computed value is wider than its author means, as count(*) is a BIGINT, so there only a lost fraction counts.
func (w write) lossyColumns() (traps []Trap) {
	for i, given := range w.Given {
		to, pos, what, how := w.declared(i), w.place(i), "", ""
		if values, ok := w.body.(*syntax.Values); ok && given.Item > 0 {
			if literal := firstChanged(values, given.Item-1, to); literal != nil {
				pos = literal.Pos
				what, how = constantLoss(vector.ParseValue(literal.Type, literal.Text), to)
			}
		} else if !given.Value.Type.Equal(to) {
			what, how = w.loss(given.Value, to)
		}
		if how != "" {
			traps = append(traps, Trap{Name: "lossy-insert", Pos: pos, Message: fmt.Sprintf(
				"%s goes into %s.%s, of type %s: %s. Change the column's type, or write a CAST if that is meant.",
				what, w.Target.Table.Name, w.Columns[i].Name, to, how)})
		}
	}
	return traps
}

// firstChanged finds a literal in one column of VALUES that does not survive as a type.
func firstChanged(values *syntax.Values, item int, to types.Type) *syntax.Literal {
	for _, row := range values.Rows {
		if literal := signedLiteral(row[item]); literal != nil && !isNullLiteral(literal) {
			if _, how := constantLoss(vector.ParseValue(literal.Type, literal.Text), to); how != "" {
				return literal
			}
		}
	}
	return nil
}

func signedLiteral(e syntax.Expr) *syntax.Literal {
	if negated, ok := e.(*syntax.Unary); ok && negated.Op == syntax.Minus {
		if number, ok := negated.Operand.(*syntax.Literal); ok && number.Type.IsNumeric() {
			return &syntax.Literal{At: negated.At, Type: number.Type, Text: "-" + number.Text}
		}
	}
	literal, _ := e.(*syntax.Literal)
	return literal
}

// loss says which of a value's sources does not survive as a type, and how. It says nothing if all do.
func (w write) loss(value *eval.Expr, to types.Type) (what, how string) {
	o := w.from
	for _, leaf := range o.leaves(value, unchanged) {
		switch source, isScanned := o.scanned[leaf.Column]; {
		case leaf.Kind == eval.ConstantKind:
			what, how = constantLoss(leaf.Value, to)
		case leaf.Kind == eval.ColumnKind && isScanned && source.isDeclared() && !w.vets(leaf):
			what, how = fmt.Sprintf("%s.%s, of type %s,", source.scan.Table.Name.Table, source.column.Name, leaf.Type), typeLoss(leaf.Type, to)
		case isWhole(to) && slices.ContainsFunc(o.leaves(leaf, arithmetic), hasFraction):
			what, how = "A value of type "+value.Type.String(), losesFraction
		}
		if how != "" {
			return what, how
		}
	}
	return "", ""
}

// vets reports whether the statement tests the form of a column of text, as a job does that sorts out bad rows.
func (w write) vets(column *eval.Expr) (found bool) {
	if !column.Type.IsText() {
		return false
	}
	reads := func(e *eval.Expr) bool { return slices.ContainsFunc(w.from.leaves(e, arguments), column.Equal) }
	w.plan.Walk(func(n logical.Node) {
		for _, e := range logical.Exprs(n) {
			e.Walk(func(test *eval.Expr) bool {
				if test.Kind == eval.CallKind && test.Type.Kind == types.BooleanKind && test.Name != eval.And && test.Name != eval.Or && test.Name != eval.Not {
					found = found || slices.ContainsFunc(test.Args, func(arg *eval.Expr) bool {
						return (arg.Kind == eval.CallKind || test.Name == "rlike") && reads(arg)
					})
				}
				return !found
			})
		}
	})
	return found
}

// isDeclared reports whether someone chose the column's type for its values. A partition key is text by custom, and a
// file's types are the widest that fit.
func (s scanned) isDeclared() bool {
	return s.column.Origin == logical.FromFile && !strings.HasPrefix(s.scan.Table.Name.Database, logical.FileDatabase)
}

// unchanged lists the arguments whose values a call may give, if only in a wider type.
func unchanged(call *eval.Expr) []*eval.Expr {
	if call.Name == eval.Cast && alike(call.Type, call.Args[0].Type) && typeLoss(call.Args[0].Type, call.Type) == "" {
		return call.Args
	}
	return choices(call)
}

// arithmetic lists the arguments whose fractions carry over to a call's result.
func arithmetic(call *eval.Expr) []*eval.Expr {
	if !isWhole(call.Type) && slices.Contains([]string{"+", "-", "*", "sum", "abs", "negative", eval.Cast}, call.Name) {
		return call.Args
	}
	return choices(call)
}

func isWhole(t types.Type) bool { return t.IsExact() && t.Scale == 0 }

func hasFraction(e *eval.Expr) bool {
	switch {
	case !e.Type.IsNumeric() || isWhole(e.Type):
		return false
	case e.Kind == eval.ConstantKind:
		_, how := constantLoss(e.Value, types.Decimal(types.MaxPrecision, 0))
		return how != ""
	case e.Kind == eval.ColumnKind:
		return true
	case e.Name == "round" || e.Name == "bround":
		return len(e.Args) > 1 && e.Args[1].Value.Int > 0
	}
	return e.Name == "/" || e.Name == "avg"
}

func constantLoss(value vector.Value, to types.Type) (what, how string) {
	if value.Null || value.Type.IsComplex() || value.Type.IsText() && value.Text == "" || !types.Castable(value.Type, to) {
		return "", ""
	}
	stored, exact := value.Cast(to, vector.CastRules{}), value.Type
	switch {
	case exact.IsText() && to.IsExact():
		exact = types.Double
	case to.IsText():
		exact = types.String
	}
	same := func(t types.Type) bool {
		return strings.TrimRight(value.Cast(t, vector.CastRules{}).String(), " ") == strings.TrimRight(stored.Cast(t, vector.CastRules{}).String(), " ")
	}
	if !stored.Null && (to.IsFloating() || to.Scale > 0 || !alike(exact, to) || same(exact)) {
		return "", ""
	}
	return "The value " + literalText(value), "it becomes " + literalText(stored)
}

func literalText(value vector.Value) string {
	switch {
	case value.Null:
	case value.Type.IsText():
		return syntax.QuoteText(value.Text)
	case value.Type.Kind == types.DoubleKind: // which may have been written as a whole number
		return strconv.FormatFloat(value.Float, 'f', -1, 64)
	}
	return value.String()
}

// typeLoss says what may become of a value of one type that is stored as another, or nothing if it is kept.
func typeLoss(from, to types.Type) (how string) {
	const floatDigits = 7
	switch {
	case from.IsComplex() && len(from.Fields) == len(to.Fields):
		for i, field := range from.Fields {
			how = cmp.Or(how, typeLoss(field.Type, to.Fields[i].Type))
		}
		return how
	case from.IsText() && to.IsText() && to.Length > 0 && (from.Length == 0 || from.Length > to.Length):
		return "longer text is cut off"
	case from.IsText() && to.IsNumeric(): // and not a time, which it is usual to keep as text
		return "other text becomes NULL"
	case from.IsText() && to.Kind == types.BooleanKind:
		return "nearly any text becomes true"
	case from.Kind == types.DateKind && (to.IsNumeric() || to.Kind == types.BooleanKind):
		return "every date becomes NULL"
	case from.IsTemporal() && from.Kind != types.DateKind && to.Kind == types.DateKind:
		return "the time of day is cut off"
	case from.IsNumeric() && to.Kind == types.FloatKind && from.Kind != to.Kind && types.AsDecimal(from).Precision > floatDigits:
		return fmt.Sprintf("only about %d digits are kept", floatDigits)
	case from.IsNumeric() && to.IsExact():
		return exactLoss(from, to)
	}
	return ""
}

func exactLoss(from, to types.Type) string {
	source, target := types.AsDecimal(from), types.AsDecimal(to)
	switch {
	case to.IsInteger() && !isWhole(from):
		return losesFraction
	case from.IsInteger() && to.IsInteger() && from.Kind > to.Kind:
		return "larger numbers wrap around"
	case from.IsFloating() && to.Scale > 0, from.IsInteger() && to.Kind == types.DecimalKind: // the scale and size are the author's choice
		return ""
	case source.Scale > target.Scale:
		return "digits after the point are rounded off"
	case source.Precision-source.Scale > target.Precision-target.Scale:
		return "larger numbers become NULL"
	}
	return ""
}
