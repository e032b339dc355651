package operator

import (
	"slices"
	"sync/atomic"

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

// group is GROUP BY as a partitioned hash aggregation.
//
// Each worker aggregates into a small table of its own, and sends its states, or its plain rows where that does not
// shrink them, to an exchange. Each partition of that is then aggregated by itself. The calls that are DISTINCT over
// one list of arguments get their rows from an inner group on the keys and those arguments, so they too use all cores.
type group struct {
	*stage.Group
	place    placement
	feeds    []*groupFeed
	output   []types.Type
	exchange *shuffle.Exchange
	sent     atomic.Int64 // rows, to the exchange
}

// groupFeed is some of the calls, which see the same rows.
type groupFeed struct {
	calls   []int        // in Group.Calls
	columns *widened     // the keys, then the arguments
	args    [][]int      // of each call, in columns
	source  []*eval.Expr // for DISTINCT, what columns reads: the keys of unique
	unique  *group
	// rows and states are its streams in the exchange. Both start with the keys.
	rows, states int
}

// defaultsStream holds the keys of Group.Defaults.
const defaultsStream = 0

func newGroup(work *stage.Group, place placement, store *shuffle.Store, env *functions.Env) (*group, error) {
	if len(work.Keys) == 0 && !work.FromStates {
		fused := *work
		fused.Calls, work = lists.Map(work.Calls, eval.Aggregate.Fused), &fused
	}
	g := &group{Group: work, place: place, output: typesOf(work.Keys)}
	plan := shuffle.Plan{Streams: [][]types.Type{typesOf(work.Keys)}, Reducers: place.reducers, Hashed: len(work.Keys) > 0}
	stateTypes := make([]types.Type, len(work.Calls))
	for i, call := range work.Calls {
		accumulator, err := eval.NewAccumulator(call, env)
		if err != nil {
			return nil, err
		}
		stateTypes[i] = accumulator.StateType()
		g.output = append(g.output, call.Type)
		if work.ToStates {
			g.output[len(g.output)-1] = stateTypes[i]
		}
		plan.Ordered = plan.Ordered || eval.OrderSensitive(call)
		g.addCall(i, call)
	}
	if len(g.feeds) == 0 {
		g.feeds = []*groupFeed{{columns: startingWith(work.Keys)}}
	}
	for _, feed := range g.feeds {
		states := typesOf(work.Keys)
		for _, call := range feed.calls {
			states = append(states, stateTypes[call])
		}
		feed.rows, feed.states = len(plan.Streams), len(plan.Streams)+1
		plan.Streams = append(plan.Streams, feed.columns.schema(), states)
		if feed.source != nil {
			var err error
			inner := &stage.Group{Keys: feed.source, MapSide: work.MapSide, KeyOrder: plan.Ordered}
			if feed.unique, err = newGroup(inner, oneReducer, store, env); err != nil {
				return nil, err
			}
		}
	}
	g.exchange = shuffle.NewExchange(store, plan)
	return g, nil
}

func (g *group) addCall(index int, call eval.Aggregate) {
	feed := &groupFeed{columns: startingWith(g.Keys)}
	distinct := call.Distinct && !g.FromStates
	if distinct {
		feed.columns.add(call.Args...)
		feed.source = feed.columns.exprs
	}
	same := func(other *groupFeed) bool {
		return (other.source != nil) == distinct && slices.EqualFunc(other.source, feed.source, (*eval.Expr).Equal)
	}
	if i := slices.IndexFunc(g.feeds, same); i >= 0 {
		feed = g.feeds[i]
	} else {
		g.feeds = append(g.feeds, feed)
	}
	feed.calls = append(feed.calls, index)
	if distinct {
		feed.args = append(feed.args, positionsIn(feed.source, call.Args))
	} else {
		feed.args = append(feed.args, feed.columns.add(call.Args...))
	}
}

func positionsIn(list, exprs []*eval.Expr) []int {
	positions := make([]int, len(exprs))
	for i, e := range exprs {
		positions[i] = slices.IndexFunc(list, e.Equal)
	}
	return positions
}

func (g *group) Sink(int) pipeline.Operator {
	return pipeline.OperatorFunc(func(w *pipeline.Worker, _ pipeline.Consumer) (pipeline.Consumer, error) {
		if g.FromStates {
			return g.newMerger(w)
		}
		return g.newSinks(w)
	})
}

func (g *group) newSinks(w *pipeline.Worker) (sinks groupSinks, _ error) {
	for _, feed := range g.feeds {
		owner, fed := g, feed
		if feed.unique != nil {
			owner, fed = feed.unique, feed.unique.feeds[0]
		}
		sink, err := owner.newCombiner(w, fed, fed.columns.exprs)
		if err != nil {
			return nil, err
		}
		sinks = append(sinks, sink)
	}
	return sinks, nil
}

// groupSinks gives each batch to every feed.
type groupSinks []*combiner

func (s groupSinks) Push(batch *vector.Batch) error {
	return s.each(func(c *combiner) error { return c.Push(batch) })
}
func (s groupSinks) EndMorsel() error { return s.each((*combiner).EndMorsel) }
func (s groupSinks) Flush() error     { return s.each((*combiner).Flush) }

func (s groupSinks) each(do func(*combiner) error) error {
	for _, c := range s {
		if err := do(c); err != nil {
			return err
		}
	}
	return nil
}

// sender adds batches that start with the keys to one stream of the exchange.
type sender struct {
	w      *pipeline.Worker
	place  placement
	keys   int
	writer *shuffle.Writer
	sent   *atomic.Int64
	hashes []uint64
}

func (g *group) newSender(w *pipeline.Worker, stream int) *sender {
	return &sender{w: w, place: g.place, keys: len(g.Keys), writer: g.exchange.NewWriter(stream), sent: &g.sent}
}

func (s *sender) Push(batch *vector.Batch) error {
	s.sent.Add(int64(batch.Len))
	keyColumns := leading(batch, s.keys)
	s.hashes = keys.Hash(s.hashes, keyColumns)
	return s.writer.Add(batch, s.w.Ordinal, s.place.byKeys(keyColumns), s.hashes)
}

func (g *group) Source(r *pipeline.Runner) (pipeline.Source, error) {
	if err := g.feedDistinct(r); err != nil {
		return nil, err
	}
	if len(g.Defaults) > 0 {
		err := r.Drain(Values(g.Defaults, typesOf(g.Keys)), pipeline.OperatorFunc(
			func(w *pipeline.Worker, _ pipeline.Consumer) (pipeline.Consumer, error) {
				return g.newSender(w, defaultsStream), nil
			}))
		if err != nil {
			return nil, err
		}
	}
	parts, err := g.exchange.Seal()
	if err != nil {
		return nil, err
	}
	results := &groupResults{group: g, parts: parts}
	if g.KeyOrder && len(g.Keys) > 0 {
		return results.sortedIfFew(r)
	}
	return results, nil
}

// feedDistinct aggregates the rows of the inner groups.
func (g *group) feedDistinct(r *pipeline.Runner) error {
	for _, feed := range g.feeds {
		if feed.unique == nil {
			continue
		}
		rows, err := feed.unique.Source(r)
		if err != nil {
			return err
		}
		err = r.Drain(rows, pipeline.OperatorFunc(func(w *pipeline.Worker, _ pipeline.Consumer) (pipeline.Consumer, error) {
			return g.newCombiner(w, feed, widen(feed.columns.schema()).exprs)
		}))
		if err != nil {
			return err
		}
	}
	return nil
}
