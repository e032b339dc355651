// Package types describes HiveQL's types and the rules by which they convert.
//
// A [Type] is plain data. How its values lie in memory is package vector's business.
package types

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is a type without its parameters. The constants end in Kind, and leave the short names to the types.
type Kind uint8

// The kinds. The numbers are ordered from narrow to wide.
const (
	VoidKind Kind = iota // the type of a bare NULL
	BooleanKind
	TinyIntKind
	SmallIntKind
	IntKind
	BigIntKind
	DecimalKind
	FloatKind
	DoubleKind
	StringKind
	VarcharKind
	CharKind
	BinaryKind
	DateKind
	TimestampKind
	TimestampTZKind
	IntervalYearMonthKind
	IntervalDayTimeKind
	ArrayKind
	MapKind
	StructKind
	UnionKind
)

var kindNames = [...]string{
	"void", "boolean", "tinyint", "smallint", "int", "bigint", "decimal", "float", "double", "string", "varchar",
	"char", "binary", "date", "timestamp", "timestamp with local time zone", "interval_year_month",
	"interval_day_time", "array", "map", "struct", "uniontype",
}

func (k Kind) String() string { return kindNames[k] }

// Hive's bounds on type parameters.
const (
	MaxPrecision     = 38
	MaxCharLength    = 255
	MaxVarcharLength = 65535
)

// Type is a HiveQL type. The zero value is [Void]. Treat it as immutable.
type Type struct {
	Kind      Kind
	Precision int     // of a DECIMAL
	Scale     int     // of a DECIMAL
	Length    int     // of a CHAR or VARCHAR, in characters
	Fields    []Field // an array's element; a map's key and value; a struct's fields; a union's alternatives
}

// Field is a part of a complex type. Only those of a struct have names.
type Field struct {
	Name    string
	Type    Type
	Comment string
}

// The types that take no parameters.
var (
	Void              = Type{Kind: VoidKind}
	Boolean           = Type{Kind: BooleanKind}
	TinyInt           = Type{Kind: TinyIntKind}
	SmallInt          = Type{Kind: SmallIntKind}
	Int               = Type{Kind: IntKind}
	BigInt            = Type{Kind: BigIntKind}
	Float             = Type{Kind: FloatKind}
	Double            = Type{Kind: DoubleKind}
	String            = Type{Kind: StringKind}
	Binary            = Type{Kind: BinaryKind}
	Date              = Type{Kind: DateKind}
	Timestamp         = Type{Kind: TimestampKind}
	TimestampTZ       = Type{Kind: TimestampTZKind}
	IntervalYearMonth = Type{Kind: IntervalYearMonthKind}
	IntervalDayTime   = Type{Kind: IntervalDayTimeKind}
)

// Unknown is the type of a value whose function could not be loaded, in a statement that is only checked. It is a VOID,
// and so converts to every type.
var Unknown = Type{Kind: VoidKind, Length: -1}

// IsUnknown reports whether t is [Unknown].
func (t Type) IsUnknown() bool { return t.Kind == VoidKind && t.Length < 0 }

// HoldsUnknown reports whether t or any of its parts is [Unknown].
func (t Type) HoldsUnknown() bool {
	return t.IsUnknown() || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.HoldsUnknown() })
}

// Decimal is DECIMAL(precision, scale).
func Decimal(precision, scale int) Type {
	return Type{Kind: DecimalKind, Precision: precision, Scale: scale}
}

// Char is CHAR(length).
func Char(length int) Type { return Type{Kind: CharKind, Length: length} }

// Varchar is VARCHAR(length).
func Varchar(length int) Type { return Type{Kind: VarcharKind, Length: length} }

// Array is ARRAY<element>.
func Array(element Type) Type { return Type{Kind: ArrayKind, Fields: []Field{{Type: element}}} }

// Map is MAP<key, value>.
func Map(key, value Type) Type {
	return Type{Kind: MapKind, Fields: []Field{{Type: key}, {Type: value}}}
}

// Struct is STRUCT<fields>.
func Struct(fields ...Field) Type { return Type{Kind: StructKind, Fields: fields} }

// Union is UNIONTYPE<alternatives>.
func Union(alternatives ...Type) Type {
	fields := make([]Field, len(alternatives))
	for i, t := range alternatives {
		fields[i].Type = t
	}
	return Type{Kind: UnionKind, Fields: fields}
}

// Element is the type of an array's elements, or of a map's values.
func (t Type) Element() Type { return t.Fields[len(t.Fields)-1].Type }

// Key is the type of a map's keys.
func (t Type) Key() Type { return t.Fields[0].Type }

// IsInteger reports whether t is one of TINYINT to BIGINT.
func (t Type) IsInteger() bool { return t.Kind >= TinyIntKind && t.Kind <= BigIntKind }

// IsFloating reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloating() bool { return t.Kind == FloatKind || t.Kind == DoubleKind }

// IsNumeric reports whether t is an integer, a DECIMAL, FLOAT or DOUBLE.
func (t Type) IsNumeric() bool { return t.Kind >= TinyIntKind && t.Kind <= DoubleKind }

// IsText reports whether t is STRING, VARCHAR or CHAR.
func (t Type) IsText() bool { return t.Kind >= StringKind && t.Kind <= CharKind }

// IsComplex reports whether t is an ARRAY, MAP, STRUCT or UNIONTYPE.
func (t Type) IsComplex() bool { return t.Kind >= ArrayKind }

// Equal reports whether two types are the same. Field names ignore case, and comments do not count.
func (t Type) Equal(u Type) bool {
	return t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale && t.Length == u.Length &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
			return strings.EqualFold(a.Name, b.Name) && a.Type.Equal(b.Type)
		})
}

// String spells the type as DESCRIBE does.
func (t Type) String() string {
	name := t.Kind.String()
	switch {
	case t.Kind == DecimalKind:
		return name + "(" + strconv.Itoa(t.Precision) + "," + strconv.Itoa(t.Scale) + ")"
	case t.Kind == CharKind || t.Kind == VarcharKind:
		return name + "(" + strconv.Itoa(t.Length) + ")"
	case !t.IsComplex():
		return name
	}
	parts := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		parts[i] = field.Type.String()
		if t.Kind == StructKind {
			parts[i] = field.Name + ":" + parts[i]
		}
	}
	return name + "<" + strings.Join(parts, ",") + ">"
}
