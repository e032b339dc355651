package shuffle

import (
	"slices"
	"sync"

	"github.com/hivesh/hivesh/lang/types"
	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/keys"
)

const (
	// runBytes keeps a run's random reads within the processor's last cache. Runs grow as they become many.
	runBytes      = 8 << 20
	runBlockBytes = 32 << 10
	// placeBits of a row's place count the rows of its morsel, and the rest hold the morsel's ordinal.
	placeBits = 38
)

// SortPlan says how a sorter orders rows.
type SortPlan struct {
	Schema []types.Type
	Order  []keys.Order
	// GroupKeys is how many of the first keys make a group, and Whole that a morsel must hold whole groups.
	GroupKeys int
	Whole     bool
	// Limit, if not 0, allows dropping a row that has so many before it in its group. With Ranked, ties do not count.
	Limit  int
	Ranked bool
	// Cutoff, if set, is told how far the rows within a Limit reach. There must be no groups.
	Cutoff *keys.Cutoff
}

// Sorter sorts stably with all workers and bounded memory.
//
// Each worker writes sorted runs. Every row carries its place in the input as a last key, so no two are equal, and the
// first rows of the runs' blocks cut the whole order into even ranges. Workers then sort those ranges independently.
// Runs that are too many for that are first merged into longer ones.
type Sorter struct {
	SortPlan
	*Store
	placed []types.Type // Schema and the place
	total  []keys.Order // Order and the place

	mu   sync.Mutex
	runs []run
	// Fences are kept up to a bound, which long keys soon reach. One worker then merges all the rows.
	fenceBytes, maxFenceBytes int
}

// NewSorter returns an empty sorter that keeps its rows in store.
func NewSorter(store *Store, plan SortPlan) *Sorter {
	return &Sorter{
		SortPlan: plan, Store: store, maxFenceBytes: max(store.runner.Memory.Allowance()/2, leastFenceBytes),
		placed: slices.Concat(plan.Schema, []types.Type{types.BigInt}),
		total:  slices.Concat(plan.Order, []keys.Order{{Column: len(plan.Schema)}}),
	}
}

// limitsAll reports whether just the first Limit rows of all are wanted.
func (s *SortPlan) limitsAll() bool { return s.Limit > 0 && s.GroupKeys == 0 && !s.Ranked }

// keyView picks the columns of the total order from a batch, which is the shape of a fence.
func (s *Sorter) keyView(batch *vector.Batch) *vector.Batch {
	view := &vector.Batch{Len: batch.Len}
	for _, key := range s.total {
		view.Columns = append(view.Columns, batch.Columns[key.Column])
	}
	return view
}

// RunWriter adds one worker's rows to a sorter.
type RunWriter struct {
	sorter        *Sorter
	blocks        *BlockWriter
	staged, spare *vector.Batch
	input         vector.Batch
	places        *vector.Vector
	ordinal       int
	place         int64
	runs          int
	// cutoff, if not negative, is a staged row that already has Limit-1 rows before it.
	cutoff int
	tops   *groupTops // nil unless groups have a limit, and it drops enough rows

	comparer keys.Comparer
	sort     keys.Sorter
	rows     []int32
}

// NewWriter returns a writer for one goroutine, which must give it morsels in ascending order.
func (s *Sorter) NewWriter() *RunWriter {
	w := &RunWriter{
		sorter: s, blocks: s.Store.NewWriter(), staged: vector.NewBatch(s.placed), spare: vector.NewBatch(s.placed),
		places: vector.New(types.BigInt), cutoff: -1,
	}
	if s.Limit > 0 && s.Limit <= mostGroupTop && !s.limitsAll() {
		w.tops = newGroupTops(w)
	}
	return w
}

