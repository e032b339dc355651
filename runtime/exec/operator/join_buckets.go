package operator

import (
	"errors"
	"iter"
	search "sort"

	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/plan/stage"
	"github.com/hivesh/hivesh/runtime/exec/pipeline"
)

// BucketSide is a scan and the operators, none of which holds rows, between it and a [BucketJoin].
type BucketSide struct {
	Scan  *Scan
	Chain pipeline.Operator
}

// BucketJoin is a source that joins files which [CheckBuckets] has passed. Each morsel is one task.
//
// A task pushes its left file through a table of right rows. If the files are sorted, the table holds only the next
// batch or so of keys from each right file, and moves on when a left row lies beyond those; so memory does not grow
// with the files. Otherwise it holds them whole.
type BucketJoin struct {
	plan        *stage.BucketJoin
	join        *join
	left, right BucketSide
}

// NewBucketJoin returns the source for a plan.
func NewBucketJoin(plan *stage.BucketJoin, left, right BucketSide) *BucketJoin {
	return &BucketJoin{plan, newJoin(plan.Join, stage.Types(plan.Left.Input.Yields()), stage.Types(plan.Right.Input.Yields())), left, right}
}

// Morsels implements [pipeline.Source].
func (b *BucketJoin) Morsels() int { return len(b.plan.Tasks) }

// Open implements [pipeline.Source].
func (b *BucketJoin) Open(w *pipeline.Worker, next pipeline.Consumer) (pipeline.ReadFunc, error) {
	probe, err := newProber(w, b.join.newTable(), next)
	if err != nil {
		return nil, err
	}
	m := &bucketMerger{
		BucketJoin: b, w: w, probe: probe, bound: vector.NewBatch(typesOf(b.plan.RightKeys)), run: vector.NewBatch(b.join.left.schema),
	}
	m.reader, err = b.left.open(w, b.join.left, m)
	return m.runTask, err
}

// open returns a reader that pushes the side's rows, widened by their keys.
func (s BucketSide) open(w *pipeline.Worker, side joinSide, next pipeline.Consumer) (*scanReader, error) {
	next, err := evaluating(w, side.exprs, next)
	if err != nil {
		return nil, err
	}
	if next, err = s.Chain.Open(w, next); err != nil {
		return nil, err
	}
	return s.Scan.newScanReader(w, next)
}

// readMapper pushes all the rows of one mapper.
func (r *scanReader) readMapper(task int) error {
	first := search.Search(len(r.morsels), func(i int) bool { return r.morsels[i][0].task >= task })
	for _, morsel := range r.morsels[first:] {
		for _, at := range morsel {
			if at.task != task {
				return nil
			}
			if err := r.read(at); err != nil {
				return err
			}
		}
	}
	return nil
}

// fileCursor turns a reader around, so that one file's batches can be pulled.
type fileCursor struct {
	reader *scanReader
	yield  func(*vector.Batch) bool
	pull   func() (*vector.Batch, bool)
	stop   func()
	err    error

	batch *vector.Batch // nil at the end
	keys  vector.Batch
	row   int // the first that is not in a table yet
}

func (c *fileCursor) Push(batch *vector.Batch) error {
	if batch.Len > 0 && !c.yield(batch) {
		return pipeline.ErrEnough
	}
	return nil
}

func (c *fileCursor) start(mapper int) {
	c.pull, c.stop = iter.Pull(func(yield func(*vector.Batch) bool) {
		c.yield = yield
		c.err = c.reader.readMapper(mapper)
	})
	c.err = nil
}

func (c *fileCursor) advance(keys []int) error {
	c.batch, _ = c.pull()
	if c.batch != nil {
		pick(&c.keys, c.batch, keys)
	}
	c.row = 0
	return c.err
}

