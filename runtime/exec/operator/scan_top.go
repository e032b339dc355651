package operator

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/logical"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
	"github.com/hivesh/hivesh/runtime/keys"
)

// Top tells a scan that its rows go to a sort of which only the first are wanted. The scan drops the rows whose first key
// is past the sort's cutoff before it decodes their other columns, and skips what statistics show to be past it. That is
// safe because Limit rows that sort before those have already reached the sort.
type Top struct {
	Cutoff *keys.Cutoff
	Limit  int
	// Order is the sort's first keys, over the scan's columns. Whole says that it is all of them, and that each row of the
	// scan reaches the sort once.
	Order []keys.Order
	Whole bool
}

// TopOf returns what the scan of an input may know of the reducer that its rows go to, or nil.
func TopOf(input *stage.Input, work *stage.Sort, reducer Reducer) *Top {
	top := &Top{Cutoff: reducer.(*sort).sorter.Cutoff, Limit: int(work.Limit), Whole: true}
	chain := stage.Chain(input.Tree)
	if top.Cutoff == nil || len(chain) == 0 || !lists.All(input.Source.(*stage.Scan).Filter, (*eval.Expr).Deterministic) {
		return nil
	}
	if _, sorted := chain[len(chain)-1].Step.(*stage.ReduceSink); !sorted {
		return nil
	}
	for _, op := range chain[:len(chain)-1] {
		_, selects := op.Step.(*stage.Select)
		if top.Whole = top.Whole && selects; !takesRowsSingly(op.Step) {
			return nil
		}
	}
	for _, key := range work.Keys {
		if !key.Expr.Deterministic() {
			return nil
		}
		traced := stage.Trace(key.Expr, chain, input.Columns)
		if traced == nil || traced.Kind != eval.ColumnKind {
			top.Whole = false
			break
		}
		top.Order = append(top.Order, keys.Order{Column: int(traced.Column), Descending: key.Descending, NullsLast: key.NullsLast})
	}
	if len(top.Order) == 0 {
		return nil
	}
	return top
}

// takesRowsSingly reports whether what a step yields for a row stays the same if other rows are dropped.
func takesRowsSingly(step stage.Step) bool {
	switch step := step.(type) {
	case *stage.Select:
		return lists.All(step.Exprs, (*eval.Expr).Deterministic)
	case *stage.Filter:
		return lists.All(step.Terms, (*eval.Expr).Deterministic)
	case *stage.MapJoin:
		return slices.Contains([]logical.JoinKind{logical.InnerJoin, logical.LeftJoin, logical.SemiJoin, logical.AntiJoin}, step.Kind) &&
			lists.All(slices.Concat(step.LeftKeys, step.Residual), (*eval.Expr).Deterministic)
	}
	return false
}

// cutoffTerms is [format.ScanSpec.Latest].
func (s *Scan) cutoffTerms() []*eval.Expr {
	key, cut := s.Top.Order[0], s.Top.Cutoff.Value()
	read := s.Reads[key.Column]
	if cut == nil || cut.IsNull(0) || read.Origin != logical.FromFile || read.Type.IsComplex() {
		return nil
	}
	column, within := eval.Column(eval.ColumnID(read.Index), read.Type), eval.LessEqual
	if key.Descending {
		within = eval.GreaterEqual
	}
	term, err := eval.Call(within, column, eval.Constant(cut.Value(0)))
	isNull, nullErr := eval.Call(eval.IsNull, column)
	switch {
	case err != nil || nullErr != nil:
		return nil
	case key.NullsLast:
		return []*eval.Expr{term}
	}
	return []*eval.Expr{eval.OrOf(term, isNull)}
}

// applyCutoff keeps the live rows that are not past the cutoff.
func (r *scanReader) applyCutoff() error {
	if r.Top == nil || r.Top.Cutoff.Value() == nil {
		return nil
	}
	column := r.Top.Order[0].Column
	if err := r.load(column); err != nil {
		return err
	}
	r.passed = r.Top.Cutoff.Select(r.passed, r.live.Columns[column])
	r.narrow(r.passed, -1)
	return nil
}

