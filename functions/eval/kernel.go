package eval

import (
	"fmt"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/lang/vector"
)

// kernelStep calls a function: for each row or, where its arguments allow, once or for each entry of a dictionary.
type kernelStep struct {
	call   *Expr
	impl   functions.Impl
	inputs []int
	args   []*vector.Vector
	out    *vector.Vector
	room   int
	env    *functions.Env

	samples []*vector.Vector // constant arguments, cut or stretched to another number of rows
	single  *vector.Vector   // the result for constant arguments
	final   bool             // those are literals, so single holds for every batch
	zeros   []int32

	dict       *vector.Vector // that the last batch used
	dictRows   int            // seen with it so far
	dictResult *vector.Vector // for each of its entries, once computed
	dictFailed bool
}

func newKernelStep(call *Expr, impl functions.Impl, inputs []int) *kernelStep {
	return &kernelStep{call: call, impl: impl, inputs: inputs, args: make([]*vector.Vector, len(inputs)), out: vector.New(call.Type)}
}

func (k *kernelStep) run(s *scope) (*vector.Vector, error) {
	k.room, k.env = s.room, s.env
	varying, last := 0, 0
	for i, slot := range k.inputs {
		k.args[i] = s.slots[slot]
		if !k.args[i].Const {
			varying, last = varying+1, i
		}
	}
	switch {
	case k.call.Volatile || k.impl.EachRow || s.n <= 1:
	case varying == 0:
		return k.out, k.once(s.n)
	case varying == 1 && k.args[last].Dict != nil && !k.impl.SeesNulls && k.throughDictionary(last):
		return k.out, nil
	}
	return k.out, k.apply(k.out, k.args, s.n)
}

func (k *kernelStep) apply(out *vector.Vector, args []*vector.Vector, n int) error {
	out.Reset(n)
	if n == 0 {
		return nil
	}
	if err := k.env.Interrupted(); err != nil {
		return err
	}
	size := vector.CopiedSize(args)
	if !k.fits(out, size) {
		return functions.ErrNoRoom
	}
	if !k.impl.SeesNulls {
		for _, arg := range args {
			out.Nulls.Or(&arg.Nulls)
		}
	}
	var err error
	if size > n*longValue && functions.Find(k.call.Name) != nil {
		err = await(k.env, func() error { return k.impl.Kernel(out, args) })
	} else {
		err = k.impl.Kernel(out, args)
	}
	if err == nil && len(out.Data) > vector.MaxData {
		err = functions.ErrBatchTooLarge
	}
	if err != nil {
		return fmt.Errorf("%s: %w", k.call.Name, err)
	}
	return nil
}

// fits reports whether arguments of so many bytes are few enough to be taken at once, and tells the kernel how much it may build.
func (k *kernelStep) fits(out *vector.Vector, size int) bool {
	out.Room = 0
	switch {
	case out.Len() == 1:
		return true
	case out.Layout < vector.BytesLayout:
		return size <= readBytes
	case !k.call.Volatile && !k.impl.EachRow:
		out.Room = 2 * k.room // most results are about as long as their arguments
	}
	return size <= k.room
}

func (k *kernelStep) once(n int) error {
	if k.single == nil {
		k.single = vector.New(k.call.Type)
	}
	if !k.final {
		if err := k.apply(k.single, k.stretched(1), 1); err != nil {
			return err
		}
		k.final = k.othersAreLiterals(-1)
	}
	k.out.Gather(k.single, k.firstRow(n))
	k.out.Const = true
	return nil
}

// stretched returns n copies of the first row of each argument.
func (k *kernelStep) stretched(n int) []*vector.Vector {
	for i, arg := range k.args {
		if i == len(k.samples) {
			k.samples = append(k.samples, vector.New(arg.Type))
		}
		k.samples[i].Gather(arg, k.firstRow(n))
	}
	return k.samples
}

func (k *kernelStep) firstRow(times int) []int32 {
	if len(k.zeros) < times {
		k.zeros = make([]int32, times)
	}
	return k.zeros[:times]
}

// throughDictionary fills out by the codes of argument i, if it can. It computes a dictionary's entries only after as
// many rows have used it, so that at worst it doubles the work.
func (k *kernelStep) throughDictionary(i int) bool {
	coded := k.args[i]
	if coded.Dict != k.dict {
		k.dict, k.dictRows, k.dictResult, k.dictFailed = coded.Dict, 0, nil, !k.othersAreLiterals(i)
	}
	k.dictRows += coded.Len()
	if k.dictFailed || k.dictRows < k.dict.Len() || k.dict.Len() == 0 {
		return false
	}
	if k.dictResult == nil {
		args := append([]*vector.Vector(nil), k.stretched(k.dict.Len())...)
		args[i] = k.dict
		result := vector.New(k.call.Type)
		// An entry that fails may be one that no row uses.
		k.dictFailed = k.apply(result, args, k.dict.Len()) != nil
		if k.dictFailed {
			return false
		}
		k.dictResult = result
	}
	k.out.Gather(k.dictResult, coded.Codes[:coded.Len()])
	k.out.Nulls.Or(&coded.Nulls)
	k.out.Const, k.out.Dict = false, nil
	if k.out.Layout == vector.BytesLayout && !k.dictResult.HasNulls() {
		k.out.Dict, k.out.Codes = k.dictResult, append(k.out.Codes[:0], coded.Codes[:coded.Len()]...)
	}
	return true
}

// othersAreLiterals tells constants of the plan from columns, such as partition keys, that are constant in one batch.
func (k *kernelStep) othersAreLiterals(i int) bool {
	for j := range k.args {
		if j != i && k.call.Args[j].Kind != ConstantKind {
			return false
		}
	}
	return true
}
