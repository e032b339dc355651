// Package aggregate declares the aggregate functions.
//
// An accumulator keeps one slice of fixed-size states, with no pointers where it can, and updates it from a batch in one
// loop. A partial state is a STRUCT that holds all that the result needs, so it can be spilled or sent elsewhere.
package aggregate

import (
	"errors"
	"strconv"
	"unsafe"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

type binder = func(c *functions.Call) (functions.AggregateImpl, error)

var errTooLarge = errors.New("the collected values are over the limit of 4 GiB")

func init() {
	functions.Register(sumFunctions, extremeFunctions, collectFunctions, momentFunctions, percentileFunctions, histogramFunctions,
		ngramFunctions, countingFunctions, sketchFunctions, bitVectorFunctions)
	functions.Register(bitVectorReaders)
}

// over is an example query: a call on the values of a column x.
func over(call, values string) string {
	return "SELECT " + call + " FROM (SELECT explode(array(" + values + ")) AS x) t"
}

// requireNumbers refuses arguments that cannot be taken as DOUBLE.
func requireNumbers(c *functions.Call) error {
	for i := range c.Args {
		if err := c.Require(i, "a number or a string", func(t types.Type) bool {
			return t.IsNumeric() || t.IsText() || t.Kind == types.TimestampKind
		}); err != nil {
			return err
		}
	}
	return nil
}

// stateOf is the STRUCT with fields of the given types.
func stateOf(parts ...types.Type) types.Type {
	fields := make([]types.Field, len(parts))
	for i, t := range parts {
		fields[i] = types.Field{Name: "s" + strconv.Itoa(i), Type: t}
	}
	return types.Struct(fields...)
}

// slots is one state for each group, where the zero value is an empty group.
type slots[S any] struct{ states []S }

func (s *slots[S]) Grow(groups int) {
	old := len(s.states)
	if groups <= old {
		return
	}
	s.states = vector.Extended(s.states, groups-old)
	clear(s.states[old:])
}

func (s *slots[S]) Reset() { s.states = s.states[:0] }

func (s *slots[S]) Size() int {
	var state S
	return len(s.states) * int(unsafe.Sizeof(state))
}

// hasNull reports whether row i of any argument is NULL.
func hasNull(args []*vector.Vector, i int) bool {
	for _, arg := range args {
		if arg.IsNull(i) {
			return true
		}
	}
	return false
}
