package operator

import (
	"sync"

	"github.com/hivesh/hivesh/functions/eval"
	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/memory"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
	"github.com/hivesh/hivesh/runtime/exec/shuffle"
	"github.com/hivesh/hivesh/runtime/keys"
)

// MapJoin joins its input with one table that all workers share.
//
// If the table's rows turn out not to fit in memory, it becomes a reduce join: both sides are shuffled, and the
// joined rows come out when the input has ended.
type MapJoin struct {
	MaxBytes int // if not 0, the most that the table may take

	runner   *pipeline.Runner
	stats    *pipeline.Stats
	reserved *memory.Reservation
	inputs   [][]types.Type

	mu      sync.Mutex
	table   *joinTable
	spilled *reduceJoin
	store   *shuffle.Store
}

// NewMapJoin returns a join whose [MapJoin.BuildSink] must be finished before it gets any input.
func NewMapJoin(r *pipeline.Runner, stats *pipeline.Stats, plan stage.Join, left, right []types.Type) *MapJoin {
	return &MapJoin{
		runner: r, stats: stats, reserved: r.Memory.Reserve(), inputs: [][]types.Type{left, right},
		table: newJoin(plan, left, right).newTable().coded(),
	}
}

// BuildSink returns the operator that takes the right rows.
func (m *MapJoin) BuildSink() pipeline.Operator { return buildSink{m} }

type buildSink struct{ *MapJoin }

func (b buildSink) Open(w *pipeline.Worker, _ pipeline.Consumer) (pipeline.Consumer, error) {
	var overflow pipeline.Consumer
	return evaluating(w, b.table.right.exprs, pipeline.ConsumerFunc(func(batch *vector.Batch) error {
		if overflow == nil {
			if held, err := b.hold(w, batch); held || err != nil {
				return err
			}
			overflow = b.spilled.newSender(w, 1)
		}
		return overflow.Push(batch)
	}))
}

// evaluating returns a consumer that pushes the values of expressions to next.
func evaluating(w *pipeline.Worker, exprs []*eval.Expr, next pipeline.Consumer) (pipeline.Consumer, error) {
	return Select(exprs).Open(w, next)
}

// hold adds a batch to the table, unless the join has spilled.
func (b buildSink) hold(w *pipeline.Worker, batch *vector.Batch) (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.spilled != nil {
		return false, nil
	}
	rows, before := b.table.rows, b.table.size()
	b.table.add(batch)
	// Buffers double as they grow, so a table takes about half as much again as its rows.
	if size := b.table.size(); size < vector.MaxData/2 && (b.MaxBytes == 0 || size <= b.MaxBytes) && b.reserved.Grow((size-before)*3/2) {
		return true, nil
	}
	b.store = shuffle.NewStore(b.runner, b.stats)
	b.spilled = newReduceJoin([]stage.Join{b.table.Join}, b.inputs, oneReducer, b.store)
	b.table.rows, b.table.coders = nil, nil
	defer b.reserved.Release()
	return true, pushRows(rows, vector.Sequence(nil, 0, rows.Len), w.BatchRows, b.spilled.newSender(w, 1))
}

func (b buildSink) Finish(r *pipeline.Runner) (pipeline.Source, error) {
	if b.spilled == nil {
		b.table.seal(r)
	}
	return nil, nil
}

// BloomFilter returns a test for one key of the right rows, or nil if there is none.
func (m *MapJoin) BloomFilter(key int) *keys.BloomFilter {
	if m.spilled != nil || m.table.rows == nil || key < len(m.table.NullSafe) && m.table.NullSafe[key] {
		return nil
	}
	return keys.NewBloomFilter(m.table.rows.Columns[m.table.right.keys[key]])
}

// Open implements [pipeline.Operator].
func (m *MapJoin) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.Consumer, error) {
	if m.spilled != nil {
		return m.spilled.Sink(0).Open(w, next)
	}
	if m.table.count == 0 && !m.table.keepsLeft() {
		return pipeline.ConsumerFunc(func(*vector.Batch) error { return pipeline.ErrEnough }), nil
	}
	probe, err := newProber(w, m.table, next)
	if err != nil {
		return nil, err
	}
	return evaluating(w, m.table.left.exprs, probe)
}

// Finish implements [pipeline.Finisher].
func (m *MapJoin) Finish(r *pipeline.Runner) (pipeline.Source, error) {
	if m.spilled != nil {
		return m.spilled.Source(r)
	}
	table := m.table
	if !table.tracksRight() {
		return nil, nil
	}
	return source{(table.count + morselRows - 1) / morselRows, func(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
		return func(morsel int) error {
			return table.yieldRight(morsel*morselRows, min((morsel+1)*morselRows, table.count), w.BatchRows, next)
		}, nil
	}}, nil
}

// Close frees the table, once the join is finished.
func (m *MapJoin) Close() {
	m.stats.Memory.Store(m.reserved.Peak())
	m.reserved.Release()
	m.table = m.table.newTable()
	m.table.rows = nil
	if m.store != nil {
		m.store.Close()
	}
}
