package aggregate

import (
	"bytes"
	"errors"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/dialect"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

const insteadOfSketch = "Write count(DISTINCT x)."

var bitVectorFunctions = []functions.Aggregate{{
	Name: "compute_bit_vector_hll", Arity: functions.Takes(1, 1),
	Doc:       "compute_bit_vector_hll(x) is a HyperLogLog sketch of the values, in the bytes that Hive's column statistics hold.",
	Extension: dialect.Hive4Function("compute_bit_vector_hll", insteadOfSketch),
	Examples:  functions.Examples{{over("ndv_compute_bit_vector(compute_bit_vector_hll(x))", "'a', 'b', 'a'"), "2"}},
	Bind: func(c *functions.Call) (functions.AggregateImpl, error) {
		params := c.Types()
		if params[0].Kind == types.DecimalKind {
			params[0] = types.Double
		}
		return bindBitVector(c, params, hyperLogLog{})
	},
}, {
	Name: "compute_bit_vector_fm", Arity: functions.Takes(2, 2),
	Doc:       "compute_bit_vector_fm(x, n) is a Flajolet-Martin sketch of the values, with n bit vectors, from 1 to 1024.",
	Extension: dialect.Hive4Function("compute_bit_vector_fm", insteadOfSketch),
	Examples:  functions.Examples{{over("length(compute_bit_vector_fm(x, 4))", "1, 2"), "20"}},
	Bind: func(c *functions.Call) (functions.AggregateImpl, error) {
		n, ok := c.Constant(1, types.Int)
		if !ok || n.Int < 1 || n.Int > mostBitVectors {
			return functions.AggregateImpl{}, c.Mismatch(1, "a constant from 1 to 1024")
		}
		return bindBitVector(c, []types.Type{c.Type(0), types.Int}, newFlajoletMartin(int(n.Int)))
	},
}}

var bitVectorReaders = []functions.Scalar{{
	Name:      "ndv_compute_bit_vector",
	Doc:       "ndv_compute_bit_vector(sketch) estimates the distinct values that compute_bit_vector_hll or compute_bit_vector_fm saw.",
	Extension: dialect.Hive4Function("ndv_compute_bit_vector", insteadOfSketch),
	Examples:  functions.Examples{{"ndv_compute_bit_vector(unhex('484C4CA0010186EC80C501'))", "1"}},
	Bind: func(c *functions.Call) (functions.Impl, error) {
		return c.Pick(functions.Rows([]types.Type{types.Binary}, types.BigInt, func(out *vector.Vector, args []*vector.Vector, i int) error {
			sketch, ok := args[0].Bytes(i), true
			switch {
			case len(sketch) == 0:
				out.Ints[i] = 0
			case bytes.HasPrefix(sketch, []byte(hyperLogLogMagic)):
				out.Ints[i], ok = hyperLogLogEstimate(sketch)
			default:
				out.Ints[i], ok = flajoletMartinEstimate(sketch)
			}
			if !ok {
				return errors.New("the bytes are no sketch of compute_bit_vector_hll or compute_bit_vector_fm")
			}
			return nil
		}))
	},
}}

// bitVector is a sketch of distinct values that is held in a few cells. It has none before its first value.
type bitVector interface {
	add(cells []int32, v *vector.Vector, row int) []int32
	merge(cells, other []int32) []int32
	encode(dst []byte, cells []int32) []byte
}

func bindBitVector(c *functions.Call, params []types.Type, kind bitVector) (functions.AggregateImpl, error) {
	impl := functions.AggregateImpl{
		Args: params, Result: types.Binary, OrderSensitive: true, NeverNull: true,
		New: func() functions.Accumulator { return &bitVectors{kind: kind} },
	}
	return impl, c.Require(0, "a number, a string, a date or a timestamp", func(t types.Type) bool {
		return t.IsNumeric() || t.IsText() || t.IsTemporal()
	})
}

// wholeOf is the integer that a sketch takes for an integer, a date or a timestamp.
func wholeOf(v *vector.Vector, row int) int64 {
	if v.Layout == vector.WideLayout {
		return v.Wides[row].Hi
	}
	return v.Ints[row]
}

type bitVectors struct {
	slots[bitVectorState]
	kind  bitVector
	cells int // in all groups
	other []int32
}

type bitVectorState struct {
	cells []int32
	seen  bool // a row, even a NULL
}

func (a *bitVectors) set(group int32, cells []int32) {
	a.cells += cap(cells) - cap(a.states[group].cells)
	a.states[group] = bitVectorState{cells, true}
}

func (a *bitVectors) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		cells := a.states[g].cells
		if !args[0].IsNull(i) {
			cells = a.kind.add(cells, args[0], i)
		}
		a.set(g, cells)
	}
	return nil
}

func (a *bitVectors) Merge(groups []int32, states *vector.Vector) error {
	arrays := states.Children[0]
	for i, g := range groups {
		if arrays.IsNull(i) {
			continue
		}
		a.other = a.other[:0]
		for _, cell := range arrays.Children[0].Ints[arrays.Spans[i].Start:arrays.Spans[i].End()] {
			a.other = append(a.other, int32(cell))
		}
		a.set(g, a.kind.merge(a.states[g].cells, a.other))
	}
	return nil
}

func (a *bitVectors) StateType() types.Type { return stateOf(types.Array(types.Int)) }

func (a *bitVectors) States(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	arrays := out.Children[0]
	cells := arrays.Children[0]
	for i, state := range a.states[from:to] {
		if !state.seen {
			arrays.SetNull(i)
		}
		start := cells.Len()
		arrays.Spans[i] = vector.Span{Start: uint32(start), Len: uint32(len(state.cells))}
		cells.Grow(len(state.cells))
		for j, cell := range state.cells {
			cells.Ints[start+j] = int64(cell)
		}
	}
	return nil
}

func (a *bitVectors) Results(from, to int, out *vector.Vector) error {
	out.Reset(to - from)
	for i, state := range a.states[from:to] {
		data := out.Data
		if state.seen {
			data = a.kind.encode(data, state.cells)
		}
		out.SetAppended(i, data)
	}
	return nil
}

func (a *bitVectors) Reset() {
	a.slots.Reset()
	a.cells = 0
}

func (a *bitVectors) Size() int { return a.slots.Size() + 4*a.cells }
