// Package scalar declares the built-in functions that give one value for each row, other than the operators.
//
// Each file holds one family: a table of declarations, each with its manual entry and examples, and below it the
// code. Importing the package registers them all.
//
// Hive checks arguments in two ways, and both are kept. Its older functions take what converts implicitly, which
// here is [fn.Call.Pick]. The newer ones cast whatever primitive they are given, which here is lenient.
package scalar

import (
	"slices"

	fn "github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

type (
	binder = func(c *fn.Call) (fn.Impl, error)
	column = *vector.Vector
)

func init() {
	fn.Register(
		textFunctions, sliceFunctions, searchFunctions, joinFunctions, languageFunctions, regexFunctions, documentFunctions,
		xpathFunctions, encodingFunctions, digestFunctions, maskFunctions, formatFunctions, mathFunctions, integerFunctions,
		roundingFunctions, choiceFunctions, constructors, collectionFunctions, fieldFunctions, calendarFunctions,
		clockFunctions, sessionFunctions, javaFunctions, arrayFunctions, instantFunctions, decodingFunctions,
		siteFunctions, sortedJSONFunctions, internalFunctions,
	)
}

func isPrimitive(t types.Type) bool { return !t.IsComplex() }

func isKind(kind types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return t.Kind == kind }
}

func isTextOrBinary(t types.Type) bool { return t.IsText() || t.Kind == types.BinaryKind }

// rule is what an argument must be.
type rule struct {
	want string
	ok   func(types.Type) bool
}

var (
	aPrimitive = rule{"of a primitive type", isPrimitive}
	aString    = rule{"a string", types.Type.IsText}
	someBytes  = rule{"a string or binary", isTextOrBinary}
	anInteger  = rule{"an integer", types.Type.IsInteger}
	aNumber    = rule{"a number", types.Type.IsNumeric}
	aNumeral   = rule{"a number or a string", func(t types.Type) bool { return t.IsNumeric() || t.IsText() }}
	anArray    = rule{"an array", isKind(types.ArrayKind)}
	aMap       = rule{"a map", isKind(types.MapKind)}
	anything   = rule{"anything", func(types.Type) bool { return true }}
)

// check refuses a call with the wrong number of arguments, or one that breaks its rule. The last rule repeats.
func check(c *fn.Call, least, most int, rules ...rule) error {
	if err := c.Arity(least, most); err != nil {
		return err
	}
	for i := range c.Args {
		r := rules[min(i, len(rules)-1)]
		if err := c.Require(i, r.want, r.ok); err != nil {
			return err
		}
	}
	return nil
}

// checked is impl, for a call that has its number of arguments and keeps the rules.
func checked(c *fn.Call, impl fn.Impl, rules ...rule) (fn.Impl, error) {
	return impl, check(c, len(impl.Args), len(impl.Args), rules...)
}

// lenient is impl, for any primitive arguments.
func lenient(c *fn.Call, impl fn.Impl) (fn.Impl, error) { return checked(c, impl, aPrimitive) }

func repeated(t types.Type, n int) []types.Type { return slices.Repeat([]types.Type{t}, n) }

// constantText is argument i, which must be a string that is known while planning.
func constantText(c *fn.Call, i int) (string, error) {
	value, ok := c.Constant(i, types.String)
	if !ok || !c.Type(i).IsText() || value.Null {
		return "", c.Mismatch(i, "a constant string")
	}
	return value.Text, nil
}

// memo keeps what was compiled from texts, so that a constant pattern is compiled once, and so is each of a column of few.
type memo[T any] struct {
	compile func(string) (T, error)
	last    *compiled[T]
	all     map[string]*compiled[T]
	bytes   int // of their texts
}

type compiled[T any] struct {
	text  string
	value T
	err   error
}

// A memo that has so many texts, or bytes of them, forgets them all.
const mostMemoTexts, mostMemoBytes = 1 << 10, 32 << 10

func remember[T any](compile func(string) (T, error)) *memo[T] { return &memo[T]{compile: compile} }

func (m *memo[T]) get(text []byte) (T, error) {
	if m.last == nil || m.last.text != string(text) {
		if m.last = m.all[string(text)]; m.last == nil {
			m.add(string(text))
		}
	}
	return m.last.value, m.last.err
}

func (m *memo[T]) add(text string) {
	if m.all == nil || len(m.all) == mostMemoTexts || m.bytes > mostMemoBytes {
		m.all, m.bytes = map[string]*compiled[T]{}, 0
	}
	value, err := m.compile(text)
	m.last = &compiled[T]{text, value, err}
	m.all[text], m.bytes = m.last, m.bytes+len(text)
}

// prepare compiles argument i if it is a constant, for the functions in which Hive refuses a bad one before anything runs.
func (m *memo[T]) prepare(c *fn.Call, i int) error {
	if value, ok := c.Constant(i, types.String); ok && !value.Null {
		if _, err := m.get([]byte(value.Text)); err != nil {
			return c.Errorf("%v", err)
		}
	}
	return nil
}

// appending is [fn.Rows] for a function that appends its result to dst.
func appending(params []types.Type, result types.Type, f func(dst []byte, args []column, i int) ([]byte, error)) fn.Impl {
	return fn.Rows(params, result, func(out column, args []column, i int) error {
		data, err := f(out.Data, args, i)
		if err != nil {
			return err
		}
		out.SetAppended(i, data)
		return fn.CheckSize(int64(out.Spans[i].Len))
	})
}
