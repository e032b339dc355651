package operator

import (
	"slices"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
	"github.com/hivesh/hivesh/runtime/keys"
)

// sort sorts the rows of all reducers at once. With several, the reducer is a last column and the first key.
type sort struct {
	place  placement
	exprs  []*eval.Expr // the input's columns, then computed keys
	by     []*eval.Expr // picks the reducer
	output []types.Type
	sorter *shuffle.Sorter
}

func newSort(work *stage.Sort, spec ReducerSpec) *sort {
	s := &sort{place: spec.placement(), output: spec.Inputs[0]}
	plan := shuffle.SortPlan{GroupKeys: work.GroupKeys, Whole: spec.Windowed, Limit: int(work.Limit), Ranked: work.Ranked}
	columns := widen(s.output)
	for _, key := range work.Keys {
		plan.Order = append(plan.Order, keys.Order{Column: columns.add(key.Expr)[0], Descending: key.Descending, NullsLast: key.NullsLast})
	}
	s.exprs, plan.Schema = columns.exprs, columns.schema()
	if s.place.reducers > 1 {
		plan.Order = slices.Insert(plan.Order, 0, keys.Order{Column: len(plan.Schema)})
		plan.Schema = append(plan.Schema, types.Int)
		plan.GroupKeys++
		s.by = work.By
	}
	if plan.Limit > 0 && plan.GroupKeys == 0 && !plan.Ranked && len(plan.Order) > 0 {
		plan.Cutoff = &keys.Cutoff{Order: plan.Order[0]}
	}
	s.sorter = shuffle.NewSorter(spec.Store, plan)
	return s
}

func (s *sort) Sink(int) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, _ pipeline.Consumer) (_ pipeline.Consumer, err error) {
		sink := &sortSink{w: w, placement: s.place, RunWriter: s.sorter.NewWriter(), width: len(s.exprs), reducer: vector.New(types.Int)}
		sink.columns, err = eval.CompileList(slices.Concat(s.exprs, s.by), w.Env)
		return sink, err
	})
}

type sortSink struct {
	placement
	*shuffle.RunWriter
	w       *pipeline.Worker
	columns *eval.List // those that are sorted, then those that pick the reducer
	width   int        // of the former
	reducer *vector.Vector
}

func (s *sortSink) Push(batch *vector.Batch) error { return s.columns.Each(batch, s.add) }

func (s *sortSink) add(rows *vector.Batch) error {
	if s.reducers > 1 {
		s.reducer.Reset(rows.Len)
		for i, reducer := range s.byKeysOrInTurn(&vector.Batch{Len: rows.Len, Columns: rows.Columns[s.width:]}, s.w.Env.Morsel) {
			s.reducer.Ints[i] = int64(reducer)
		}
		rows = &vector.Batch{Len: rows.Len, Columns: append(rows.Columns[:s.width:s.width], s.reducer)}
	}
	return s.Add(rows, s.w.Ordinal)
}

func (s *sort) Source(*pipeline.Runner) (pipeline.Source, error) {
	sorted, err := s.sorter.Source()
	if err != nil {
		return nil, err
	}
	return source{sorted.Morsels(), func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
		if s.place.reducers > 1 {
			return sorted.Open(w, byTask(w, s.output, next))
		}
		return sorted.Open(w, pipeline.ConsumerFunc(func(batch *vector.Batch) error {
			return next.Push(leading(batch, len(s.output)))
		}))
	}}, nil
}

// byTask takes rows that are sorted by a last column, which holds their task, and pushes each task's by themselves.
func byTask(w *pipeline.Worker, output []types.Type, next pipeline.Consumer) pipeline.Consumer {
	out := vector.NewBatch(output)
	var rows []int32
	return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
		tasks := batch.Columns[len(batch.Columns)-1].Ints
		for from := 0; from < batch.Len; {
			to, _ := slices.BinarySearch(tasks, tasks[from]+1)
			rows = vector.Sequence(rows, from, to)
			out.Gather(batch, rows)
			w.SetTask(int(tasks[from]))
			if err := next.Push(out); err != nil {
				return err
			}
			from = to
		}
		return nil
	})
}