// gainsFromTwoPasses reports whether the first rows must lie in a minority of the pieces, and the columns that pick them
// cost less than the others. In a columnar file one wanted row costs a whole page of every column.
func (s *Scan) gainsFromTwoPasses(r *pipeline.Runner) bool {
	columnar := func(part logical.Part) bool { return r.Formats.Traits(part.Format).Columnar }
	if s.Top == nil || !s.Top.Whole || 2*s.Top.Limit > len(slices.Concat(s.morsels...)) || !lists.All(s.Parts, columnar) {
		return false
	}
	const textCost = 4 // against a number's
	picking, balance := logical.Reads(s.Filter...), 0
	for i, column := range s.Reads {
		cost := 1 + (textCost-1)*int(vector.Bit(vector.LayoutOf(column.Type) >= vector.BytesLayout))
		if picking.Has(eval.ColumnID(i)) || slices.ContainsFunc(s.Top.Order, func(key keys.Order) bool { return key.Column == i }) {
			balance -= cost
		} else if column.Origin == logical.FromFile {
			balance += cost
		}
	}
	return balance > 0
}

// keepTopPieces reads only the columns that pick the first rows, and leaves the scan just the pieces that hold those.
func (s *Scan) keepTopPieces(r *pipeline.Runner) error {
	// A piece's number is the last key, which breaks ties as the order of the input would.
	plan := shuffle.SortPlan{Limit: s.Top.Limit, Cutoff: s.Top.Cutoff}
	for i, key := range s.Top.Order {
		plan.Schema = append(plan.Schema, s.Reads[key.Column].Type)
		key.Column = i
		plan.Order = append(plan.Order, key)
	}
	number := len(plan.Order)
	plan.Schema, plan.Order = append(plan.Schema, types.BigInt), append(plan.Order, keys.Order{Column: number})
	sorter := &sort{place: oneReducer, exprs: widen(plan.Schema).exprs, output: plan.Schema}
	sorter.sorter = shuffle.NewSorter(shuffle.NewStore(r, &pipeline.Stats{}), plan)
	defer sorter.sorter.Close()
	pieces := slices.Concat(s.morsels...)
	if err := r.Drain(s.keysOf(pieces), sorter.Sink(0)); err != nil {
		return err
	}
	sorted, err := sorter.Source(r)
	if err != nil {
		return err
	}
	var wanted []int64
	err = r.Drain(sorted, Result(plan.Schema, func(batch *vector.Batch) error {
		wanted = append(wanted, batch.Columns[number].Ints[:min(batch.Len, plan.Limit-len(wanted))]...)
		return nil
	}))
	slices.Sort(wanted)
	s.morsels = lists.Map(slices.Compact(wanted), func(piece int64) []scanRange { return pieces[piece : piece+1] })
	s.counted = true
	return err
}

// keysOf is a source of the keys of some pieces' rows, and their pieces' numbers. It starts with the last piece, so that
// there is soon a close cutoff whichever way the rows are in order.
func (s *Scan) keysOf(pieces []scanRange) pipeline.Source {
	columns := lists.Map(s.Top.Order, func(key keys.Order) int { return key.Column })
	return source{len(pieces), func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
		piece, numbers := 0, vector.New(types.BigInt)
		reader, err := s.readerOf(w, columns, pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			numbers.Fill(vector.IntValue(types.BigInt, int64(piece)), batch.Len)
			return next.Push(&vector.Batch{Len: batch.Len, Columns: append(slices.Clip(batch.Columns), numbers)})
		}))
		return func(morsel int) error {
			piece = (morsel + len(pieces) - 1) % len(pieces)
			return reader.read(pieces[piece])
		}, err
	}}
}