// Add takes the rows of the morsel with the given ordinal.
func (w *RunWriter) Add(batch *vector.Batch, ordinal int) error {
	if ordinal != w.ordinal {
		w.ordinal, w.place = ordinal, int64(ordinal)<<placeBits
	}
	w.places.Reset(batch.Len)
	for i := range w.places.Ints {
		w.places.Ints[i] = w.place + int64(i)
	}
	w.place += int64(batch.Len)
	w.input.Len, w.input.Columns = batch.Len, append(append(w.input.Columns[:0], batch.Columns...), w.places)
	if w.tops != nil {
		return w.tops.add(&w.input)
	}
	if w.cutoff >= 0 {
		w.staged.Append(&w.input, w.beforeCutoff())
	} else {
		w.staged.AppendRange(&w.input, 0, batch.Len)
	}
	return w.settle()
}

// settle drops the staged rows that are past the limit, and writes the rest as a run once they are many.
func (w *RunWriter) settle() error {
	s := w.sorter
	full := min(runBytes*(1+w.runs/16), s.workBytes())
	if s.limitsAll() && w.staged.Len/2 >= s.Limit {
		w.keepTop()
		w.cutoff = s.Limit - 1
		if s.Cutoff != nil {
			s.Cutoff.Offer(w.staged.Columns[s.Order[0].Column], w.cutoff)
		}
	}
	if w.staged.Size() < full {
		return nil
	}
	if s.Limit > 0 && w.cutoff < 0 && w.tops == nil {
		w.keepTop()
		if w.staged.Size() < full/2 {
			return nil
		}
	}
	return w.writeRun()
}

// beforeCutoff lists the input rows that sort before the cutoff row. One that ties came later, and so sorts after it.
func (w *RunWriter) beforeCutoff() []int32 {
	w.rows = vector.Sized(w.rows, w.input.Len)
	for i := range w.rows {
		w.rows[i] = int32(w.cutoff)
	}
	kept := 0
	for i, sign := range w.comparer.Signs(w.sorter.Order, &w.input, w.staged, w.rows) {
		w.rows[kept] = int32(i)
		kept += int(vector.Bit(sign < 0))
	}
	return w.rows[:kept]
}

// keepTop sorts the staged rows and drops those past the limit.
func (w *RunWriter) keepTop() {
	w.spare.Reset(0)
	w.spare.Append(w.staged, w.sortStaged())
	w.staged, w.spare = w.spare, w.staged
}

// sortStaged returns the staged rows that the limit leaves, in order.
func (w *RunWriter) sortStaged() []int32 {
	s := w.sorter
	w.rows = w.sort.Sort(w.rows, w.staged, s.Order)
	if s.Limit == 0 {
		return w.rows
	}
	kept := w.rows[:0]
	for rest := w.rows; len(rest) > 0; {
		group := w.ties(rest, s.Order[:s.GroupKeys])
		top := min(group, s.Limit)
		if s.Ranked {
			top += w.ties(rest[top-1:group], s.Order) - 1
		}
		kept, rest = append(kept, rest[:top]...), rest[group:]
	}
	return kept
}

// ties counts the sorted rows that equal the first in the given keys. It gallops, so a long run costs little.
func (w *RunWriter) ties(rows []int32, order []keys.Order) int {
	compare := func(row, first int32) int {
		if keys.Compare(order, w.staged, int(row), w.staged, int(first)) == 0 {
			return -1
		}
		return 1
	}
	step := 1
	for step < len(rows) && compare(rows[step], rows[0]) < 0 {
		step *= 2
	}
	known := step/2 + 1
	more, _ := slices.BinarySearchFunc(rows[known:min(step, len(rows))], rows[0], compare)
	return known + more
}

func (w *RunWriter) writeRun() error {
	if w.staged.Len == 0 {
		return nil
	}
	var r run
	if err := w.sorter.extend(&r, w.blocks, w.staged, w.sortStaged()); err != nil {
		return err
	}
	w.staged.Reset(0)
	w.cutoff = -1
	w.runs++
	w.sorter.keep(r)
	return nil
}

// Flush ends the writer.
func (w *RunWriter) Flush() error {
	if w.tops != nil {
		if err := w.tops.drain(); err != nil {
			return err
		}
	}
	if err := w.writeRun(); err != nil {
		return err
	}
	return w.blocks.Flush()
}
