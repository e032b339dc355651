package shuffle

import (
	"slices"
	"sort"

	"github.com/hivesh/hivesh/lang/vector"
	"github.com/hivesh/hivesh/runtime/keys"
)

const (
	// mostGroupTop is the greatest limit for which each group's best rows are tracked.
	mostGroupTop = 128
	// rareRepeats is one in how many of the first rows must be of a known group, for tracking to go on.
	rareRepeats = 200
	// mostBeaten is how many rows may wait for each that can be among the best.
	mostBeaten = 8
	noRow      = -1
)

// groupTops drops rows before they are sorted, where only the first Limit of each group are wanted. It keeps track of each
// group's best rows so far. A row that sorts after Limit of them, and is no peer of those, can never be among the first.
// The other rows wait in a store, and only those that are still unbeaten at the end go on.
type groupTops struct {
	w     *RunWriter
	order []keys.Order // within a group, over the columns of held
	limit int
	table *keys.Table
	seen  int // rows since it was empty

	store   *Store
	writer  *BlockWriter
	waiting []Block
	bytes   int           // of those
	held    *vector.Batch // their keys within the group
	groups  []int32       // of each held row
	best    []int32       // for each group, limit held rows in order, with noRow where it has too few

	ids, last, rows []int32
}

func newGroupTops(w *RunWriter) *groupTops {
	s := w.sorter
	t := &groupTops{w: w, limit: s.Limit, store: s.Sibling()}
	groupKeys, orderKeys := t.keysOf(w.staged)
	t.table, t.held, t.writer = keys.NewTable(groupKeys.Types()), vector.NewBatch(orderKeys.Types()), t.store.NewWriter()
	for i, key := range s.Order[s.GroupKeys:] {
		key.Column = i
		t.order = append(t.order, key)
	}
	return t
}

func (t *groupTops) keysOf(batch *vector.Batch) (group, order *vector.Batch) {
	s := t.w.sorter
	all := s.keyView(batch).Columns
	return &vector.Batch{Len: batch.Len, Columns: all[:s.GroupKeys]}, &vector.Batch{Len: batch.Len, Columns: all[s.GroupKeys:len(s.Order)]}
}

func (t *groupTops) add(input *vector.Batch) error {
	groupKeys, orderKeys := t.keysOf(input)
	t.ids = t.table.Insert(t.ids, groupKeys)
	t.seen += input.Len
	for len(t.best) < t.limit*t.table.Len() {
		t.best = append(t.best, noRow)
	}
	first, rows := t.held.Len, t.contenders(orderKeys, t.ids)
	if len(rows) == 0 {
		return nil
	}
	t.held.Append(orderKeys, rows)
	for i, row := range rows {
		t.groups = append(t.groups, t.ids[row])
		t.rank(t.ids[row], first+i)
	}
	block, err := t.writer.Write(input, rows)
	t.waiting, t.bytes = append(t.waiting, block), t.bytes+block.Size()
	if err != nil || !t.full() {
		return err
	}
	return t.drain()
}

// full reports whether the rows should wait no longer: for want of memory, or because nearly all or none are beaten.
func (t *groupTops) full() bool {
	if t.held.Size()+t.table.Size()+4*(len(t.best)+len(t.groups)) >= t.w.sorter.workBytes() {
		return true
	}
	return t.bytes >= runBytes && (t.held.Len >= mostBeaten*len(t.best) || t.seen-t.table.Len() < t.seen/rareRepeats)
}

// contenders lists the rows of a batch, which are of the given groups, that do not sort after their group's last best row.
func (t *groupTops) contenders(batch *vector.Batch, groups []int32) []int32 {
	t.rows = vector.Sequence(t.rows, 0, batch.Len)
	if t.held.Len == 0 {
		return t.rows
	}
	t.last = vector.Sized(t.last, batch.Len)
	for i, group := range groups {
		t.last[i] = max(t.lastBest(group), 0)
	}
	kept := 0
	for i, sign := range t.w.comparer.Signs(t.order, batch, t.held, t.last) {
		t.rows[kept] = int32(i)
		kept += int(vector.Bit(sign <= 0) | vector.Bit(t.lastBest(groups[i]) == noRow))
	}
	return t.rows[:kept]
}

func (t *groupTops) lastBest(group int32) int32 { return t.best[(int(group)+1)*t.limit-1] }

// rank puts a held row among its group's best, if it belongs there.
func (t *groupTops) rank(group int32, row int) {
	best := t.best[int(group)*t.limit:][:t.limit]
	at := sort.Search(len(best), func(i int) bool {
		return best[i] == noRow || keys.Compare(t.order, t.held, row, t.held, int(best[i])) < 0
	})
	if at < len(best) {
		copy(best[at+1:], best[at:])
		best[at] = int32(row)
	}
}

// drain gives the writer the waiting rows that no later ones have beaten, and starts anew. If those are most of the rows
// that it has seen, it leaves the writer to itself.
func (t *groupTops) drain() error {
	unbeaten := t.contenders(t.held, t.groups)
	if 2*len(unbeaten) > t.seen {
		t.w.tops = nil
	}
	if err := t.writer.Flush(); err != nil {
		return err
	}
	reader, batch, first := NewBlockReader(t.w.sorter.runner), vector.NewBatch(t.w.sorter.placed), int32(0)
	for _, block := range t.waiting {
		n, _ := slices.BinarySearch(unbeaten, first+int32(block.Rows))
		for i := range n {
			unbeaten[i] -= first
		}
		if err := t.pass(reader, block, batch, unbeaten[:n]); err != nil {
			return err
		}
		unbeaten, first = unbeaten[n:], first+int32(block.Rows)
	}
	t.store.Close()
	t.held.Reset(0)
	t.table.Reset()
	t.writer, t.waiting, t.groups, t.best, t.bytes, t.seen = t.store.NewWriter(), nil, t.groups[:0], t.best[:0], 0, 0
	return nil
}

// pass gives the writer some rows of a block, through a batch.
func (t *groupTops) pass(reader *BlockReader, block Block, batch *vector.Batch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	batch.Reset(0)
	if err := reader.Append(batch, block); err != nil {
		return err
	}
	t.w.staged.Append(batch, rows)
	return t.w.settle()
}