// bucketMerger is one worker's part in a bucket join.
type bucketMerger struct {
	*BucketJoin
	w       *pipeline.Worker
	probe   *prober
	reader  *scanReader
	cursors []*fileCursor // kept from task to task, for their buffers
	active  []*fileCursor

	bound *vector.Batch // the last key of the table's range, or no row once that is open-ended
	keys  vector.Batch
	run   *vector.Batch
}

func (m *bucketMerger) runTask(morsel int) error {
	task := m.plan.Tasks[morsel]
	m.w.SetTask(morsel)
	for len(m.cursors) < len(task.Right) {
		cursor := &fileCursor{}
		reader, err := m.right.open(m.w, m.join.right, cursor)
		if err != nil {
			return err
		}
		cursor.reader, m.cursors = reader, append(m.cursors, cursor)
	}
	m.active = m.cursors[:len(task.Right)]
	for i, cursor := range m.active {
		cursor.start(task.Right[i])
		defer cursor.stop()
		if err := cursor.advance(m.join.right.keys); err != nil {
			return err
		}
	}
	if err := m.load(); err != nil {
		return err
	}
	if task.Left >= 0 {
		if err := m.reader.readMapper(task.Left); err != nil {
			return err
		}
	}
	for m.join.tracksRight() && m.bound.Len > 0 {
		if err := m.moveOn(); err != nil {
			return err
		}
	}
	return m.yieldUnmatched()
}

// load fills the table with the right rows up to the nearest key that ends a cursor's batch.
func (m *bucketMerger) load() error {
	m.bound.Reset(0)
	for _, c := range m.active {
		if c.batch != nil && len(m.plan.Descending) > 0 && !m.beyond(&c.keys, c.keys.Len-1) {
			m.bound.Reset(0)
			m.bound.AppendRange(&c.keys, c.keys.Len-1, c.keys.Len)
		}
	}
	table := m.probe.joinTable
	table.rows.Reset(0)
	for _, c := range m.active {
		for c.batch != nil {
			end := m.within(&c.keys, c.row)
			table.rows.AppendRange(c.batch, c.row, end)
			c.row = end
			if end < c.batch.Len {
				break
			}
			if err := errors.Join(c.advance(m.join.right.keys), m.w.Err()); err != nil {
				return err
			}
		}
	}
	table.seal(m.w.Runner)
	return nil
}

func (m *bucketMerger) beyond(keys *vector.Batch, row int) bool {
	return m.bound.Len > 0 && compareKeys(keys, row, m.bound, 0, m.plan.Descending) > 0
}

// within returns the end of the rows, from the given one on, that are in the table's range.
func (m *bucketMerger) within(keys *vector.Batch, from int) int {
	return from + search.Search(keys.Len-from, func(i int) bool { return m.beyond(keys, from+i) })
}

func compareKeys(a *vector.Batch, i int, b *vector.Batch, j int, descending []bool) int {
	for k, down := range descending {
		if order := vector.Compare(a.Columns[k], i, b.Columns[k], j); order != 0 && down {
			return -order
		} else if order != 0 {
			return order
		}
	}
	return 0
}

// Push joins left rows.
func (m *bucketMerger) Push(batch *vector.Batch) error {
	keys := pick(&m.keys, batch, m.join.left.keys)
	for from := 0; ; {
		end := m.within(keys, from)
		if end > from {
			run := batch
			if end-from < batch.Len {
				run = m.run
				run.Reset(0)
				run.AppendRange(batch, from, end)
			}
			if err := m.probe.Push(run); err != nil {
				return err
			}
		}
		from = end
		if end == batch.Len {
			return nil
		}
		if err := m.moveOn(); err != nil {
			return err
		}
	}
}

func (m *bucketMerger) moveOn() error {
	if err := m.yieldUnmatched(); err != nil {
		return err
	}
	return m.load()
}

func (m *bucketMerger) yieldUnmatched() error {
	if !m.join.tracksRight() {
		return nil
	}
	return m.probe.yieldRight(0, m.probe.count, m.w.BatchRows, m.probe.next)
}
