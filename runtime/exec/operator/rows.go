// Package operator holds the steps of a stage as pipeline operators.
//
// Most work on one batch at a time. Those that need all their input first are [Reducer]s, which keep it in package
// shuffle and so spill as it does. An operator knows its step of the plan, and nothing of the stages around it.
package operator

import (
	"sync/atomic"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// Filter keeps the rows for which every term is true.
func Filter(step *stage.Filter, schema []types.Type) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.Consumer, error) {
		filter, err := eval.CompileFilter(step.Terms, w.Env)
		kept := vector.NewBatch(schema)
		return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			rows, err := filter.Select(batch)
			if err != nil {
				return err
			}
			if len(rows) == batch.Len {
				return next.Push(batch)
			}
			kept.Gather(batch, rows)
			return next.Push(kept)
		}), err
	})
}

// Select yields each batch once for each list of expressions.
func Select(lists ...[]*eval.Expr) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, next pipeline.Consumer) (_ pipeline.Consumer, err error) {
		programs := make([]*eval.List, len(lists))
		for i, exprs := range lists {
			if programs[i], err = eval.CompileList(exprs, w.Env); err != nil {
				return nil, err
			}
		}
		return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			for _, program := range programs {
				if err := program.Each(batch, next.Push); err != nil {
					return err
				}
			}
			return nil
		}), nil
	})
}

// Limit skips and keeps rows in the order of the morsels.
func Limit(step *stage.Limit, schema []types.Type) pipeline.Operator {
	var seen atomic.Int64
	return pipeline.OperatorFunc(func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.Consumer, error) {
		kept := vector.NewBatch(schema)
		var rows []int32
		return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			if err := w.AwaitTurn(); err != nil {
				return err
			}
			n := int64(batch.Len)
			first := seen.Add(n) - n - step.Offset // the batch's first row, counted from the first to keep
			from, to := min(max(-first, 0), n), n
			enough := first+n >= step.Count
			if enough {
				to = max(step.Count-first, from)
			}
			if to-from < n {
				rows = vector.Sequence(rows, int(from), int(to))
				kept.Gather(batch, rows)
				batch = kept
			}
			if err := next.Push(batch); err != nil || !enough {
				return err
			}
			return pipeline.ErrEnough
		}), nil
	})
}

// Values is a source of constant rows.
func Values(rows [][]vector.Value, schema []types.Type) pipeline.Source {
	return source{1, func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
		return func(int) error {
			batch := vector.NewBatch(schema)
			for i, row := range rows {
				batch.AppendValues(row)
				if batch.Len == w.BatchRows || i+1 == len(rows) {
					if err := next.Push(batch); err != nil {
						return err
					}
					batch.Reset(0)
				}
			}
			return nil
		}, nil
	}}
}

// source makes a function a pipeline.Source.
type source struct {
	morsels int
	open    func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error)
}

func (s source) Morsels() int { return s.morsels }

func (s source) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	return s.open(w, next)
}
