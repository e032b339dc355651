package functions

import (
	"github.com/hivesh/hivesh/lang/decimal"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// Native is the Go types in which adapters pass values. A []byte is only valid during the call, and must not change.
type Native interface {
	int64 | float64 | vector.Wide | []byte
}

// Param is a SQL type and the Go type that stands for it.
type Param[T Native] struct{ Type types.Type }

// The common parameters. For others, write Param[T]{Type: t} with the T of t's layout; any DECIMAL can be a vector.Wide.
// An integer result must be within its type's range.
var (
	TinyInt   = Param[int64]{types.TinyInt}
	SmallInt  = Param[int64]{types.SmallInt}
	Int       = Param[int64]{types.Int}
	BigInt    = Param[int64]{types.BigInt}
	Double    = Param[float64]{types.Double}
	String    = Param[[]byte]{types.String}
	Binary    = Param[[]byte]{types.Binary}
	Date      = Param[int64]{types.Date}
	Timestamp = Param[vector.Wide]{types.Timestamp}
)

// column presents vectors as slices of T, through a buffer of its own where the vector has no such slice.
type column[T Native] struct{ buffer []T }

// slots returns a slice with an element for each row of v, and whether that is v's own.
func (c *column[T]) slots(v *vector.Vector) (values []T, direct bool) {
	switch p := any(&values).(type) {
	case *[]int64:
		*p, direct = v.Ints, true
	case *[]float64:
		*p, direct = v.Floats, true
	case *[]vector.Wide:
		*p, direct = v.Wides, v.Layout == vector.WideLayout
	}
	if direct {
		return values, true
	}
	c.buffer = vector.Sized(c.buffer, v.Len())
	return c.buffer, false
}

func (c *column[T]) read(v *vector.Vector) []T {
	values, direct := c.slots(v)
	if direct {
		return values
	}
	switch buffer := any(&c.buffer).(type) {
	case *[][]byte:
		for i := range *buffer {
			(*buffer)[i] = v.Bytes(i)
		}
	case *[]vector.Wide:
		for i, x := range v.Ints {
			(*buffer)[i] = decimal.FromInt64(x)
		}
	}
	return values
}

// store moves what was written to the slots of out into it.
func (c *column[T]) store(out *vector.Vector) {
	switch buffer := any(&c.buffer).(type) {
	case *[][]byte:
		for i, b := range *buffer {
			if !out.IsNull(i) {
				out.SetBytes(i, b)
			}
		}
	case *[]vector.Wide:
		for i, x := range *buffer {
			out.Ints[i] = int64(x.Lo)
		}
	}
}
