package types

import (
	"slices"
	"strings"
)

// IsTemporal reports whether t is DATE or a timestamp.
func (t Type) IsTemporal() bool { return t.Kind >= DateKind && t.Kind <= TimestampTZKind }

// IsInterval reports whether t is one of the two intervals.
func (t Type) IsInterval() bool {
	return t.Kind == IntervalYearMonthKind || t.Kind == IntervalDayTimeKind
}

// IsExact reports whether t is an integer or a DECIMAL.
func (t Type) IsExact() bool { return t.IsInteger() || t.Kind == DecimalKind }

// Contains reports whether t, or any type nested in it, is of the kind.
func (t Type) Contains(kind Kind) bool {
	for _, field := range t.Fields {
		if field.Type.Contains(kind) {
			return true
		}
	}
	return t.Kind == kind
}

// Lowered is t with the names of all its fields, at any depth, in lower case.
func (t Type) Lowered() Type {
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Name, t.Fields[i].Type = strings.ToLower(field.Name), field.Type.Lowered()
	}
	return t
}

// Implicit reports whether Hive converts from one type to another without being asked, as for a function's argument.
func Implicit(from, to Type) bool {
	switch {
	case from.Kind == VoidKind:
		return true
	case from.IsComplex() || to.IsComplex():
		return fieldwise(from, to, Implicit)
	case from.Kind == to.Kind:
		return true
	case to.IsText():
		return from.IsText() || from.IsNumeric() || from.IsTemporal()
	case from.IsText():
		return to.Kind == DoubleKind
	case from.IsNumeric() && to.IsNumeric(), from.IsTemporal() && to.IsTemporal():
		return from.Kind < to.Kind
	}
	return false
}

// Castable reports whether CAST accepts the pair. Complex types convert field by field.
func Castable(from, to Type) bool {
	switch {
	case from.Kind == VoidKind || to.IsUnknown():
		return true
	case from.IsComplex() || to.IsComplex():
		return fieldwise(from, to, Castable)
	case from.Kind == to.Kind || to.IsText():
		return true
	case from.IsText():
		return to.Kind != VoidKind
	case from.IsTemporal() && to.IsTemporal():
		return true
	case from.Kind == DateKind: // gives NULL
		return to.IsNumeric() || to.Kind == BooleanKind
	}
	return countable(from) && countable(to)
}

func countable(t Type) bool { return t.IsNumeric() || t.Kind == BooleanKind || t.Kind == TimestampKind }

func fieldwise(from, to Type, converts func(from, to Type) bool) bool {
	if from.Kind != to.Kind || len(from.Fields) != len(to.Fields) {
		return false
	}
	for i, field := range from.Fields {
		if !converts(field.Type, to.Fields[i].Type) {
			return false
		}
	}
	return true
}

// Common is the type of a CASE, COALESCE or ARRAY whose parts have the two types.
func Common(a, b Type) (Type, bool) {
	if t, ok := commonInGroup(a, b, Common); ok {
		return t, true
	}
	if (a.IsText() || b.IsText()) && Implicit(a, String) && Implicit(b, String) {
		return String, true
	}
	return Void, false
}

// CommonForUnion is the type of a column of a UNION, INTERSECT or EXCEPT. Numbers, text and times do not mix.
func CommonForUnion(a, b Type) (Type, bool) {
	if a.IsUnknown() || b.IsUnknown() {
		return Unknown, true
	}
	return commonInGroup(a, b, CommonForUnion)
}

// CommonForComparison is the type in which two values are compared.
func CommonForComparison(a, b Type) (Type, bool) {
	if t, ok := commonInGroup(a, b, CommonForComparison); ok {
		return t, true
	}
	if b.IsText() || (b.IsNumeric() && !a.IsText()) {
		a, b = b, a
	}
	switch {
	case a.IsComplex() || b.IsComplex():
		return Void, false
	case a.IsText() && (b.IsTemporal() || b.IsInterval() || b.Kind == BinaryKind):
		return b, true
	case a.IsNumeric() && b.Kind == DateKind:
		return String, true
	}
	return Double, Castable(a, Double) && Castable(b, Double)
}

// commonInGroup widens two numbers, two texts or two times. Two complex types of one shape widen by the given rule.
func commonInGroup(a, b Type, nested func(a, b Type) (Type, bool)) (Type, bool) {
	switch {
	case b.Kind == VoidKind || a.Equal(b):
		return a, true
	case a.Kind == VoidKind:
		return b, true
	case a.IsComplex() || b.IsComplex():
		return commonFields(a, b, nested)
	case a.IsText() && b.IsText():
		if a.Kind != b.Kind {
			return String, true
		}
		return Type{Kind: a.Kind, Length: max(a.Length, b.Length)}, true
	case a.IsExact() && b.IsExact() && max(a.Kind, b.Kind) == DecimalKind:
		a, b = AsDecimal(a), AsDecimal(b)
		whole := max(a.Precision-a.Scale, b.Precision-b.Scale)
		scale := min(max(a.Scale, b.Scale), MaxPrecision-whole)
		return Decimal(whole+scale, scale), true
	case a.IsNumeric() && b.IsNumeric(), a.IsTemporal() && b.IsTemporal():
		return Type{Kind: max(a.Kind, b.Kind)}, true
	}
	return Void, false
}

func commonFields(a, b Type, common func(a, b Type) (Type, bool)) (Type, bool) {
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return Void, false
	}
	fields := make([]Field, len(a.Fields))
	for i, field := range a.Fields {
		t, ok := common(field.Type, b.Fields[i].Type)
		if !ok {
			return Void, false
		}
		fields[i] = Field{Name: field.Name, Type: t}
	}
	return Type{Kind: a.Kind, Fields: fields}, true
}
