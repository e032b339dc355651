package operator

import (
	"slices"

	"github.com/hivesh/hivesh/functions"
	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/lists"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
	"github.com/hivesh/hivesh/runtime/keys"
)

// mostNumberedBytes keeps the numbered keys in a core's own cache.
const mostNumberedBytes = 1 << 20

// numberedGroup is a [group] with DISTINCT calls whose keys are more than one integer. Those keys would be hashed, copied
// and compared with each distinct value of each call, so the first that come are given numbers, which stand in for them.
//
// A key has its number for all workers or for none. So each key's rows are all in one of the two groups, and no value is
// counted twice when the states of the numbered one are merged into the other, which yields the result.
type numberedGroup struct {
	columns        []*eval.Expr // the keys, then the arguments; both groups read those, with the number after them
	numbers        *keys.Numbers
	numbered, rest *group
}

func gainsByNumbers(work *stage.Group) bool {
	oneInteger := len(work.Keys) == 1 && vector.LayoutOf(work.Keys[0].Type) == vector.IntLayout
	return len(work.Keys) > 0 && !oneInteger && !work.FromStates && !slices.ContainsFunc(work.Calls, eval.OrderSensitive) &&
		slices.ContainsFunc(work.Calls, func(call eval.Aggregate) bool { return call.Distinct })
}

func newNumberedGroup(work *stage.Group, place placement, store *shuffle.Store, env *functions.Env) (_ *numberedGroup, err error) {
	columns, rest := startingWith(work.Keys), *work
	rest.Keys = widen(typesOf(work.Keys)).exprs
	rest.Calls = lists.Map(work.Calls, func(call eval.Aggregate) eval.Aggregate {
		call.Args = lists.Map(call.Args, func(arg *eval.Expr) *eval.Expr {
			if arg.Kind == eval.ConstantKind { // which the call may need to be
				return arg
			}
			return eval.Column(eval.ColumnID(columns.add(arg)[0]), arg.Type)
		})
		return call
	})
	number := eval.Column(eval.ColumnID(len(columns.exprs)), types.Int)
	byNumber := &stage.Group{Keys: []*eval.Expr{number}, Calls: rest.Calls, MapSide: work.MapSide, ToStates: true}
	g := &numberedGroup{columns: columns.exprs, numbers: keys.NewNumbers(typesOf(work.Keys))}
	if g.numbered, err = newGroup(byNumber, oneReducer, store, env); err != nil {
		return nil, err
	}
	g.rest, err = newGroup(&rest, place, store, env)
	return g, err
}

func (g *numberedGroup) Sink(int) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, _ pipeline.Consumer) (_ pipeline.Consumer, err error) {
		schema := append(typesOf(g.columns), types.Int)
		s := &numberingSink{
			keys: len(g.rest.Keys), numberer: g.numbers.NewNumberer(min(mostNumberedBytes, w.Memory.Allowance()/4)),
			number: vector.New(types.Int), some: vector.NewBatch(schema),
		}
		if s.columns, err = eval.CompileList(g.columns, w.Env); err != nil {
			return nil, err
		}
		if s.numbered, err = g.numbered.newSinks(w); err != nil {
			return nil, err
		}
		s.rest, err = g.rest.newSinks(w)
		return s, err
	})
}

// numberingSink deals one worker's rows to the two groups.
type numberingSink struct {
	columns        *eval.List
	keys           int
	numberer       *keys.Numberer
	numbered, rest groupSinks

	number        *vector.Vector
	all           vector.Batch
	some          *vector.Batch
	with, without []int32
}

func (s *numberingSink) Push(batch *vector.Batch) error { return s.columns.Each(batch, s.deal) }

func (s *numberingSink) deal(batch *vector.Batch) error {
	s.number.Reset(batch.Len)
	s.all = vector.Batch{Len: batch.Len, Columns: append(append(s.all.Columns[:0], batch.Columns...), s.number)}
	s.with, s.without = vector.Sized(s.with, batch.Len), vector.Sized(s.without, batch.Len)
	count := 0
	for i, number := range s.numberer.Number(leading(batch, s.keys)) {
		s.number.Ints[i], s.with[count], s.without[i-count] = int64(number), int32(i), int32(i)
		count += int(vector.Bit(number != keys.Missing))
	}
	if err := s.push(s.numbered, s.with[:count]); err != nil {
		return err
	}
	return s.push(s.rest, s.without[:batch.Len-count])
}

func (s *numberingSink) push(sinks groupSinks, rows []int32) error {
	switch len(rows) {
	case 0:
		return nil
	case s.all.Len:
		return sinks.Push(&s.all)
	}
	s.some.Gather(&s.all, rows)
	return sinks.Push(s.some)
}

func (s *numberingSink) Flush() error { return slices.Concat(s.numbered, s.rest).Flush() }

func (g *numberedGroup) Source(r *pipeline.Runner) (pipeline.Source, error) {
	states, err := g.numbered.Source(r)
	if err != nil {
		return nil, err
	}
	if err := r.Drain(states, pipeline.OperatorFunc(g.openRestorer)); err != nil {
		return nil, err
	}
	return g.rest.Source(r)
}

// openRestorer sends the numbered group's states to the other, with their keys back.
func (g *numberedGroup) openRestorer(w *pipeline.Worker, _ pipeline.Consumer) (pipeline.Consumer, error) {
	senders := lists.Map(g.rest.feeds, func(feed *groupFeed) *sender { return g.rest.newSender(w, feed.states) })
	restored := vector.NewBatch(typesOf(g.rest.Keys))
	return pipeline.ConsumerFunc(func(batch *vector.Batch) error {
		restored.Gather(g.numbers.Keys(), lists.Map(batch.Columns[0].Ints, func(number int64) int32 { return int32(number) }))
		for i, feed := range g.rest.feeds {
			states := lists.Map(feed.calls, func(call int) *vector.Vector { return batch.Columns[1+call] })
			if err := senders[i].Push(&vector.Batch{Len: batch.Len, Columns: slices.Concat(restored.Columns, states)}); err != nil {
				return err
			}
		}
		return nil
	}), nil
}
