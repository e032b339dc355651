// Package eval holds typed expressions and their one evaluator.
//
// An [Expr] is plain data that names its functions. Compiling it gives one worker a program that runs on batches.
package eval

import (
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Kind tells the three forms of expression apart.
type Kind uint8

// The forms of expression.
const (
	ColumnKind Kind = iota
	ConstantKind
	CallKind
)

// ColumnID names a column. In a logical plan it is unique in the statement; in a stage it is a position in a batch.
type ColumnID int

// Expr is an expression whose types are resolved and whose conversions are explicit. It is immutable, so plans share it.
type Expr struct {
	Kind   Kind
	Type   types.Type
	Column ColumnID
	Value  vector.Value
	Name   string // of the function or operator, in lower case
	Args   []*Expr
	// Volatile marks a call, such as rand(), whose value its arguments do not decide.
	Volatile bool
	// Release is that of the dialect in which a call was bound, so that each worker binds it to the same code.
	Release dialect.Release
}

// The names of the calls that planning looks into. Each has one spelling.
const (
	And          = "and" // of two or more arguments
	Or           = "or"  // of two or more arguments
	Not          = "not"
	Equal        = "="
	NotEqual     = "<>"
	NullSafe     = "<=>"
	Less         = "<"
	LessEqual    = "<="
	Greater      = ">"
	GreaterEqual = ">="
	In           = "in" // the value, then the list
	Like         = "like"
	IsNull       = "isnull"
	IsNotNull    = "isnotnull"
	When         = "when" // condition and result in turn, then the ELSE result
	Coalesce     = "coalesce"
	Cast         = "cast"  // to the call's type
	Index        = "index" // of an array or map
	Field        = "."     // a struct or array of structs, and a constant name
	Minus        = "-"
	Abs          = "abs"
	DateDiff     = "datediff"
	Greatest     = "greatest"
	Least        = "least"
)

// Opposite names the test that is false where the named one is true, and true where that is false.
func Opposite(name string) (_ string, ok bool) {
	for _, pair := range [...][2]string{{Equal, NotEqual}, {Less, GreaterEqual}, {Greater, LessEqual}, {IsNull, IsNotNull}} {
		switch name {
		case pair[0]:
			return pair[1], true
		case pair[1]:
			return pair[0], true
		}
	}
	return "", false
}

// Column refers to a column.
func Column(id ColumnID, t types.Type) *Expr { return &Expr{Kind: ColumnKind, Type: t, Column: id} }

// Constant is a literal.
func Constant(value vector.Value) *Expr {
	return &Expr{Kind: ConstantKind, Type: value.Type, Value: value}
}

// IsCall reports whether e calls the named function.
func (e *Expr) IsCall(name string) bool { return e.Kind == CallKind && e.Name == name }

// IsEquality reports whether e is = or <=>.
func (e *Expr) IsEquality() bool { return e.IsCall(Equal) || e.IsCall(NullSafe) }

// Predicate is a BOOLEAN call whose arguments already have the types that it takes.
func Predicate(name string, args ...*Expr) *Expr {
	return &Expr{Kind: CallKind, Type: types.Boolean, Name: name, Args: args}
}

// Aggregate is a call of an aggregate or window function.
type Aggregate struct {
	Name     string
	Args     []*Expr // none for count(*)
	Distinct bool
	Type     types.Type
	Release  dialect.Release // as in [Expr]
}

// CountRows is count(*).
func CountRows() Aggregate { return Aggregate{Name: "count", Type: types.BigInt} }

// SortKey is an entry of ORDER BY.
type SortKey struct {
	Expr       *Expr
	Descending bool
	NullsLast  bool
}

// WindowCall is a function over a frame of its window. Ranking functions, lead and lag ignore the frame.
type WindowCall struct {
	Aggregate
	Range      bool // the offsets are of the ORDER BY value, and not of rows
	Start, End Bound
}

// Bound is one end of a frame: negative for PRECEDING, 0 for CURRENT ROW, positive for FOLLOWING.
type Bound struct {
	Unbounded bool
	Offset    int64
}
