package functions

import (
	"errors"
	"fmt"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
)

// ErrNull is what the function given to [Rows] or an Append adapter returns to make its row NULL.
var ErrNull = errors.New("the result is NULL")

// MaxValueSize is the most bytes in one value that a function builds.
const MaxValueSize = 1 << 30

// CheckSize refuses to build a value of more than [MaxValueSize] bytes.
func CheckSize(bytes int64) error {
	if bytes > MaxValueSize {
		return fmt.Errorf("a value of %d bytes is over the limit of %d", bytes, MaxValueSize)
	}
	return nil
}

// Map1 applies f to each row with no NULL argument. Like every adapter it holds buffers, so call it inside Bind.
// A []byte result may be part of an argument, but not of a buffer that f reuses: for that, use [Append1].
func Map1[A, R Native](a Param[A], r Param[R], f func(A) R) Impl {
	var as column[A]
	return filling(r, []types.Type{a.Type}, func(results []R, out *vector.Vector, args []*vector.Vector) {
		for i, x := range as.read(args[0]) {
			if !out.IsNull(i) {
				results[i] = f(x)
			}
		}
	})
}

// Map2 is [Map1] for two arguments.
func Map2[A, B, R Native](a Param[A], b Param[B], r Param[R], f func(A, B) R) Impl {
	var as column[A]
	var bs column[B]
	return filling(r, []types.Type{a.Type, b.Type}, func(results []R, out *vector.Vector, args []*vector.Vector) {
		ys := bs.read(args[1])
		for i, x := range as.read(args[0]) {
			if !out.IsNull(i) {
				results[i] = f(x, ys[i])
			}
		}
	})
}

// Try1 is [Map1] for a function that returns false to give NULL.
func Try1[A, R Native](a Param[A], r Param[R], f func(A) (R, bool)) Impl {
	var as column[A]
	return filling(r, []types.Type{a.Type}, func(results []R, out *vector.Vector, args []*vector.Vector) {
		for i, x := range as.read(args[0]) {
			if !out.IsNull(i) {
				var ok bool
				if results[i], ok = f(x); !ok {
					out.SetNull(i)
				}
			}
		}
	})
}

// Try2 is [Try1] for two arguments.
func Try2[A, B, R Native](a Param[A], b Param[B], r Param[R], f func(A, B) (R, bool)) Impl {
	var as column[A]
	var bs column[B]
	return filling(r, []types.Type{a.Type, b.Type}, func(results []R, out *vector.Vector, args []*vector.Vector) {
		ys := bs.read(args[1])
		for i, x := range as.read(args[0]) {
			if !out.IsNull(i) {
				var ok bool
				if results[i], ok = f(x, ys[i]); !ok {
					out.SetNull(i)
				}
			}
		}
	})
}

func filling[R Native](r Param[R], params []types.Type, fill func(results []R, out *vector.Vector, args []*vector.Vector)) Impl {
	var rs column[R]
	return Impl{Args: params, Result: r.Type, Infallible: true, Kernel: func(out *vector.Vector, args []*vector.Vector) error {
		results, direct := rs.slots(out)
		fill(results, out, args)
		if !direct {
			rs.store(out)
		}
		return nil
	}}
}

// Append1 is [Map1] for a function that appends its result to dst, the result vector's own buffer.
func Append1[A Native](a Param[A], r Param[[]byte], f func(dst []byte, x A) ([]byte, error)) Impl {
	var as column[A]
	return Impl{Args: []types.Type{a.Type}, Result: r.Type, Kernel: func(out *vector.Vector, args []*vector.Vector) error {
		xs := as.read(args[0])
		return appendRows(out, func(i int) ([]byte, error) { return f(out.Data, xs[i]) })
	}}
}

// Append2 is [Append1] for two arguments.
func Append2[A, B Native](a Param[A], b Param[B], r Param[[]byte], f func(dst []byte, x A, y B) ([]byte, error)) Impl {
	var as column[A]
	var bs column[B]
	return Impl{Args: []types.Type{a.Type, b.Type}, Result: r.Type, Kernel: func(out *vector.Vector, args []*vector.Vector) error {
		xs, ys := as.read(args[0]), bs.read(args[1])
		return appendRows(out, func(i int) ([]byte, error) { return f(out.Data, xs[i], ys[i]) })
	}}
}

// Append3 is [Append1] for three arguments.
func Append3[A, B, C Native](a Param[A], b Param[B], c Param[C], r Param[[]byte], f func(dst []byte, x A, y B, z C) ([]byte, error)) Impl {
	var as column[A]
	var bs column[B]
	var cs column[C]
	return Impl{Args: []types.Type{a.Type, b.Type, c.Type}, Result: r.Type, Kernel: func(out *vector.Vector, args []*vector.Vector) error {
		xs, ys, zs := as.read(args[0]), bs.read(args[1]), cs.read(args[2])
		return appendRows(out, func(i int) ([]byte, error) { return f(out.Data, xs[i], ys[i], zs[i]) })
	}}
}

func appendRows(out *vector.Vector, row func(i int) ([]byte, error)) error {
	for i := range out.Len() {
		if out.IsNull(i) {
			continue
		}
		if data, err := row(i); err == nil {
			out.SetAppended(i, data)
		} else if !errors.Is(err, ErrNull) {
			return err
		} else {
			out.SetNull(i)
		}
		if err := CheckRoom(out); err != nil {
			return err
		}
	}
	return nil
}

// ErrBatchTooLarge is the failure of a function whose results for one batch are more than a vector can address.
var ErrBatchTooLarge = errors.New("the results for one batch of rows are over the limit of 4 GiB")

// ErrNoRoom is how a kernel gives up on results that are too large. It is then called again with fewer rows.
var ErrNoRoom = errors.New("too many bytes for one batch")

// CheckRoom is for a kernel whose results can be far longer than its arguments, after each row. The adapters call it.
func CheckRoom(out *vector.Vector) error {
	switch {
	case out.OutOfRoom():
		return ErrNoRoom
	case len(out.Data) > vector.MaxData:
		return ErrBatchTooLarge
	}
	return nil
}

// Rows is the adapter for any other shape of function: f stores row i of out, for each row that is not yet NULL.
func Rows(params []types.Type, result types.Type, f func(out *vector.Vector, args []*vector.Vector, i int) error) Impl {
	return Impl{Args: params, Result: result, Kernel: func(out *vector.Vector, args []*vector.Vector) error {
		for i := range out.Len() {
			if out.IsNull(i) {
				continue
			}
			if err := f(out, args, i); err != nil {
				if !errors.Is(err, ErrNull) {
					return err
				}
				out.SetNull(i)
			}
			if err := CheckRoom(out); err != nil {
				return err
			}
		}
		return nil
	}}
}

// Fixed is a function of no arguments whose value is known at binding.
func Fixed(value vector.Value) Impl {
	return Impl{Result: value.Type, Kernel: func(out *vector.Vector, _ []*vector.Vector) error {
		out.Fill(value, out.Len())
		return nil
	}}
}

// SeeingNulls returns the same function with SeesNulls set.
func (impl Impl) SeeingNulls() Impl {
	impl.SeesNulls = true
	return impl
}
